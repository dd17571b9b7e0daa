import type { Persona } from '../../domain/cast.js';
import type { Address } from '../../domain/signals.js';

/** Tells whom a message speaks to. For now: a name set off by punctuation, or after `@`. */
export function readAddress(
  text: string,
  personas: readonly Pick<Persona, 'id' | 'name' | 'aliases'>[],
  humans: readonly string[],
): Address {
  const phrases = text
    .toLowerCase()
    .split(/[,.!?:;\n]/)
    .map((phrase) => phrase.trim().replace(/^(hey|hi|thanks) /, ''));
  const called = (name: string): boolean =>
    phrases.some((phrase) => phrase === name.toLowerCase() || `${phrase} `.includes(`@${name.toLowerCase()} `));
  const addressed = personas.filter(({ id, name, aliases }) => [id, name, ...aliases].some(called)).map(({ id }) => id);
  return { addressed, excluded: [], mentioned: [], everyone: called('everyone'), human: humans.some(called) };
}
