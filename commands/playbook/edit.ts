import { Script } from '../../src/domain/cast.js';
import type { Form } from '../../src/domain/command.js';
import { fitsEverywhere } from '../../src/domain/command.js';
import { describeSaved } from '../../src/features/learning/admin/describe.js';
import { createPlaybook, requirePlaybook, savePlaybook } from '../../src/features/learning/admin/playbooks.js';
import { plain } from '../../src/text/format.js';
import { type Context, defineCommand } from '../kit/command.js';
import { editingOf } from '../kit/knowledge.js';
import { bullets, paragraphs, typed } from '../kit/wording.js';
import { CANARY_OPTION, formFields, PLAYBOOK_OPTION, readFields, SCRIPT_OPTIONS } from './fields.js';

const BLANK: Script = { name: '', archetype: null, category: null, stage: null, steps: [], avoidRoles: [], avoid: [] };
const NAME_OPTION = { name: 'name', description: 'What to call it', type: 'text', byName: true } as const;
const FIELDS = `The fields are name, ${SCRIPT_OPTIONS.map(({ name }) => name).join(', ')} and canary.`;

function shareOf(percentage: number | undefined): number | undefined {
  return percentage && percentage / 100;
}

function sampleSteps({ cast }: Context): string {
  const [first, second = first] = cast.personas.map(({ role }) => role);
  return `steps:${first} gentle, ${second} direct`;
}

export const addPlaybook = defineCommand({
  name: 'playbook add',
  description: 'Write a new playbook',
  details: 'With no options, this opens a form where the platform has forms.',
  access: 'admin',
  opensForm: true,
  options: [NAME_OPTION, ...SCRIPT_OPTIONS, CANARY_OPTION],
  examples: ['playbook add', 'playbook add name:Plain talk steps:pragmatist direct, coach gentle category:business'],
  async run(context, { canary, ...given }) {
    const fields = readFields(given);
    if (Object.keys(fields).length === 0) {
      return {
        text: `Give it a name and steps: ${typed(context, `playbook add name:Plain talk ${sampleSteps(context)}`)}. ${FIELDS}`,
        form: { title: 'Add a playbook', command: 'playbook add', args: {}, fields: formFields(BLANK) },
      };
    }
    const { key } = await createPlaybook(editingOf(context), { ...BLANK, ...fields }, shareOf(canary));
    return { text: `Added \`${key}\`. To see it: ${typed(context, `playbook show ${key}`)}` };
  },
});

export const editPlaybook = defineCommand({
  name: 'playbook edit',
  description: 'Change a playbook',
  details: 'With only a playbook, this opens a form where the platform has forms. Learning never overwrites an edit.',
  access: 'admin',
  opensForm: true,
  options: [
    PLAYBOOK_OPTION,
    NAME_OPTION,
    ...SCRIPT_OPTIONS,
    CANARY_OPTION,
    { name: 'from', description: 'Save only if it is still at this version', type: 'integer', byName: true },
  ],
  examples: [
    'playbook edit anxious-planner',
    'playbook edit anxious-planner steps:guru gentle, coach + pragmatist direct canary:20',
  ],
  async run(context, { id, canary, from, ...given }) {
    const scope = editingOf(context);
    const playbook = await requirePlaybook(scope, id);
    const { key } = playbook;
    const fields = readFields(given);
    if (Object.keys(fields).length === 0) {
      const args = { id: key, from: String(playbook.version) };
      const form: Form = { title: 'Edit a playbook', command: 'playbook edit', args, fields: formFields(playbook) };
      return {
        text: `To change it, name a field: ${typed(context, `playbook edit ${key} ${sampleSteps(context)}`)}. ${FIELDS}`,
        form: fitsEverywhere(form) ? form : undefined,
      };
    }
    const script = { ...Script.parse(playbook), ...fields };
    const saved = await savePlaybook(scope, key, {
      script,
      version: from ?? playbook.version,
      share: shareOf(canary),
    });
    const text = plain(describeSaved(saved, 'Saved.'));
    if (saved.result !== 'conflict') return { text };

    // The form has closed, so this is the only copy of what they wrote.
    const theirs = formFields(script).map(({ name, value }) => plain(`${name}: ${value.replaceAll('\n', '; ')}`));
    return {
      text: paragraphs(text, 'This is what you wrote:', bullets(theirs)),
      buttons: [
        { label: 'See what changed', line: `playbook history ${key}` },
        { label: 'Edit again', line: `playbook edit ${key}` },
      ],
    };
  },
});
