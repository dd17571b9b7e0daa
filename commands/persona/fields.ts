import { z } from 'zod';
import type { Persona } from '../../src/domain/cast.js';
import type { Form } from '../../src/domain/command.js';
import { UsageError } from '../../src/domain/errors.js';
import { EDITABLE_SCHEMAS, SETTING_OPTIONS } from '../../src/domain/persona-settings.js';
import type { Changes } from './edits.js';

const LONGEST_FIELD = 4000;

/** What `persona add` and `persona edit` can set, beside the name. The voice and the avatar are listed after `topics`. */
export const FIELD_OPTIONS = [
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
