// Whether some conversations went better than others, beyond chance.

import { best, groupBy, mean, sum } from './math.js';
import type { Experience } from './schemas.js';

const FEWEST_COMPARED = 3;
/** A floor on the variance, so that a few identical outcomes do not look like certainty. */
const LEAST_VARIANCE = 0.01;

/** The experiences of whoever has the most. */
export function ofMostFrequentPerson(experiences: readonly Experience[]): Experience[] {
  return best(groupBy(experiences, ({ person }) => person).values(), ({ length }) => length) ?? [];
}

/**
 * The odds that `these` are higher than `those`, against their being alike: the Bayes factor of a t-test. Unlike a
 * p-value, it may be looked at after every conversation: by chance it ever reaches N at most one time in N.
 */
export function oddsOfBetter(these: readonly number[], those: readonly number[]): number {
  const [ours, theirs] = [mean(these), mean(those)];
  if (Math.min(these.length, those.length) < FEWEST_COMPARED || ours <= theirs) return 0;
  const degreesOfFreedom = these.length + those.length - 2;
  const squares = sum(these.map((value) => (value - ours) ** 2)) + sum(those.map((value) => (value - theirs) ** 2));
  const size = 1 / (1 / these.length + 1 / those.length);
  const effect = (size * (ours - theirs) ** 2) / Math.max(squares, LEAST_VARIANCE * degreesOfFreedom);
  // Doubled, because only a difference in one direction is asked about.
  return (2 * ((1 + effect) / (1 + effect / (1 + size))) ** ((degreesOfFreedom + 1) / 2)) / Math.sqrt(1 + size);
}

/** Compares rated experiences by rating and unrated ones by engagement, and averages the two odds. */
function oddsBetween(these: readonly Experience[], those: readonly Experience[]): number {
  const outcomes = (experiences: readonly Experience[], rated: boolean): number[] =>
    experiences.filter((one) => one.rated === rated).map(({ rating, engagement }) => rating ?? engagement);
  return mean([true, false].map((rated) => oddsOfBetter(outcomes(these, rated), outcomes(those, rated))));
}

/**
 * One person with half of the evidence can still fake a difference, so it must also hold without the most frequent
 * person.
 */
export function robustOdds(these: readonly Experience[], those: readonly Experience[], severalPeople: boolean): number {
  const mostFrequent = severalPeople ? ofMostFrequentPerson([...these, ...those])[0]?.person : undefined;
  const others = (experiences: readonly Experience[]): Experience[] =>
    experiences.filter(({ person }) => person !== mostFrequent);
  return Math.min(oddsBetween(these, those), oddsBetween(others(these), others(those)));
}
