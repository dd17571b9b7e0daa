import type { Cast, Persona } from '../domain/cast.js';
import { foldName, namesOf } from '../domain/names.js';
import { oncePer } from '../util/memo.js';

/** The persona that someone means by an id, a name, a first name or an alias, in any case. */
export function findPersona(cast: Pick<Cast, 'personas'>, typed: string): Persona | undefined {
  const wanted = foldName(typed);
  return cast.personas.find((persona) => namesOf(persona).some((name) => foldName(name) === wanted));
}

const namePattern = oncePer((cast: Cast) => {
  const names = cast.personas
    .flatMap(namesOf)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(`@?(?<![\\p{L}\\p{N}])(?:${names.join('|')})(?:['’]s)?(?![\\p{L}\\p{N}])[,:]? ?`, 'giu');
});

/** The text without the personas' names, which would only mislead a search for its topic. */
export function withoutNames(text: string, cast: Cast): string {
  return text.replace(namePattern(cast), '').replace(/, ?(?=[.!?]|$)/g, '');
}
