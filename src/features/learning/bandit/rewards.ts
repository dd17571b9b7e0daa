import { groupBy, mean, sum } from '../numbers.js';
import type { Experience } from '../schemas.js';

/** An experience, and the archetype that it belongs to with hindsight. */
export interface Case extends Omit<Experience, 'archetype'> {
  archetype: string | null;
}

/** What a conversation was worth, in points of a rating from the mean, and how unsure that is beyond a rating's noise. */
export interface Reward {
  of: Case;
  value: number;
  doubt: number;
}

/** How people show what they think without rating. Which of these tell is learned from those who do rate. */
const SIGNS: ((experience: Case) => number)[] = [
  ({ engagement }) => engagement,
  ({ meanLength }) => Math.log(1 + meanLength),
  ({ messages }) => Math.log(messages),
  ({ result }) => Number(result === 'commitment'),
];
/** Until ratings say otherwise, behaviour is taken to follow them loosely. */
const ASSUMED = { correlation: 0.3, ratings: 12, spread: 1 };
const USELESS = 0.15;

/** Against the others of the same archetype, in standard deviations: a terse kind of person is not an unhappy one. */
function standardised(cases: readonly Case[], measure: (one: Case) => number): Map<Case, number> {
  const offsets = [...groupBy(cases, ({ archetype }) => archetype).values()].flatMap((group) => {
    const centre = mean(group.map(measure));
    return group.map((one): [Case, number] => [one, measure(one) - centre]);
  });
  const spread = Math.sqrt(mean(offsets.map(([, offset]) => offset ** 2)));
  return new Map(offsets.map(([one, offset]) => [one, spread > 1e-9 ? offset / spread : 0]));
}

export function rewardsOf(cases: readonly Case[]): Reward[] {
  const rated = cases.filter(({ rating }) => rating !== null);
  const ratingOf = ({ rating }: Case): number => rating ?? 0;
  const centre = mean(rated.map(ratingOf));
  const ratings = standardised(rated, ratingOf);
  const agreement = (scores: Map<Case, number>): number => {
    const seen = sum(rated.map((one) => (scores.get(one) ?? 0) * (ratings.get(one) ?? 0)));
    return Math.max(0, seen + ASSUMED.correlation * ASSUMED.ratings) / (rated.length + ASSUMED.ratings);
  };

  const signs = SIGNS.map((sign) => standardised(cases, sign)).map((scores) => ({
    scores,
    weight: agreement(scores) ** 2,
  }));
  const behaviour = standardised(cases, (one) =>
    sum(signs.map(({ scores, weight }) => weight * (scores.get(one) ?? 0))),
  );
  const correlation = Math.min(0.95, agreement(behaviour));
  // The less behaviour says about ratings, the more of a rating it takes to move it, and the less each case counts.
  const scale = ASSUMED.spread / Math.max(USELESS, correlation);

  return cases.flatMap((one) => {
    if (one.rating !== null) return { of: one, value: one.rating - centre, doubt: 0 };
    if (correlation < USELESS) return [];
    return { of: one, value: scale * (behaviour.get(one) ?? 0), doubt: scale ** 2 * (1 - correlation ** 2) };
  });
}
