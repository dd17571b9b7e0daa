import type { Script } from '../../../src/domain/cast.js';
import { SCRIPT_FIELDS, sameScript } from '../../../src/features/learning/scripts.js';
import { type Form, useForm } from '../../form.js';

/** An edit keeps the script that it began from, so that the server can merge it with what others have saved since. */
export interface Edit {
  script: Script;
  base: Script;
}

export interface Draft extends Edit {
  /** `share` is the canary to save with, or empty. */
  form: Form<{ edit: Edit | null; share: string }>;
  change(changes: Partial<Script>): void;
}

export function scriptOf(playbook: Script): Script {
  return Object.fromEntries(SCRIPT_FIELDS.map((field) => [field, playbook[field]])) as Script;
}

export function useDraft(id: string, playbook: Script): Draft {
  const form: Draft['form'] = useForm(`playbook ${id}`, { edit: null as Edit | null, share: '' });
  const { script, base } = form.values.edit ?? { script: scriptOf(playbook), base: scriptOf(playbook) };
  return {
    form,
    script,
    base,
    change(changes) {
      const next = { ...script, ...changes };
      form.change({ edit: sameScript(next, base) ? null : { script: next, base } });
    },
  };
}
