import { useState } from 'preact/hooks';
import { DAY } from '../src/domain/time.js';
import { type Action, useAction } from './hooks.js';

// Every form keeps its unsaved work here. It is in localStorage, because a new sign-in link opens in a new tab.

const PREFIX = 'coterie-draft ';
const KEPT_FOR = 7 * DAY;

let owner = '';

interface Draft {
  at: number;
  changes: object;
}

function draftAt(name: string): Draft | undefined {
  try {
    const { at, changes } = JSON.parse(localStorage.getItem(name) ?? '');
    return Date.now() - at < KEPT_FOR && changes instanceof Object ? { at, changes } : undefined;
  } catch {
    return undefined;
  }
}

function dropDrafts(drop: (name: string) => boolean): void {
  for (const name of Object.keys(localStorage))
    if (name.startsWith(PREFIX) && drop(name)) localStorage.removeItem(name);
}

/** A draft is shown only to the person who typed it, in the same space. */
export function keepDraftsFor(space: string, person: string): void {
  owner = `${PREFIX}${JSON.stringify([space, person])}`;
  dropDrafts((name) => !draftAt(name));
}

/** For signing out on purpose, which may be on a shared computer. */
export function discardDrafts(): void {
  dropDrafts((name) => name.startsWith(owner));
}

export interface Form<Values> extends Action {
  /** What is saved, with the unsaved changes on top. */
  values: Values;
  /** Only the fields that differ from what is saved. */
  changes: Partial<Values>;
  dirty: boolean;
  /** An `onChange` for one field. */
  set<Name extends keyof Values>(name: Name): (value: Values[Name]) => void;
  change(changes: Partial<Values>): void;
  discard(): void;
  /** Like `run`. Once `work` has succeeded the draft goes, except for what was typed meanwhile. */
  save(work: () => Promise<unknown>): Promise<void>;
}

function differing<Values extends object>(changes: object, from: Partial<Values>): Partial<Values> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(from[name as keyof Values]);
  return Object.fromEntries(Object.entries(changes).filter(differs)) as Partial<Values>;
}

/** A form whose changes outlast a reload, another page, Escape and an expired session. `key` names what it edits. */
export function useForm<Values extends object>(key: string, saved: Values): Form<Values> {
  const name = `${owner} ${key}`;
  const action = useAction();
  // Also held in memory, so that typing works when the browser's storage is full.
  const [held] = useState(() => new Map<string, object>());
  const [, render] = useState({});
  if (!held.has(name)) held.set(name, draftAt(name)?.changes ?? {});
  const current = (): object => held.get(name) ?? {};
  const changes = differing<Values>(current(), saved);

  function keep(draft: object): void {
    held.set(name, draft);
    render({});
    if (Object.keys(draft).length === 0) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify({ at: Date.now(), changes: draft }));
  }

  function change(more: Partial<Values>): void {
    action.clear();
    keep(differing({ ...current(), ...more }, saved));
  }

  return {
    ...action,
    values: { ...saved, ...changes },
    changes,
    dirty: Object.keys(changes).length > 0,
    set: (field) => (value) => change({ [field]: value } as unknown as Partial<Values>),
    change,
    discard() {
      action.clear();
      keep({});
    },
    save: (work) =>
      action.run(async () => {
        const sent = current();
        const confirmation = await work();
        keep(differing(current(), sent));
        return confirmation;
      }),
  };
}
