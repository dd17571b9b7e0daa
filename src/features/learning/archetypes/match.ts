import type { Cast } from '../../../domain/cast.js';
import { add, mean, rounded } from '../math.js';
import { activeArchetype, cuesOf } from '../records.js';
import type { Archetype } from '../schemas.js';
import { HABITS, habitFeature, ownWords, type Writing, wordsIn } from './writing.js';

const FEATURES_KEPT = 250;
/** A habit describes a cluster when its share there exceeds its share elsewhere by this much. */
const SIGN_EXCESS = 0.25;
/** Added to the number of other people, so that a handful of them is not taken for everyone. */
const SMOOTHING = 5;

/** How often each feature occurs in all of a space's writing. */
export interface Background {
  counts: Map<number, number>;
  total: number;
}

/** The share of a cluster's members who have a feature, less the share of everyone else. */
function excess(feature: number, occurrences: number, members: number, { counts, total }: Background): number {
  return occurrences / members - ((counts.get(feature) ?? 0) - occurrences) / (total - members + SMOOTHING);
}

/** The features that set these writings apart, weighted so that another writing of the same style scores about 1. */
export function profileOf(members: readonly Writing[], background: Background): Archetype['profile'] {
  const weightOf = (feature: number, occurrences: number): number =>
    excess(feature, occurrences, members.length, background) *
    inverseFrequency(background.counts.get(feature) ?? 0, background.total);
  // A word that only one conversation holds is no habit, and might single someone out.
  const kept = [...countFeatures(members)]
    .map(([feature, occurrences]) => ({ feature, occurrences, weight: weightOf(feature, occurrences) }))
    .filter(({ occurrences, weight }) => occurrences > 1 && weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FEATURES_KEPT);
  // Leave-one-out: otherwise a small cluster's members would score higher than any newcomer can.
  const unbiased = new Map(
    kept.map(({ feature, occurrences, weight }) => [feature, (weight * (occurrences - 1)) / occurrences]),
  );
  const typical = mean(members.map((writing) => fitOf(unbiased, writing))) || 1;
  return {
    features: kept.map(({ feature }) => feature),
    weights: kept.map(({ weight }) => rounded(weight / typical)),
  };
}

export function weightsOf({ features, weights }: Archetype['profile']): Map<number, number> {
  return new Map(features.map((feature, index) => [feature, weights[index] ?? 0]));
}

export function fitOf(weights: ReadonlyMap<number, number>, writing: Writing): number {
  let total = 0;
  for (const feature of writing) total += weights.get(feature) ?? 0;
  return total / (writing.length || 1);
}

/** A name and signs from the habits that most set these writings apart. */
export function describeWriting(
  members: readonly Writing[],
  background: Background,
): Pick<Archetype, 'name' | 'signs'> {
  const counts = countFeatures(members);
  const distinctive = HABITS.map((habit) => {
    const feature = habitFeature(habit);
    return { ...habit, excess: excess(feature, counts.get(feature) ?? 0, members.length, background) };
  })
    .filter((habit) => habit.excess >= SIGN_EXCESS)
    .sort((a, b) => b.excess - a.excess)
    .slice(0, 4);
  const [first, second] = distinctive;
  if (!first) return { name: 'Plain Speaker', signs: ['has turns of phrase of their own'] };
  return { name: `${second?.adjective ?? 'Plain'} ${first.noun}`, signs: distinctive.map(({ sign }) => sign) };
}

/** Below this cohesion, a cluster may be no more than people who speak the same language. */
export const LOOSE_COHESION = 0.04;

export function countFeatures(writings: readonly Writing[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const writing of writings) for (const feature of writing) add(counts, feature);
  return counts;
}

/** Inverse document frequency: a feature that everyone has says little about anyone. */
export function inverseFrequency(occurrences: number, total: number): number {
  return Math.log((total + 10) / (occurrences + 1));
}

const CONFIDENT = 0.6;
/** A fit this good counts as a full match. */
const FULL_FIT = 0.7;
/** The number of cues that counts as a full match: at least `fewest`, and `perMessage` for each message. */
const CUES = { fewest: 2, perMessage: 0.8 };

/** Cues found so far, by archetype's key. */
type CueCounts = Record<string, number>;

export interface Matcher {
  /** The key of the archetype whose conversations this writing is like, if one clearly is. */
  byWriting(writing: Writing): string | null;
  /** The same, falling back on cues, which need no past conversations. Cues also win over a loose cluster. */
  match(writing: Writing, counts: CueCounts, messages: number): string | null;
  withCuesOf(counts: CueCounts, message: string): CueCounts;
}

export function createMatcher(archetypes: readonly Archetype[], cast: Cast): Matcher {
  const profiles = archetypes
    .filter(({ state }) => state !== 'lapsed')
    .map(({ key, profile }) => ({ key, weights: weightsOf(profile) }));
  const spaced = (text: string): string => ` ${wordsIn(text).join(' ')} `;
  const cued = archetypes.map((archetype) => ({ key: archetype.key, cues: cuesOf(cast, archetype).map(spaced) }));
  const loose = new Set(archetypes.filter(({ evidence }) => evidence.cohesion < LOOSE_COHESION).map(({ key }) => key));
  const activeKeyOf = new Map(archetypes.map(({ key }) => [key, activeArchetype(archetypes, key)?.key ?? null]));

  /** A strength of 1 is a full match. Confidence falls as the runner-up draws level. */
  function clearWinner(strengths: { key: string; strength: number }[]): string | null {
    const [first, ...others] = strengths.sort((a, b) => b.strength - a.strength);
    if (!first?.strength) return null;
    const key = activeKeyOf.get(first.key) ?? null;
    const rival = others.find((other) => activeKeyOf.get(other.key) !== key)?.strength ?? 0;
    const confidence = Math.min(1, first.strength) / (1 + (rival / first.strength) ** 3);
    return confidence >= CONFIDENT ? key : null;
  }

  const byWriting = (writing: Writing): string | null =>
    clearWinner(profiles.map(({ key, weights }) => ({ key, strength: fitOf(weights, writing) / FULL_FIT })));

  return {
    byWriting,
    match(writing, counts, messages) {
      const written = byWriting(writing);
      if (written && !loose.has(written)) return written;
      const enough = Math.max(CUES.fewest, CUES.perMessage * messages);
      return clearWinner(Object.entries(counts).map(([key, count]) => ({ key, strength: count / enough }))) ?? written;
    },
    withCuesOf(counts, message) {
      const text = spaced(ownWords(message));
      const found = cued.map(({ key, cues }): [string, number] => [
        key,
        (counts[key] ?? 0) + cues.filter((cue) => text.includes(cue)).length,
      ]);
      return Object.fromEntries(found.filter(([, count]) => count > 0));
    },
  };
}
