import type { Cast } from '../domain/cast.js';
import { oncePer } from '../util/memo.js';

const MOST_KEPT = 100;
/** The same personas give the same object, so that what routing has worked out about them is kept. */
const subsetsOf = oncePer((_: Cast) => new Map<string, Cast>());

/** The cast with only those whom a channel has chosen. If all of them have left it, the others are back. */
export function presentIn(cast: Cast, chosen: readonly string[] | null): Cast {
  const personas = cast.personas.filter(({ id }) => chosen?.includes(id));
  if (personas.length === 0 || personas.length === cast.personas.length) return cast;
  const subsets = subsetsOf(cast);
  if (subsets.size >= MOST_KEPT) subsets.clear();
  const key = personas.map(({ id }) => id).join();
  const subset = subsets.get(key) ?? { ...cast, personas };
  subsets.set(key, subset);
  return subset;
}

const withStandIn = new WeakMap<Cast, Cast>();

/**
 * A crisis is always answered. Where nobody present may answer one, a safe persona from one of `others` stands by,
 * muted, which only a crisis overrides.
 */
export function readyForCrisis(cast: Cast, ...others: Cast[]): Cast {
  if (cast.personas.some(({ safe }) => safe)) return cast;
  const standIn = others.flatMap(({ personas }) => personas).find(({ safe }) => safe);
  const ready = withStandIn.get(cast) ?? {
    ...cast,
    personas: [...cast.personas, ...(standIn ? [{ ...standIn, muted: true }] : [])],
  };
  withStandIn.set(cast, ready);
  return ready;
}
