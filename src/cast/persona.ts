import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Persona } from '../domain/cast.js';
import { LIMITS } from '../domain/limits.js';
import { foldName, nameFault, namesOf } from '../text/names.js';
import { Id, Line, listOf, numberBetween } from './values.js';

const COLOURS = ['#f2735b', '#3f8fd8', '#8d6fd1', '#2fb58b', '#e3a52f', '#d95f9b', '#2aa9b8', '#86a83a'] as const;

/** The fields that both a file and a space's edit may set, held to the same rules. */
export const PERSONA_FIELDS = {
  name: Line.pipe(
    z.string().superRefine((name, context) => {
      const fault = nameFault(name);
      if (fault) context.addIssue(fault);
    }),
  ),
  aliases: listOf(Line),
  role: Id,
  brings: Line,
  topics: listOf(Line),
  talkativeness: numberBetween(0, 1),
};

/** A persona of whom only the essentials are known. */
export function newPersona(essentials: Pick<Persona, 'id' | 'name' | 'voice' | 'source'>): Persona {
  const pick = createHash('sha256').update(essentials.id).digest().readUInt8() % COLOURS.length;
  return {
    aliases: [],
    role: 'companion',
    brings: '',
    avatar: null,
    colour: COLOURS[pick] ?? COLOURS[0],
    topics: [],
    examples: [],
    talkativeness: 0.5,
    safe: true,
    actions: [],
    samples: [],
    model: null,
    temperature: null,
    imported: false,
    lore: null,
    muted: false,
    ...essentials,
  };
}

/** `base`, with whatever `changes` sets. */
export function overlay<Base extends object>(base: Base, changes: Partial<NoInfer<Base>> = {}): Base {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** A persona with changes. Samples of the old voice do not carry over to a new one. */
export function revise(persona: Persona, changes: Partial<Persona>): Persona {
  const revised = overlay(persona, changes);
  return revised.voice === persona.voice ? revised : { ...revised, samples: changes.samples ?? [] };
}

export function tooMany(count: number): string | null {
  if (count <= LIMITS.personas) return null;
  return `a cast holds at most ${LIMITS.personas} personas, and this one would have ${count}. Remove some.`;
}

interface CastFault {
  /** The cause and the remedy. */
  text: string;
  /** The settings that could be changed to mend it. */
  blamed: { id: string; key: keyof Persona }[];
}

/** Why these personas cannot be a cast, or null if they can. */
export function castFault(personas: readonly Persona[]): CastFault | null {
  const crowded = tooMany(personas.length);
  if (crowded) return { text: crowded, blamed: [] };

  const owners = new Map<string, Persona>();
  for (const persona of personas) {
    for (const name of namesOf(persona)) {
      const owner = owners.get(foldName(name)) ?? persona;
      owners.set(foldName(name), owner);
      if (owner === persona) continue;
      const text = `${owner.name} (${owner.id}) and ${persona.name} (${persona.id}) both answer to "${name}". Change a name or an alias.`;
      const keyOf = ({ aliases }: Persona): keyof Persona =>
        aliases.map(foldName).includes(foldName(name)) ? 'aliases' : 'name';
      return { text, blamed: [owner, persona].map((each) => ({ id: each.id, key: keyOf(each) })) };
    }
  }

  if (personas.some(({ safe, muted }) => safe && !muted)) return null;
  const text = 'nobody could answer a person in distress. Keep at least one persona that is safe and not muted.';
  return { text, blamed: personas.map(({ id, safe }) => ({ id, key: safe ? 'muted' : 'safe' })) };
}
