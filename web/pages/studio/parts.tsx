import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Check, Text } from '../../parts/fields.js';
import { commaList } from './values.js';

/** A list that is typed with commas. What is being typed stays as it is, with its last comma. */
export function Words(props: {
  label: string;
  hint?: string;
  value: string[];
  onChange(value: string[]): void;
}): JSX.Element {
  const [typed, setTyped] = useState('');
  const isCurrent = commaList(typed).join() === props.value.join();
  function change(text: string): void {
    setTyped(text);
    props.onChange(commaList(text));
  }
  return <Text {...props} value={isCurrent ? typed : props.value.join(', ')} onChange={change} />;
}

export function Tools(props: { offered: string[]; value: string[]; onChange(value: string[]): void }): JSX.Element {
  const { offered, value, onChange } = props;
  return (
    <fieldset class="grants">
      <legend>Tools</legend>
      {[...new Set([...offered, ...value])].map((tool) => (
        <Check
          key={tool}
          label={tool.replaceAll('_', ' ')}
          value={value.includes(tool)}
          onChange={(on) => onChange(on ? [...value, tool] : value.filter((other) => other !== tool))}
        />
      ))}
    </fieldset>
  );
}

const SHOWN_AT_FIRST = 20;

interface EntriesProps<Entry> {
  /** What one is called. */
  of: string;
  entries: Entry[];
  blank: Entry;
  onChange(entries: Entry[]): void;
  children(entry: Entry, change: (changes: Partial<Entry>) => void): ComponentChildren;
}

/** A list of small forms, which can be added to and taken from. */
export function Entries<Entry>({ of, entries, blank, onChange, children }: EntriesProps<Entry>): JSX.Element {
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : Math.max(0, entries.length - SHOWN_AT_FIRST);
  function add(): void {
    setAll(true);
    onChange([...entries, blank]);
  }
  return (
    <div class="stack">
      {entries.slice(0, entries.length - hidden).map((entry, index) => (
        <fieldset key={index} class="entry" aria-label={`${of} ${index + 1}`}>
          {children(entry, (changes) => onChange(entries.with(index, { ...entry, ...changes })))}
          <div class="row end">
            <button type="button" class="quiet" onClick={() => onChange(entries.toSpliced(index, 1))}>
              Remove this {of.toLowerCase()}
            </button>
          </div>
        </fieldset>
      ))}
      <div class="row">
        {hidden > 0 && (
          <button type="button" onClick={() => setAll(true)}>
            Show {hidden} more
          </button>
        )}
        <button type="button" onClick={add}>
          Add a {of.toLowerCase()}
        </button>
      </div>
    </div>
  );
}
