import { findPersona } from '../../src/cast/names.js';
import type { Cast, Persona } from '../../src/domain/cast.js';
import { UsageError } from '../../src/domain/errors.js';
import { suggest } from '../../src/domain/fields.js';
import type { Option } from './command.js';

export const PERSONA_OPTION = {
  name: 'persona',
  description: 'Their name',
  type: 'word',
  required: true,
  suggest: (cast: Cast) => cast.personas.map(({ id, name, role }) => ({ label: `${name} (${role})`, value: id })),
} as const satisfies Option;

export function requirePersona(cast: Cast, typed: string): Persona {
  const persona = findPersona(cast, typed) ?? findPersona(cast, typed.replace(/[,:]$/, ''));
  if (persona) return persona;
  const ids = cast.personas.map(({ id }) => id);
  const shown = typed.slice(0, 80);
  throw new UsageError(`Nobody in the cast is called "${shown}". ${suggest(shown.toLowerCase(), ids)}`);
}

/** A name with a space in it, typed without quotes, spills into the text that follows: `ask kofi mensah why?` */
export function personaAndText(cast: Cast, first: string, text: string): { persona: Persona; text: string } {
  const words = text.split(' ', 3);
  for (let count = words.length; count > 0; count--) {
    const spilled = words.slice(0, count).join(' ');
    const persona = findPersona(cast, `${first} ${spilled.replace(/[,:]$/, '')}`);
    if (persona) return { persona, text: text.slice(spilled.length).trim() };
  }
  return { persona: requirePersona(cast, first), text };
}

/** Someone who has left the cast is shown by their id. */
export function nameOf(cast: Cast, id: string): string {
  return cast.personas.find((persona) => persona.id === id)?.name ?? id;
}
