import type { ComponentChildren, JSX } from 'preact';
import type { Action, Loading } from '../hooks.js';

export interface PageProps {
  cast: string;
  /** The second part of the address. */
  item?: string;
}

interface Titled {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, note, actions, children }: Titled): JSX.Element {
  return (
    <div class="page">
      <div class="heading">
        <div>
          <h1>{title}</h1>
          {note && <p class="muted">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Card({ title, note, actions, children, wide }: Titled & { wide?: boolean }): JSX.Element {
  return (
    <section class={wide ? 'card wide' : 'card'} aria-label={title}>
      <div class="heading">
        <div>
          <h2>{title}</h2>
          {note && <p class="muted">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <p>{children}</p>
    </div>
  );
}

export type BadgeKind = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

export function Badge({ kind = 'plain', children }: { kind?: BadgeKind; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${kind}`}>{children}</span>;
}

/** It is there while empty too, because a screen reader announces only changes. */
export function Outcome({ action: { outcome } }: { action: Pick<Action, 'outcome'> }): JSX.Element {
  return (
    <p role="status" class={outcome?.failed ? 'outcome bad' : 'outcome good'}>
      {outcome?.text}
    </p>
  );
}

export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: Data): JSX.Element;
}): JSX.Element {
  return (
    <>
      {from.error && (
        <p role="alert" class="outcome bad">
          {from.error}{' '}
          <button type="button" onClick={from.reload}>
            Try again
          </button>
        </p>
      )}
      {from.data ? children(from.data) : !from.error && <p class="loading muted">Loading…</p>}
    </>
  );
}

/** Sets what is between backticks as code. All of it stays text. */
export function WithCode({ text }: { text: string }): JSX.Element {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
