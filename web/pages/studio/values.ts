// A cast as one flat form, so that saving sends only the fields that were changed, and two admins lose nothing.

import type { CastDraft, CastPatch, PersonaDraft } from '../../../src/domain/own-cast.js';
import type { Form } from '../../form.js';

export const LENGTHS: PersonaDraft['length'][] = ['short', 'usual', 'long'];

/** Lists and numbers are held as they are typed. The server reads them as it would in a persona's file. */
export type PersonaValues = Record<
  | 'name'
  | 'aliases'
  | 'role'
  | 'brings'
  | 'topics'
  | 'voice'
  | 'greeting'
  | 'talkativeness'
  | 'temperature'
  | 'model'
  | 'speech'
  | 'avatar',
  string
> &
  Pick<PersonaDraft, 'length' | 'safe' | 'muted' | 'tools' | 'lore'> & { removed: boolean };

type Settings = Pick<CastDraft, 'purpose' | 'kind' | 'welcome' | 'lore' | 'stages' | 'reference' | 'playbooks'>;

/** `joining` has the keys of personas who are not saved yet. Each persona's fields are under `KEY/field`. */
export type Values = Settings & { joining: string[] } & Record<`${string}/${string}`, unknown>;
export type CastForm = Form<Values>;

function personaValues(persona: Partial<PersonaDraft> = {}): PersonaValues {
  const {
    name = '',
    role = 'companion',
    brings = '',
    voice = '',
    greeting = '',
    avatar = '',
    length = 'usual',
  } = persona;
  const {
    safe = true,
    muted = false,
    tools = [],
    lore = null,
    aliases = [],
    topics = [],
    talkativeness = 0.5,
  } = persona;
  return {
    ...{ name, role, brings, voice, greeting, avatar, length, safe, muted, tools, lore },
    aliases: aliases.join(', '),
    topics: topics.join(', '),
    talkativeness: String(talkativeness),
    temperature: String(persona.temperature ?? ''),
    model: persona.model ?? '',
    speech: persona.speech ?? '',
    removed: false,
  };
}

export function valuesOf({ personas, purpose, kind, welcome, lore, stages, reference, playbooks }: CastDraft): Values {
  const fields = personas.flatMap((persona) =>
    Object.entries(personaValues(persona)).map(([field, value]) => [`${persona.id}/${field}`, value]),
  );
  return { purpose, kind, welcome, lore, stages, reference, playbooks, joining: [], ...Object.fromEntries(fields) };
}

function fieldsUnder(values: Partial<Values>, key: string): Partial<PersonaValues> {
  const own = Object.entries(values).filter(([name]) => name.startsWith(`${key}/`));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(key.length + 1), value]));
}

export function personaIn(values: Values, key: string): PersonaValues {
  return { ...personaValues(), ...fieldsUnder(values, key) };
}

export function keysIn(values: Values, saved: CastDraft): string[] {
  return [...saved.personas.map(({ id }) => id), ...values.joining];
}

export function commaList(text: string): string[] {
  return text.split(/[,;，、\n]/).flatMap((item) => item.trim() || []);
}

/** Left empty, these mean the operator's default. */
const OPTIONAL = ['temperature', 'model', 'speech'];

export function patchOf({ values, changes }: CastForm, saved: CastDraft): CastPatch {
  const personas = keysIn(values, saved).flatMap((key) => {
    const { removed, ...fields } = fieldsUnder(changes, key);
    if (removed) return values.joining.includes(key) ? [] : [[key, null]];
    const given = Object.entries(fields).map(([field, value]) => [
      field,
      value === '' && OPTIONAL.includes(field) ? null : value,
    ]);
    return given.length > 0 ? [[key, Object.fromEntries(given)]] : [];
  });
  const settings = Object.entries(changes).filter(([name]) => name !== 'joining' && !name.includes('/'));
  return { ...Object.fromEntries(settings), personas: Object.fromEntries(personas) };
}
