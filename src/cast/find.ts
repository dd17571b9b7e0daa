import type { Cast, Persona } from '../domain/cast.js';
import { foldName, namesOf } from '../text/names.js';

/** The persona that someone means by an id, a name, a first name or an alias, in any case. */
export function findPersona(cast: Cast, typed: string): Persona | undefined {
  const wanted = foldName(typed);
  return cast.personas.find((persona) => namesOf(persona).some((name) => foldName(name) === wanted));
}
