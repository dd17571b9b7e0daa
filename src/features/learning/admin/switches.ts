import { type Saved, setDisabled, setPinned } from './playbooks.js';
import type { Editing } from './scope.js';

interface Switch {
  description: string;
  /** What the admin is told. */
  done: string;
  apply(editing: Editing, key: string): Promise<Saved>;
}

/** The changes to a playbook that take nothing but its id. */
export const SWITCHES = {
  pin: {
    description: 'Always use a playbook, with no trials or control',
    done: 'Pinned: it is always used where it applies, and never demoted.',
    apply: (editing, key) => setPinned(editing, key, true),
  },
  unpin: {
    description: 'Let the evidence decide on a playbook again',
    done: 'Unpinned: the evidence decides again.',
    apply: (editing, key) => setPinned(editing, key, false),
  },
  disable: {
    description: 'Stop using a playbook',
    done: 'Disabled: it is kept, and no longer used or pinned.',
    apply: (editing, key) => setDisabled(editing, key, true),
  },
  enable: {
    description: 'Use a disabled playbook again',
    done: 'Enabled.',
    apply: (editing, key) => setDisabled(editing, key, false),
  },
} satisfies Record<string, Switch>;
