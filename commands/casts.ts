import { checkBundleSize } from '../src/cast/bundle.js';
import { type Cast, KINDS } from '../src/domain/cast.js';
import type { Answer, Form, TextFile } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import type { CastPatch } from '../src/domain/own-cast.js';
import { applyPatch } from '../src/features/casts/build.js';
import { deleteCast } from '../src/features/casts/delete.js';
import { draftCast } from '../src/features/casts/generate.js';
import { createCast, emptyWork, newCastId, patchCast, restoreVersion, type Saved } from '../src/features/casts/save.js';
import { copyCast, exportCast, importCast } from '../src/features/casts/transfer.js';
import { ownVersion, versionsOf } from '../src/store/casts.js';
import { isoTime } from '../src/text/dates.js';
import { clip, counted, plain } from '../src/text/format.js';
import { aboutFaces, CAST_OPTION, castNamed } from './shared/casts.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, LONGEST_FIELD, paragraphs, typed } from './shared/format.js';
import { fileGiven, howToSend } from './shared/options.js';

const KIND_OPTION = {
  name: 'kind',
  description: 'In fiction, personas are characters in a story',
  type: 'word',
  choices: KINDS,
  byName: true,
} as const;

const VOICE_SHOWN = 160;

function summary({ id, kind, purpose, personas }: Cast): string {
  const lines = personas.map(
    ({ name, role, voice }) => `**${plain(name)}**, ${plain(role)}: ${plain(clip(voice, VOICE_SHOWN))}`,
  );
  return paragraphs(`**${plain(id)}** (${kind}): ${plain(purpose)}`, bullets(lines));
}

/** Shows a new cast for review. It is in no channel yet. */
function created(context: Context, { cast, notes }: Saved): Answer {
  const use = `channel cast ${cast.id}`;
  const next =
    cast.personas.length > 0
      ? `change them with ${typed(context, 'persona edit')}`
      : `add personas with ${typed(context, 'persona add')}`;
  return {
    text: paragraphs(
      summary(cast),
      ...notes.map(plain),
      aboutFaces(context, cast.personas),
      `It is saved, and in no channel yet. ${typed(context, use)} brings it here, and then you can ${next}. The studio in ${typed(context, 'dashboard')} edits all of it, and has a chat for trying it out.`,
    ),
    buttons: [{ label: 'Use it in this channel', line: use }],
  };
}

export const newCast = defineCommand({
  name: 'casts new',
  description: 'Make a cast for this space: empty, a copy, or drafted from one sentence',
  details: 'With `about`, the model drafts it, at the cost of this space. It is in no channel until you put it in one.',
  access: 'admin',
  options: [
    { name: 'name', description: 'What admins choose it by', type: 'word', required: true },
    { name: 'about', description: 'What it should be, for the model to draft', type: 'text' },
    { ...CAST_OPTION, name: 'from', description: 'A cast to copy', required: false, byName: true },
    KIND_OPTION,
  ],
  examples: [
    'casts new noir a noir detective agency with three rivals',
    'casts new club',
    'casts new pals from:friends',
  ],
  async run(context, { name, about, from, kind }) {
    const id = newCastId(context.core, context.space, name);
    if (from && about) throw new UsageError('Give a cast to copy or a description, and not both.');
    if (from) return created(context, await copyCast(context, await castNamed(context, from), id, kind && { kind }));
    const work = about ? await draftCast(context, id, about) : await emptyWork();
    const change = about ? 'drafted by the model' : 'created';
    return created(context, await createCast(context, id, change, applyPatch(work, kind ? { kind } : {})));
  },
});

export const listCasts = defineCommand({
  name: 'casts list',
  description: 'List the casts that this space can use',
  access: 'admin',
  options: [],
  examples: [],
  async run(context) {
    const { core, space } = context;
    const casts = await Promise.all(core.casts.idsIn(space).map((id) => core.casts.of(space, id)));
    const lines = casts.map(({ id, kind, purpose, personas }) => {
      const facts = [
        kind,
        counted(personas.length, 'persona'),
        ownVersion(space, id) && "this space's own",
        id === context.cast.id && 'in this channel',
      ];
      return `**${plain(id)}** (${facts.filter(Boolean).join(', ')}): ${plain(clip(purpose, 200))}`;
    });
    return {
      text: paragraphs(
        bullets(lines),
        `${typed(context, 'channel cast NAME')} puts one in this channel, and ${typed(context, 'casts new')} makes another.`,
      ),
    };
  },
});

function formFor({ id, kind, purpose, texts }: Cast): Form {
  const fields = [
    { name: 'purpose', label: 'What the cast is for', value: purpose, long: true, required: true },
    { name: 'kind', label: 'Kind: chat or fiction', value: kind, required: true },
    { name: 'welcome', label: 'Notice for newcomers', value: texts.welcome, long: true },
  ];
  return {
    title: 'Edit a cast',
    command: 'casts edit',
    args: { name: id },
    fields: fields.filter(({ value }) => value.length <= LONGEST_FIELD),
  };
}

/** Said when a change has made one of the operator's casts the space's own. */
export function takenOver(context: Context, { id }: Cast): string | false {
  return (
    !ownVersion(context.space, id) &&
    `This space now has its own version of ${plain(id)}, which later changes to the cast's files do not reach. ${typed(context, `casts delete ${id}`)} goes back to those.`
  );
}

export const editCast = defineCommand({
  name: 'casts edit',
  description: "Change a cast's kind, purpose or welcome, for this space",
  details: 'With only a name, this opens a form where the platform has forms. Stages are edited in the dashboard.',
  access: 'admin',
  opensForm: true,
  options: [
    CAST_OPTION,
    KIND_OPTION,
    { name: 'purpose', description: 'What the cast is for, in one sentence', type: 'text', byName: true },
    { name: 'welcome', description: 'The notice that a newcomer gets', type: 'text', byName: true },
  ],
  examples: ['casts edit noir kind:fiction purpose:Solve one case a night.'],
  async run(context, { name, ...given }) {
    const cast = await castNamed(context, name);
    const patch: CastPatch = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    if (Object.keys(patch).length === 0) {
      const how = `To change it, name a field: ${typed(context, `casts edit ${cast.id} kind:fiction`)}. The fields are kind, purpose and welcome.`;
      return { text: paragraphs(summary(cast), how), form: formFor(cast) };
    }
    const saved = await patchCast(context, cast, patch);
    return {
      text: paragraphs(
        'Saved.',
        summary({ ...saved.cast, personas: [] }),
        ...saved.notes.map(plain),
        takenOver(context, cast),
      ),
    };
  },
});

async function ownCastNamed(context: Context, name: string): Promise<Cast> {
  const cast = await castNamed(context, name);
  if (ownVersion(context.space, cast.id)) return cast;
  throw new UsageError(`The cast "${cast.id}" is not this space's own. Whoever runs this Coterie provides it.`);
}

export const castHistory = defineCommand({
  name: 'casts history',
  description: "List the versions of one of this space's casts",
  access: 'admin',
  options: [CAST_OPTION],
  examples: ['casts history noir'],
  async run(context, { name }) {
    const { id } = await ownCastNamed(context, name);
    const versions = await versionsOf(context.core.store, { space: context.space.id, cast: id });
    const lines = versions.map(
      ({ number, storedAt, change, personName }) =>
        `**${number}**, ${isoTime(storedAt).slice(0, 10)}${personName ? `, ${plain(personName)}` : ''}: ${plain(change)}`,
    );
    return { text: paragraphs(bullets(lines), `${typed(context, `casts undo ${id} NUMBER`)} goes back to one.`) };
  },
});

export const undoCast = defineCommand({
  name: 'casts undo',
  description: "Go back to an earlier version of one of this space's casts",
  details: 'Going back is saved as a new version, so it can be undone too.',
  access: 'admin',
  options: [
    CAST_OPTION,
    { name: 'version', description: 'Without it, the one before the last', type: 'integer', min: 1, max: 1_000_000 },
  ],
  examples: ['casts undo noir', 'casts undo noir 3'],
  async run(context, { name, version }) {
    const { id } = await ownCastNamed(context, name);
    const number = version ?? (await versionsOf(context.core.store, { space: context.space.id, cast: id }))[1]?.number;
    if (!number) return { text: `The cast ${plain(id)} has no earlier version.` };
    const { cast, notes } = await restoreVersion(context, id, number);
    return { text: paragraphs(`It is as in version ${number} again.`, summary(cast), ...notes.map(plain)) };
  },
});

async function fileOf(context: Context, cast: Cast): Promise<TextFile> {
  const file = await exportCast(context.core, context.space, cast);
  if (Buffer.byteLength(file.content) <= context.platform.maxFileBytes) return file;
  throw new UsageError(`The file of "${cast.id}" is too large to send here. Use the studio in the dashboard.`);
}

export const exportCastFile = defineCommand({
  name: 'casts export',
  description: 'Get a cast as one file, which another server can import',
  details: '`coterie cast unpack` turns the file into a cast folder.',
  access: 'admin',
  options: [{ ...CAST_OPTION, description: "Without it, this channel's", required: false }],
  examples: ['casts export noir'],
  async run(context, { name }) {
    const cast = name ? await castNamed(context, name) : context.cast;
    return {
      text: `Here is ${plain(cast.id)}, for ${typed(context, 'casts import')}.`,
      files: [await fileOf(context, cast)],
    };
  },
});

const HOW_TO_SEND = howToSend('casts import');

export const importCastFile = defineCommand({
  name: 'casts import',
  description: 'Add a cast to this space from an exported file',
  details: HOW_TO_SEND,
  access: 'admin',
  options: [
    { name: 'file', description: 'As "casts export" wrote it', type: 'file' },
    { name: 'name', description: 'In place of the name in the file', type: 'word', byName: true },
  ],
  examples: ['casts import', 'casts import name:noir-2'],
  async run(context, { file, name }) {
    const bytes = await fileGiven(context, file, checkBundleSize);
    if (!bytes) return { text: `No file came with that. ${HOW_TO_SEND}` };
    // Beside an upload, a word with no label can only be the name.
    return created(
      context,
      await importCast(context, bytes, name ?? (context.upload && !file?.includes('.') ? file : undefined)),
    );
  },
});

export const removeCast = defineCommand({
  name: 'casts delete',
  description: "Delete one of this space's casts",
  details: 'Its channels get the default cast. Its versions, and what was learned with it, are gone. You get its file.',
  access: 'admin',
  options: [CAST_OPTION],
  examples: ['casts delete noir'],
  async run(context, { name }) {
    const { core, space } = context;
    const cast = await ownCastNamed(context, name);
    const file = await fileOf(context, cast);
    await deleteCast(core, space.id, cast.id);
    const after =
      core.casts.original(cast.id).id === cast.id
        ? "The cast's files are in force again"
        : 'Its channels have the default cast';
    return { text: `Deleted ${plain(cast.id)}. ${after}. Here is its file, in case you want it back.`, files: [file] };
  },
});
