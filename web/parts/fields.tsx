import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef } from 'preact/hooks';

interface Labelled<Value> {
  label: string;
  hint?: string;
  value: Value;
  onChange(value: Value): void;
}

interface Control {
  id: string;
  'aria-describedby'?: string;
}

function Field(props: { label: string; hint?: string; children(control: Control): JSX.Element }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, 'aria-describedby': props.hint && `${id}-hint` })}
      {props.hint && <small id={`${id}-hint`}>{props.hint}</small>}
    </div>
  );
}

export function Text(
  props: Labelled<string> & { rows?: number; required?: boolean; placeholder?: string },
): JSX.Element {
  const { label, hint, onChange, rows, ...rest } = props;
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => onChange(currentTarget.value);
  return (
    <Field label={label} hint={hint}>
      {(control) =>
        rows ? (
          <textarea {...control} {...rest} rows={rows} dir="auto" onInput={onInput} />
        ) : (
          <input {...control} {...rest} dir="auto" autocomplete="off" onInput={onInput} />
        )
      }
    </Field>
  );
}

export function Moment({ label, value, onChange }: Labelled<string>): JSX.Element {
  return (
    <Field label={label}>
      {(control) => (
        <input
          {...control}
          type="datetime-local"
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

type Choice<Value> = Value | { value: Value; label: string };

export function Select<Value extends string>(
  props: Labelled<Value> & { options: readonly Choice<Value>[] },
): JSX.Element {
  const options = props.options.map((option) =>
    typeof option === 'string' ? { value: option, label: option } : option,
  );
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <select
          {...control}
          value={props.value}
          onChange={(event) => props.onChange(event.currentTarget.value as Value)}
        >
          {options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ label, value, onChange }: Labelled<boolean>): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function FileButton(props: {
  accept: string;
  onFile(file: File): void;
  children: ComponentChildren;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0];
    if (file) props.onFile(file);
    // Otherwise the same file, once corrected, could not be chosen again.
    currentTarget.value = '';
  }
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {props.children}
      </button>
      <input ref={input} type="file" accept={props.accept} hidden onChange={take} />
    </>
  );
}
