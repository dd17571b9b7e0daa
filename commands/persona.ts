import { z } from 'zod';
import { findPersona, handleOf } from '../src/cast/names.js';
import type { Persona } from '../src/domain/cast.js';
import { type Form, fitsEverywhere } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import { spokenNames, toId } from '../src/domain/names.js';
import { EDITABLE_SCHEMAS, SETTING_OPTIONS } from '../src/domain/persona-settings.js';
import {
  addPersona as addToCast,
  type Changes,
  changePersona,
  dropEdit,
  editOf,
  inFiles,
  isOwnCast,
  undoLastChange,
} from '../src/features/casts/personas.js';
import { patchCast } from '../src/features/casts/save.js';
import { listed, plain } from '../src/text/format.js';
import { aboutFace, aboutFaces } from './shared/casts.js';
import type { Context } from './shared/command.js';
import { defineCommand } from './shared/command.js';
import { bullets, LONGEST_FIELD, paragraphs, typed } from './shared/format.js';
import { nameOf, PERSONA_OPTION, personaAndText, requirePersona } from './shared/options.js';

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
  if (isOwnCast(context)) return "this space's own cast";
  const original = inFiles(context, id);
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
    const { id, name, role, brings, aliases, topics, talkativeness, length, safe, muted, voice } = persona;
    const handle = handleOf(context.cast, persona);
    const toggle = muted ? 'unmute' : 'mute';
    const buttons = [
      { label: 'Edit', line: `persona edit ${handle}` },
      { label: muted ? 'Unmute' : 'Mute', line: `persona ${toggle} ${handle}` },
    ];
    return {
      text: paragraphs(
        `**${plain(name)}** (\`${id}\`)${muted ? ', muted' : ''}`,
        bullets([
          `In force: ${describeSource(context, persona)}`,
          `Role: ${plain(role)}`,
          `Brings: ${plain(brings) || 'not set'}`,
          `Aliases: ${plain(aliases.join(', ')) || 'none'}`,
          `Answers to: ${plain(spokenNames(persona).join(', '))}`,
          `Topics: ${plain(topics.join(', ')) || 'none'}`,
          `Talkativeness: ${talkativeness}`,
          `Length: ${length}`,
          `Tools: ${plain(persona.tools.join(', ')) || 'none'}`,
          `Safe for someone in distress: ${safe ? 'yes' : 'no'}`,
        ]),
        `> ${plain(voice.slice(0, LONGEST_VOICE_SHOWN))}${voice.length > LONGEST_VOICE_SHOWN ? '…' : ''}`,
        aboutFaces(context, [persona]),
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
    const id = await addToCast(context, { ...fields, name });
    return { text: paragraphs(`${plain(name)} has joined the cast in this space.`, await aboutFace(context, id)) };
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
      const args = { persona: handleOf(context.cast, persona) };
      const form: Form = { title: 'Edit a persona', command: 'persona edit', args, fields: formFields(persona) };
      const names = ['name', ...FIELD_OPTIONS.map(({ name }) => name)].join(', ');
      return {
        text: `To change ${plain(persona.name)}, name a field: ${typed(context, `persona edit ${args.persona} brings:a calm second look`)}. The fields are ${names}.`,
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

const UNDONE = {
  undone: 'is as before the last change.',
  removed: 'has left the cast.',
  unchanged: 'is the same in every version that is kept.',
};

export const undoPersona = defineCommand({
  name: 'persona undo',
  description: "Drop this space's changes to a persona, or remove one that it added",
  details: "In a cast of the space's own, it undoes the last change to that persona.",
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona undo kofi'],
  async run(context, { persona }) {
    const { cast } = context;
    if (isOwnCast(context)) {
      const found = requirePersona(cast, persona);
      return { text: `${plain(found.name)} ${UNDONE[await undoLastChange(context, found)]}` };
    }
    // An edit can outlive its persona's file, and must still be removable.
    const orphan = !findPersona(cast, persona) && editOf(context, toId(persona));
    const { id } = orphan || requirePersona(cast, persona);
    const name = plain(nameOf(cast, id));
    const edit = editOf(context, id);
    if (!edit) return { text: `This space has not changed ${name}.` };
    await dropEdit(context, edit);
    const original = inFiles(context, id);
    return {
      text: original ? `${plain(original.name)} is as in the cast's files again.` : `${name} has left the cast.`,
    };
  },
});

export const removePersona = defineCommand({
  name: 'persona remove',
  description: "Take a persona out of this space's own cast, or one that it added",
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona remove noor'],
  async run(context, { persona }) {
    const { id, name } = requirePersona(context.cast, persona);
    const added = !inFiles(context, id) && editOf(context, id);
    if (isOwnCast(context)) await patchCast(context, context.cast, { personas: { [id]: null } });
    else if (added) await dropEdit(context, added);
    else
      throw new UsageError(`${name} is in the cast's files. Mute them, leave them out of a channel, or copy the cast.`);
    return { text: `${plain(name)} has left the cast.` };
  },
});
