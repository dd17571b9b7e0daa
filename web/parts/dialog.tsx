import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Form } from '../form.js';
import { useAction } from '../hooks.js';
import { Outcome } from './page.js';

interface DialogProps {
  title: string;
  confirm: string;
  danger?: boolean;
  /** If it fails, the dialog stays open with the cause and with what was typed. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  /** Its unsaved changes go when it is submitted or cancelled. Escape only puts it aside. */
  form?: Pick<Form<object>, 'discard'>;
  children: ComponentChildren;
}

export function Dialog({ title, confirm, danger, onSubmit, onClose, form, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useEffect(() => dialog.current?.showModal(), []);

  function close(): void {
    form?.discard();
    dialog.current?.close();
  }

  function submit(event: Event): void {
    event.preventDefault();
    void action.run(() => onSubmit().then(close));
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={submit} onInput={action.clear}>
        <h2>{title}</h2>
        {children}
        <Outcome action={action} />
        <div class="row end">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class={danger ? 'danger' : 'primary'} aria-busy={action.busy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
