import { checkSize } from '../src/cast/files.js';
import { type Cast, Script } from '../src/domain/cast.js';
import { type Answer, type Button, type Form, fitsEverywhere } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import { toId } from '../src/domain/names.js';
import {
  archetypeRows,
  describeCanary,
  describeDifference,
  describeImport,
  describeSaved,
  describeVersion,
  type PlaybookRow,
  playbookLines,
  playbookRows,
  requireRow,
} from '../src/features/learning/admin/describe.js';
import { importPlaybooks } from '../src/features/learning/admin/import.js';
import { describeStep, readSteps } from '../src/features/learning/admin/input.js';
import {
  createPlaybook,
  playbookHistory,
  requirePlaybook,
  rollBack,
  type Saved,
  savePlaybook,
  setCanary,
  TOGGLES,
  versionsOf,
} from '../src/features/learning/admin/playbooks.js';
import { exportPlaybooks, readBounded } from '../src/features/learning/admin/yaml.js';
import { plain } from '../src/text/format.js';
import { learningOffNote, listRows, scopeOf, suggestFrom } from './learning.js';
import { type Args, type Command, type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { download, howToSend } from './shared/options.js';

const NOTHING = ['', 'none', 'any'];

const choices = (ids: readonly { id: string }[]): { label: string; value: string }[] =>
  [...ids, { id: 'any' }].map(({ id }) => ({ label: id, value: id }));

const PLAYBOOK_OPTION = {
  name: 'id',
  description: 'The playbook, by its id or name',
  type: 'word',
  required: true,
  suggest: suggestFrom((scope) => playbookRows(scope)),
} as const;

const SCRIPT_OPTIONS = [
  {
    name: 'steps',
    description: 'Who answers each turn, and how: coach gentle, pragmatist + skeptic direct',
    type: 'text',
    byName: true,
  },
  {
    name: 'archetype',
    description: 'Whom it is for, or any',
    type: 'text',
    byName: true,
    suggest: suggestFrom(archetypeRows),
  },
  {
    name: 'category',
    description: 'The category that it is limited to, or any',
    type: 'word',
    byName: true,
    suggest: (cast: Cast) => choices(cast.categories),
  },
  {
    name: 'stage',
    description: 'The stage that it is limited to, or any',
    type: 'word',
    byName: true,
    suggest: (cast: Cast) => choices(cast.stages),
  },
  { name: 'avoid-roles', description: 'Roles that keep quiet, with commas, or none', type: 'text', byName: true },
  { name: 'avoid', description: 'What not to do, with semicolons, or none', type: 'text', byName: true },
] as const;

const CANARY_OPTION = {
  name: 'canary',
  description: 'Try it on only this percentage of conversations',
  type: 'integer',
  min: 1,
  max: 100,
  byName: true,
} as const;

function idOrNull(typed: string): string | null {
  return NOTHING.includes(toId(typed)) ? null : toId(typed);
}

function items(typed: string, separator: RegExp): string[] {
  return typed.split(separator).filter((item) => idOrNull(item) !== null);
}

/** Only the fields that were given. */
export function readFields(given: Args<typeof SCRIPT_OPTIONS> & { name: string | undefined }): Partial<Script> {
  const { name, steps, archetype, category, stage, 'avoid-roles': roles, avoid } = given;
  return {
    ...(name !== undefined && { name }),
    ...(steps !== undefined && { steps: readSteps(steps) }),
    ...(archetype !== undefined && { archetype: idOrNull(archetype) }),
    ...(category !== undefined && { category: idOrNull(category) }),
    ...(stage !== undefined && { stage: idOrNull(stage) }),
    ...(roles !== undefined && { avoidRoles: items(roles, /[,;+\n]/).map(toId) }),
    ...(avoid !== undefined && { avoid: items(avoid, avoid.includes('\n') ? /\n/ : /;/) }),
  };
}

export function formFields({ name, archetype, steps, avoidRoles, avoid }: Script): Form['fields'] {
  return [
    { name: 'name', label: 'Name', value: name, required: true },
    { name: 'archetype', label: 'Archetype (empty for anyone)', value: archetype ?? '' },
    {
      name: 'steps',
      label: 'Steps, one a line: role + role (tone)',
      value: steps.map(describeStep).join('\n'),
      long: true,
      required: true,
    },
    { name: 'avoid-roles', label: 'Roles that keep quiet', value: avoidRoles.join(', ') },
    { name: 'avoid', label: 'What not to do, one a line', value: avoid.join('\n'), long: true },
  ];
}

const VERSIONS_SHOWN = 10;

export const listPlaybooks = defineCommand({
  name: 'playbook list',
  description: 'List the playbooks, and how each has done',
  access: 'admin',
  options: [],
  examples: [],
  async run(context) {
    const all = await playbookRows(scopeOf(context), { guesses: true });
    const rows = all
      .filter(({ guess }) => !guess)
      .map(({ id, name, summary, use, needs }) => ({ id, text: `${name}. ${summary} ${use} ${needs}` }));
    const trying =
      all.length > rows.length &&
      'Learning also tries guesses where they cost little. One is listed once there is evidence for it.';
    const next = rows[0]
      ? `To see one: ${typed(context, `playbook show ${rows[0].id}`)}`
      : `There are no playbooks yet. To write one: ${typed(context, 'playbook add')}`;
    return { text: paragraphs(learningOffNote(context), listRows(rows), trying, next) };
  },
});

function buttonsFor({ id, pinned, disabled }: PlaybookRow): Button[] {
  return ['Edit', 'History', pinned ? 'Unpin' : 'Pin', disabled ? 'Enable' : 'Disable'].map((label) => ({
    label,
    line: `playbook ${label.toLowerCase()} ${id}`,
  }));
}

export const showPlaybook = defineCommand({
  name: 'playbook show',
  description: "Show a playbook's steps and record",
  access: 'admin',
  options: [PLAYBOOK_OPTION],
  examples: ['playbook show anxious-planner'],
  async run(context, { id }) {
    const row = await requireRow(scopeOf(context), id);
    const text = paragraphs(`**${plain(row.name)}** (\`${row.id}\`)`, bullets(playbookLines(row).map(plain)));
    return { text, buttons: buttonsFor(row) };
  },
});

export const showHistory = defineCommand({
  name: 'playbook history',
  description: 'Show who changed a playbook, and what they changed',
  access: 'admin',
  options: [PLAYBOOK_OPTION],
  examples: ['playbook history anxious-planner'],
  async run(context, { id }) {
    const scope = scopeOf(context);
    const playbook = await requirePlaybook(scope, id);
    const history = await playbookHistory(scope, playbook);
    const versions = history.slice(0, VERSIONS_SHOWN).map((entry) => {
      const changes = bullets(entry.differences.map(describeDifference).map(plain));
      return `**${plain(describeVersion(entry))}**\n${changes}`.trim();
    });
    const back =
      history[1] && `To go back: ${typed(context, `playbook rollback ${playbook.key} ${history[1].version}`)}`;
    const more = history.length > VERSIONS_SHOWN && 'Older versions are in the dashboard.';
    return { text: paragraphs(...versions, more, back) };
  },
});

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
    const scope = scopeOf(context);
    const { key } = await createPlaybook(scope, { ...BLANK, ...fields }, shareOf(canary));
    const { use } = await requireRow(scope, key);
    return { text: `Added \`${key}\`. ${plain(use)} To see it: ${typed(context, `playbook show ${key}`)}` };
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
    { name: 'from', description: 'The version that you began from', type: 'integer', byName: true },
  ],
  examples: [
    'playbook edit anxious-planner',
    'playbook edit anxious-planner steps:guru gentle, coach + pragmatist direct canary:20',
  ],
  async run(context, { id, canary, from, ...given }) {
    const scope = scopeOf(context);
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
    const version = from ?? playbook.version;
    const began = (await versionsOf(scope, playbook)).find((kept) => kept.version === version)?.content;
    const script = { ...Script.parse(began ?? playbook), ...fields };
    const saved = await savePlaybook(scope, key, { script, version, share: shareOf(canary) });
    const text = plain(await describeSaved(scope, saved, 'Saved.'));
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

async function savedAnswer(context: Context, saved: Saved, done: string): Promise<Answer> {
  return { text: plain(await describeSaved(scopeOf(context), saved, done)) };
}

export const playbookToggles: Command[] = Object.entries(TOGGLES).map(([name, { description, done, apply }]) =>
  defineCommand({
    name: `playbook ${name}`,
    description,
    access: 'admin',
    options: [PLAYBOOK_OPTION],
    examples: [`playbook ${name} anxious-planner`],
    run: async (context, { id }) => savedAnswer(context, await apply(scopeOf(context), id), done),
  }),
);

export const canaryPlaybook = defineCommand({
  name: 'playbook canary',
  description: "Give a playbook's latest steps to only some conversations",
  details: 'The rest get the steps that it had before, or do without it if it is new or on trial. 100 ends the canary.',
  access: 'admin',
  options: [
    PLAYBOOK_OPTION,
    { name: 'percent', description: 'How many in a hundred', type: 'integer', min: 1, max: 100, required: true },
  ],
  examples: ['playbook canary anxious-planner 20'],
  async run(context, { id, percent }) {
    const saved = await setCanary(scopeOf(context), id, percent / 100);
    return savedAnswer(context, saved, describeCanary(saved.playbook));
  },
});

export const rollBackPlaybook = defineCommand({
  name: 'playbook rollback',
  description: 'Bring back an earlier version of a playbook',
  details: 'Its name, steps and record come back as a new version. Pinned and disabled stay as they are.',
  access: 'admin',
  options: [PLAYBOOK_OPTION, { name: 'version', description: 'The one before, unless you say', type: 'integer' }],
  examples: ['playbook rollback anxious-planner', 'playbook rollback anxious-planner 0'],
  run: async (context, { id, version }) =>
    savedAnswer(context, await rollBack(scopeOf(context), id, version), 'Rolled back.'),
});

export const exportPlaybook = defineCommand({
  name: 'playbook export',
  description: 'Get the playbooks, or one of them, as a YAML file',
  access: 'admin',
  options: [{ ...PLAYBOOK_OPTION, required: false }],
  examples: ['playbook export', 'playbook export anxious-planner'],
  async run(context, { id }) {
    return {
      text: `Edit this in any editor, and bring it here or to another space with ${typed(context, 'playbook import')}.`,
      files: [{ name: 'playbooks.yaml', content: await exportPlaybooks(scopeOf(context), id) }],
    };
  },
});

const HOW_TO_SEND = howToSend('playbook import', 'the YAML file');

async function fileOf(
  context: Context,
  path: string | undefined,
): Promise<{ name: string; bytes: Buffer } | undefined> {
  const { upload, platform } = context;
  if (!upload) return path && platform.readsLocalFiles ? { name: path, bytes: await readBounded(path) } : undefined;
  checkSize(upload.name, upload.size);
  return { name: upload.name, bytes: await download(context, upload) };
}

export const importPlaybook = defineCommand({
  name: 'playbook import',
  description: 'Add playbooks from a YAML file, and apply what you edited in it',
  details: `${HOW_TO_SEND} A file with a mistake changes nothing.`,
  access: 'admin',
  options: [
    { name: 'file', description: 'A file like the one that export gives', type: 'file' },
    { name: 'preview', description: 'Only show what would change', type: 'word', choices: ['yes', 'no'], byName: true },
  ],
  examples: ['playbook import', 'playbook import preview:yes'],
  async run(context, { file: path, preview }) {
    const file = await fileOf(context, path);
    if (!file) return { text: `No file came with that. ${HOW_TO_SEND}` };
    try {
      const imported = await importPlaybooks(scopeOf(context), file.name, file.bytes, { preview: preview === 'yes' });
      const { headline, lines } = describeImport(imported);
      return { text: paragraphs(headline, bullets(lines.map(plain))) };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { text: paragraphs('Nothing was imported.', bullets(error.message.split('\n').map(plain))) };
    }
  },
});
