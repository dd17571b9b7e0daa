import { useState } from 'preact/hooks';
import type { Script } from '../../../src/domain/cast.js';

const FIELDS = ['name', 'archetype', 'category', 'stage', 'steps', 'avoidRoles', 'avoid'] as const;

export type Versioned = Script & { version: number };

/** Only the fields that were touched, so that someone else's changes to the others come through. */
interface Unsaved {
  changes: Partial<Script>;
  /** The playbook that the admin has seen. */
  seen: Versioned;
}

export interface Draft {
  script: Script;
  dirty: boolean;
  /** The version that a save may replace. */
  version: number;
  change(changes: Partial<Script>): void;
  /** The admin has been shown this version. */
  acknowledge(playbook: Versioned): void;
  discard(): void;
}

/** Outlives the editor, so that a look at another page loses nothing. */
const drafts = new Map<string, Unsaved>();

addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault();
});

function sameScript(a: Script, b: Script): boolean {
  return FIELDS.every((field) => JSON.stringify(a[field]) === JSON.stringify(b[field]));
}

export function useDraft(id: string, playbook: Versioned): Draft {
  const [unsaved, setUnsaved] = useState(drafts.get(id));
  const { changes, seen } = unsaved ?? { changes: {}, seen: playbook };
  const script = { ...playbook, ...changes };

  function keep(next: Unsaved | undefined): void {
    if (next) drafts.set(id, next);
    else drafts.delete(id);
    setUnsaved(next);
  }

  return {
    script,
    dirty: unsaved !== undefined,
    // Pinning makes a version too, and is no reason to refuse an edit.
    version: sameScript(seen, playbook) ? playbook.version : seen.version,
    change: (more) =>
      keep(sameScript({ ...script, ...more }, playbook) ? undefined : { changes: { ...changes, ...more }, seen }),
    acknowledge: (latest) => keep({ changes, seen: latest }),
    discard: () => keep(undefined),
  };
}
