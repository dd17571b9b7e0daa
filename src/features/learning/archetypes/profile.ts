import { mean, rounded } from '../numbers.js';
import type { Archetype } from '../schemas.js';
import { countFeatures, rarity } from './cluster.js';
import { HABITS } from './habits.js';
import { habitFeature, type Writing } from './writing.js';

const FEATURES_KEPT = 250;
/** A habit is a sign when this many more of the kind have it than of everyone else. */
const TELLING = 0.25;
/** A handful of other people does not yet show what everyone else writes. */
const UNSEEN = 5;

/** How often each feature occurs in all of a space's writing. */
export interface Background {
  counts: Map<number, number>;
  total: number;
}

/** The share of a kind's members who have a feature, less the share of everyone else. */
function excess(feature: number, holders: number, members: number, { counts, total }: Background): number {
  return holders / members - ((counts.get(feature) ?? 0) - holders) / (total - members + UNSEEN);
}

/** What sets these writings apart, scaled so that one more of the same kind fits it by about 1. */
export function profileOf(members: readonly Writing[], background: Background): Archetype['profile'] {
  const weightOf = (feature: number, holders: number): number =>
    excess(feature, holders, members.length, background) *
    rarity(background.counts.get(feature) ?? 0, background.total);
  // A word that only one conversation holds is no habit, and might single someone out.
  const kept = [...countFeatures(members)]
    .map(([feature, holders]) => ({ feature, holders, weight: weightOf(feature, holders) }))
    .filter(({ holders, weight }) => holders > 1 && weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FEATURES_KEPT);
  // Each member is measured without itself, or a small kind would seem to fit better than any newcomer can.
  const unbiased = new Map(kept.map(({ feature, holders, weight }) => [feature, (weight * (holders - 1)) / holders]));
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
export function describe(members: readonly Writing[], background: Background): Pick<Archetype, 'name' | 'signs'> {
  const counts = countFeatures(members);
  const telling = HABITS.map((habit) => {
    const feature = habitFeature(habit);
    return { ...habit, excess: excess(feature, counts.get(feature) ?? 0, members.length, background) };
  })
    .filter((habit) => habit.excess >= TELLING)
    .sort((a, b) => b.excess - a.excess)
    .slice(0, 4);
  const [first, second] = telling;
  if (!first) return { name: 'Plain Speaker', signs: ['has turns of phrase of their own'] };
  return { name: `${second?.adjective ?? 'Plain'} ${first.noun}`, signs: telling.map(({ sign }) => sign) };
}
