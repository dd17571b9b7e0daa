import { z } from 'zod';
import { PERSONA_FIELDS } from '../../src/cast/personas.js';
import type { Persona } from '../../src/domain/cast.js';
import type { Form } from '../../src/domain/command.js';
import { UsageError } from '../../src/domain/errors.js';
import { YesOrNo } from '../../src/domain/fields.js';
import type { Option } from '../kit/command.js';
import type { Changes } from './edits.js';

const LONGEST_FIELD = 4000;

/** What `persona add` and `persona edit` can set, beside the name. */
export const FIELD_OPTIONS = [
  { name: 'role', description: 'Their part in the cast, such as coach or skeptic', type: 'word', byName: true },
  { name: 'brings', description: 'What they bring, in a few words', type: 'text', byName: true },
  { name: 'topics', description: 'What they are good at, separated by commas', type: 'text', byName: true },
  { name: 'voice', description: 'Who they are and how they talk', type: 'text', byName: true },
  { name: 'avatar', description: 'The web address of their picture', type: 'word', byName: true },
  { name: 'talkativeness', description: 'How readily they speak, from 0 to 1', type: 'word', byName: true },
  {
    name: 'safe',
    description: 'Whether they may speak unasked to someone in distress',
    type: 'word',
    choices: ['yes', 'no'],
    byName: true,
  },
] as const satisfies readonly Option[];

const Typed = z.object({ ...PERSONA_FIELDS, voice: z.string(), avatarUrl: z.string(), safe: YesOrNo }).partial();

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
