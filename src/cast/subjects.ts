import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cast } from '../domain/cast.js';
import type { Signals } from '../domain/decision.js';
import { namesOf } from '../text/names.js';

/** How well a text fits each persona and each category, in the cast's order. */
export interface Fit {
  personas: number[];
  categories: number[];
}

/** The score at which a text clearly belongs to a persona or a category. */
const CLEAR = 0.5;

/** The phrases that describe each persona and each category. */
export function subjectsOf(cast: Cast): Record<keyof Fit, string[][]> {
  return {
    personas: cast.personas.map(({ topics, brings, role }) => [...topics, brings, role].filter(Boolean)),
    categories: cast.categories.map(({ id, topics }) => (topics.length > 0 ? [...topics, id] : [])),
  };
}

const keys = new WeakMap<Cast, string>();

/** Equal for casts that give every text the same signals, such as one cast loaded twice. */
export function castKey(cast: Cast): string {
  const known = keys.get(cast);
  if (known) return known;
  const personas = cast.personas.map(({ id, name, aliases, examples }) => [id, name, aliases, examples]);
  const key = createHash('sha256')
    .update(JSON.stringify([personas, subjectsOf(cast), cast.categories]))
    .digest('base64');
  keys.set(cast, key);
  return key;
}

/** Builds something once for each distinct cast. */
export function perCast<Value extends object>(build: (cast: Cast) => Value): (cast: Cast) => Value {
  const built = new LRUCache<string, Value, Cast>({ max: 100, memoMethod: (_, __, { context }) => build(context) });
  return (cast) => built.memo(castKey(cast), { context: cast });
}

const namePattern = perCast((cast) => {
  const names = cast.personas
    .flatMap(namesOf)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(`@?(?<![\\p{L}\\p{N}])(?:${names.join('|')})(?:['’]s)?(?![\\p{L}\\p{N}])[,:]? ?`, 'giu');
});

/** Whom a message names says nothing of what it is about. */
export function withoutNames(text: string, cast: Cast): string {
  return text.replace(namePattern(cast), '').replace(/, ?(?=[.!?]|$)/g, '');
}

export function topicSignals(fit: Fit, cast: Cast): Pick<Signals, 'topics' | 'category'> {
  const [best = 0, second = 0] = fit.categories.toSorted((a, b) => b - a);
  const category = best >= CLEAR && best > second ? cast.categories[fit.categories.indexOf(best)] : undefined;
  return {
    topics: Object.fromEntries(cast.personas.map(({ id }, index) => [id, fit.personas[index] ?? 0])),
    category: category?.id ?? null,
  };
}
