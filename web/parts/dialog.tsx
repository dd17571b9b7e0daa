import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useAction } from '../hooks.js';
import { Outcome } from './page.js';

interface DialogProps {
  title: string;
  confirm: string;
  danger?: boolean;
  /** If it fails, the dialog stays open with the cause and with what was typed. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, confirm, danger, onSubmit, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);

  function submit(event: Event): void {
    event.preventDefault();
    void action.run(() => onSubmit().then(close));
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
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
