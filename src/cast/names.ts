import type { Cast, Persona } from '../domain/cast.js';
import { foldName, namesOf, spokenNames } from '../domain/names.js';
import { oncePer } from '../util/memo.js';

/** The persona that someone means by a name, a first name, an alias or else an id, in any case. */
export function findPersona(cast: Pick<Cast, 'personas'>, typed: string): Persona | undefined {
  const wanted = foldName(typed);
  const called = cast.personas.find((persona) => spokenNames(persona).some((name) => foldName(name) === wanted));
  return called ?? cast.personas.find(({ id }) => id === wanted);
}

/** What names a persona in a command: the id, unless they have been renamed and another now answers to it. */
export function handleOf(cast: Pick<Cast, 'personas'>, persona: Persona): string {
  return findPersona(cast, persona.id) === persona ? persona.id : persona.name;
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
