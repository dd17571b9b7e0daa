import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Card, type CardOptions, readCard } from '../src/cast/cards/read.js';
import { checkCardSize, readCardFile } from '../src/cast/cards/unpack.js';
import { findPersona } from '../src/cast/names.js';
import { checkEdits, editsFor } from '../src/cast/personas.js';
import type { Cast, Persona } from '../src/domain/cast.js';
import { type Form, fitsEverywhere } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import { shortId, toId } from '../src/domain/names.js';
import { EDITABLE_SCHEMAS, SETTING_OPTIONS } from '../src/domain/persona-settings.js';
import type { PersonaEdit } from '../src/domain/space.js';
import { loadCards, reviseSpace } from '../src/store/spaces.js';
import { listed, plain } from '../src/text/format.js';
import type { Context } from './shared/command.js';
import { defineCommand } from './shared/command.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { download, nameOf, PERSONA_OPTION, personaAndText, requirePersona } from './shared/options.js';

export type Changes = Omit<PersonaEdit, 'id' | 'cast'>;

/** The cast as its files have it. */
function uneditedCast({ core, cast }: Context): Cast {
  return core.casts.original(cast.id);
}

/** What this space has changed about a persona of the channel's cast. */
function editOf({ cast, space }: Context, id: string): PersonaEdit | undefined {
  return editsFor(cast, space).find((edit) => edit.id === id);
}

/** Only what differs from the persona's file is stored, so that later changes to the file still apply. */
function difference(edit: PersonaEdit, original: Persona | undefined): PersonaEdit[] {
  const { id, cast, ...changes } = edit;
  const differs = ([key, value]: [string, unknown]): boolean =>
    !isDeepStrictEqual(original?.[key as keyof Persona], value);
  const fields = Object.entries(changes).filter(differs);
  return fields.length > 0 ? [{ id, cast, ...Object.fromEntries(fields) }] : [];
}

/** Replaces this space's edit of one persona, if the cast is still a valid one afterwards. */
async function updatePersonaEdit(context: Context, id: string, revise: (before: Changes) => Changes): Promise<void> {
  const cast = uneditedCast(context);
  const original = cast.personas.find((persona) => persona.id === id);
  const { store } = context.core;
  await reviseSpace(store, context.space.id, async (space) => {
    const edits = space.personas;
    const before = editOf({ ...context, space }, id);
    const after = difference({ ...revise(before ?? {}), id, cast: cast.id }, original);
    const personas = before ? edits.flatMap((edit) => (edit === before ? after : edit)) : [...edits, ...after];
    const own = editsFor(cast, { ...space, personas });
    checkEdits(cast, own, await loadCards(store, own));
    return { personas };
  });
}

export function changePersona(context: Context, id: string, changes: Changes): Promise<void> {
  return updatePersonaEdit(context, id, (before) => ({ ...before, ...changes }));
}

/** Adds a persona to this space. `remedy` says what to do if the id is taken. */
function createPersona(context: Context, id: string, fields: Changes, remedy: string): Promise<void> {
  return updatePersonaEdit(context, id, (before) => {
    if (before.name || uneditedCast(context).personas.some((persona) => persona.id === id)) {
      throw new UsageError(`There is already a persona "${id}". ${remedy}`);
    }
    return fields;
  });
}

const LONGEST_FIELD = 4000;

/** What `persona add` and `persona edit` can set, beside the name. The voice and the avatar are listed after `topics`. */
const FIELD_OPTIONS = [
  ...SETTING_OPTIONS.slice(0, 3),
  { name: 'voice', description: 'Who they are and how they talk', type: 'text' } as const,
  { name: 'avatar', description: 'The web address of their picture', type: 'word' } as const,
  ...SETTING_OPTIONS.slice(3),
].map((option) => ({ ...option, byName: true }));

const Typed = z.object({ ...EDITABLE_SCHEMAS, voice: z.string(), avatarUrl: z.string() }).partial();

/** The fields that were given, read as they would be in a persona's file. */
export function readFields({ avatar, ...fields }: Record<string, string | undefined>): Changes {
  const given = Object.entries({ ...fields, avatarUrl: avatar }).filter(([, value]) => value !== undefined);
  const { data, error } = Typed.safeParse(Object.fromEntries(given));
  if (error) throw new UsageError(`The option "${String(error.issues[0]?.path[0])}" ${error.issues[0]?.message}`);
  return data;
}

/** A value too long for a form is left out of it, so that submitting the form cannot cut it short. */
export function formFields(persona: Partial<Persona>): Form['fields'] {
  const { name = '', role = '', brings = '', topics = [], voice = '' } = persona;
  return [
    { name: 'name', label: 'Name', value: name, required: true },
    { name: 'role', label: 'Role, such as coach or skeptic', value: role },
    { name: 'brings', label: 'What they bring', value: brings },
    { name: 'topics', label: 'Topics, separated by commas', value: topics.join(', '), long: true },
    { name: 'voice', label: 'Who they are and how they talk', value: voice, long: true, required: true },
  ].filter(({ value }) => value.length <= LONGEST_FIELD);
}

const LONGEST_VOICE_SHOWN = 4000;
const FILES = { 'built-in': 'the built-in file', folder: "the operator's cast folder", space: 'this space' };

function describeSource(context: Context, { id, source }: Persona): string {
  if (source !== 'space') return FILES[source];
  const original = uneditedCast(context).personas.find((persona) => persona.id === id);
  if (!original) return `this space's own persona${editOf(context, id)?.card ? ', from a character card' : ''}`;
  const fields = Object.keys(editOf(context, id) ?? {}).filter((key) => key !== 'id' && key !== 'cast');
  return `this space's edit (${fields.join(', ').replace('Url', '')}), over ${FILES[original.source]}`;
}

export const showPersona = defineCommand({
  name: 'persona show',
  description: 'Show a persona, and which version is in force',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona show kofi'],
  async run(context, args) {
    const persona = requirePersona(context.cast, args.persona);
    const { id, name, role, brings, aliases, topics, talkativeness, safe, muted, voice } = persona;
    const toggle = muted ? 'unmute' : 'mute';
    const buttons = [
      { label: 'Edit', line: `persona edit ${id}` },
      { label: muted ? 'Unmute' : 'Mute', line: `persona ${toggle} ${id}` },
    ];
    return {
      text: paragraphs(
        `**${plain(name)}** (\`${id}\`)${muted ? ', muted' : ''}`,
        bullets([
          `In force: ${describeSource(context, persona)}`,
          `Role: ${plain(role)}`,
          `Brings: ${plain(brings) || 'not set'}`,
          `Aliases: ${plain(aliases.join(', ')) || 'none'}`,
          `Topics: ${plain(topics.join(', ')) || 'none'}`,
          `Talkativeness: ${talkativeness}`,
          `Safe for someone in distress: ${safe ? 'yes' : 'no'}`,
        ]),
        `> ${plain(voice.slice(0, LONGEST_VOICE_SHOWN))}${voice.length > LONGEST_VOICE_SHOWN ? '…' : ''}`,
      ),
      buttons: buttons.filter(({ line }) => line.length <= 90),
    };
  },
});

const EXAMPLE = 'persona add "Noor Haddad" role:editor voice:A patient editor who asks what can be cut.';

export const addPersona = defineCommand({
  name: 'persona add',
  description: 'Add a persona to this space',
  details: 'A persona needs a name and a voice. Without them, this opens a form where the platform has forms.',
  access: 'admin',
  opensForm: true,
  options: [{ name: 'name', description: 'What they are called', type: 'word' }, ...FIELD_OPTIONS],
  examples: ['persona add', EXAMPLE],
  async run(context, args) {
    const fields = readFields(args);
    const { name, voice } = fields;
    if (!name || !voice) {
      return {
        text: `A new persona needs a name and a voice: ${typed(context, EXAMPLE)}`,
        form: { title: 'Add a persona', command: 'persona add', args: {}, fields: formFields(fields) },
      };
    }
    await createPersona(context, shortId(name), fields, 'Edit that one, or choose another name.');
    return { text: `${plain(name)} has joined the cast in this space.` };
  },
});

const HOW_TO_SEND =
  'The card is V1, V2 or V3, as PNG, JSON or CHARX. On Discord, attach it as `file`. On Slack, share it in a message that says `@Coterie /persona import`. In the terminal, give its path. In a browser, use the Personas page.';

/** Adds a card's persona to the channel's cast in this space. A refusal is a `UsageError`, and leaves nothing behind. */
export async function importCard(
  context: Context,
  bytes: Buffer,
  options: CardOptions,
): Promise<Card & { id: string }> {
  const { store } = context.core;
  const card = await readCard(bytes, options);
  const { voice, lore, original, aliases } = card;
  const picture = card.picture?.toString('base64') ?? null;
  const row = { id: randomUUID(), space: context.space.id, voice, lore, original, picture };
  const id = shortId(card.name);
  await store.cards.insert(row);
  try {
    // A stranger's character does not answer people in distress until an admin says that it may.
    const fields = { card: row.id, name: card.name, aliases, safe: false };
    await createPersona(context, id, fields, `Import this one with ${options.howToRename}.`);
  } catch (error) {
    // After any other failure the edit may have been saved, and would need its card.
    if (error instanceof UsageError) await store.cards.delete({ id: row.id });
    throw error;
  }
  return { ...card, id };
}

async function bytesOf(context: Context, path: string | undefined): Promise<Buffer | undefined> {
  const { platform, upload } = context;
  if (!upload) return path && platform.readsLocalFiles ? readCardFile(path) : undefined;
  checkCardSize(upload);
  return download(context, upload);
}

function aboutPicture(context: Context, { id, picture, pictureLost }: Card & { id: string }): string | undefined {
  const other = `${typed(context, `persona edit ${id} avatar:https://…`)} gives them one from the web.`;
  if (pictureLost) return `The card's picture is damaged or too large to draw. ${other}`;
  if (!picture || context.platform.showsCardPictures) return undefined;
  if (context.platform.inProcess) return "The card's picture is kept, and cannot be shown here.";
  return `The card's picture is kept, and cannot be shown here until whoever runs this Coterie sets \`COTERIE_PUBLIC_URL\`. ${other}`;
}

export const importPersona = defineCommand({
  name: 'persona import',
  description: 'Add a persona to this space from a character card',
  details: HOW_TO_SEND,
  access: 'admin',
  options: [
    { name: 'file', description: 'The card, as PNG, JSON or CHARX', type: 'file' },
    { name: 'name', description: "In place of the card's name", type: 'text', byName: true },
  ],
  examples: ['persona import', 'persona import name:Wren Adair'],
  async run(context, { file, name }) {
    const bytes = await bytesOf(context, file);
    if (!bytes) return { text: `No card came with that. ${HOW_TO_SEND}` };
    const card = await importCard(context, bytes, { name, howToRename: 'the option name:Another Name' });
    const lore = card.lore ? `, with ${card.lore.entries.length} of the lorebook's entries` : '';
    return {
      text: paragraphs(
        `${plain(card.name)} has joined the cast in this space${lore}.`,
        aboutPicture(context, card),
        `Read their voice with ${typed(context, `persona show ${card.id}`)}. They do not speak unasked to someone in distress unless you set \`safe:yes\`.`,
      ),
    };
  },
});

export const editPersona = defineCommand({
  name: 'persona edit',
  description: 'Change a persona for this space',
  details: 'With only a persona, this opens a form where the platform has forms.',
  access: 'admin',
  opensForm: true,
  options: [PERSONA_OPTION, { name: 'name', description: 'A new name', type: 'word', byName: true }, ...FIELD_OPTIONS],
  examples: ['persona edit kofi', 'persona edit kofi talkativeness:0.3 topics:sleep, grief'],
  async run(context, { persona: who, ...given }) {
    const persona = requirePersona(context.cast, who);
    const changes = readFields(given);
    if (Object.keys(changes).length === 0) {
      const args = { persona: persona.id };
      const form: Form = { title: 'Edit a persona', command: 'persona edit', args, fields: formFields(persona) };
      const names = ['name', ...FIELD_OPTIONS.map(({ name }) => name)].join(', ');
      return {
        text: `To change ${plain(persona.name)}, name a field: ${typed(context, `persona edit ${persona.id} brings:a calm second look`)}. The fields are ${names}.`,
        form: fitsEverywhere(form) ? form : undefined,
      };
    }
    await changePersona(context, persona.id, changes);
    return { text: `Saved ${plain(changes.name ?? persona.name)} for this space.` };
  },
});

export const mutePersona = defineCommand({
  name: 'persona mute',
  description: 'Silence a persona in this space, even when addressed',
  details: 'Whoever speaks to them is told so, at most once an hour.',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona mute aris'],
  async run(context, { persona }) {
    const { id, name } = requirePersona(context.cast, persona);
    await changePersona(context, id, { muted: true });
    return { text: `${plain(name)} is muted in this space.` };
  },
});

export const unmutePersona = defineCommand({
  name: 'persona unmute',
  description: 'Let a muted persona speak again',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona unmute aris'],
  async run(context, { persona }) {
    const { id, name } = requirePersona(context.cast, persona);
    await changePersona(context, id, { muted: false });
    return { text: `${plain(name)} can speak again.` };
  },
});

export const aliasPersona = defineCommand({
  name: 'persona aliases',
  description: 'See or replace the other names that a persona answers to',
  access: 'admin',
  options: [
    PERSONA_OPTION,
    { name: 'names', description: 'All of them, separated by commas, or "none"', type: 'text' },
  ],
  examples: ['persona aliases aris Doc, Professor', 'persona aliases aris none'],
  async run(context, args) {
    const { persona, text } = personaAndText(context.cast, args.persona, args.names ?? '');
    const changes = text ? readFields({ aliases: text.toLowerCase() === 'none' ? '' : text }) : undefined;
    if (changes) await changePersona(context, persona.id, changes);
    const aliases = (changes?.aliases ?? persona.aliases).map(plain);
    const answersTo = aliases.length > 0 ? `also answers to ${listed(aliases)}` : 'has no aliases';
    return { text: `${plain(persona.name)} ${answersTo} in this space.` };
  },
});

export const undoPersona = defineCommand({
  name: 'persona undo',
  description: "Drop this space's changes to a persona, or remove one that it added",
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona undo kofi'],
  async run(context, { persona }) {
    const { cast, core } = context;
    // An edit can outlive its persona's file, and must still be removable.
    const orphan = !findPersona(cast, persona) && editOf(context, toId(persona));
    const { id } = orphan || requirePersona(cast, persona);
    const name = plain(nameOf(cast, id));
    const edit = editOf(context, id);
    if (!edit) return { text: `This space has not changed ${name}.` };
    await updatePersonaEdit(context, id, () => ({}));
    if (edit.card) await core.store.cards.delete({ id: edit.card });
    const original = uneditedCast(context).personas.find((candidate) => candidate.id === id);
    return {
      text: original ? `${plain(original.name)} is as in the cast's files again.` : `${name} has left the cast.`,
    };
  },
});
