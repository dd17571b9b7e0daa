import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Random } from '../../../ports/clock.js';
import { best, groupBy } from '../numbers.js';
import { fitAlone, type Minded, type Seen, type Spreads, weighAccounts } from './accounts.js';
import { featuresOf, kindOf } from './effects.js';
import { type Features, type Regression, regress, remembering, type Weights } from './regression.js';
import { type Case, rewardsOf } from './rewards.js';

/** Each effect has a part for everyone and a part for the archetype, so each playbook gains from every conversation. */
const SHARED_PART = 0.5;
/** In log likelihood: what it takes to believe that preferences have changed. */
const CONVINCING = 6;
const FEWEST_SINCE_CHANGE = 5;

/** What each effect adds to the ratings of an archetype, or of people at large. */
type Tastes = (archetype: string | null) => Weights;

export interface Beliefs {
  likeliest: Tastes;
  /** Tastes as they might be, given what has been seen. */
  draw(random: Random): Tastes;
  /** The cases that still hold: for each archetype, those since its preferences last changed. Oldest first. */
  current: Case[];
}

function see(cases: readonly Case[]): Map<string | null, Seen[]> {
  const seen = rewardsOf(cases).map((reward) => ({ ...reward, features: featuresOf(reward.of) }));
  return groupBy(seen, ({ of }) => of.archetype);
}

/** The rewards from before a change of preferences: a point where two stories explain them far better than one. */
function outdated(seen: Seen[], spreads: Spreads, noise: number): Seen[] {
  const forwards = fitAlone(seen, spreads, noise).surprises;
  const backwards = fitAlone(seen.toReversed(), spreads, noise).surprises;
  let gain = 0;
  const splits = backwards.map((surprise, index) => {
    const start = seen.length - 1 - index;
    gain += surprise - (forwards[start] ?? 0);
    return { start, gain };
  });
  const split = best(splits.slice(FEWEST_SINCE_CHANGE - 1), (one) => one.gain);
  return split && split.gain > CONVINCING ? seen.slice(0, split.start) : [];
}

function ownPart(effect: string, archetype: string): string {
  return `${effect}\n${archetype}`;
}

function withOwnParts(features: Features, archetype: string | null): Features {
  if (archetype === null) return features;
  const both = new Map(features);
  for (const [effect, amount] of features) both.set(ownPart(effect, archetype), amount);
  return both;
}

function fitTogether(seen: readonly Seen[], { noise, shared, byArchetype }: Minded): Regression {
  const observations = seen.map(({ of, features, value, doubt }) => ({
    features: withOwnParts(features, of.archetype),
    value,
    variance: noise ** 2 + doubt,
  }));
  return regress(
    observations,
    remembering((part) => {
      const [, archetype] = part.split('\n');
      return archetype ? (byArchetype.get(archetype) ?? shared)[kindOf(part)] : SHARED_PART * shared[kindOf(part)];
    }),
  );
}

function tastesBy(parts: Weights): Tastes {
  return remembering((archetype: string | null) =>
    archetype === null ? parts : remembering((effect: string) => parts(effect) + parts(ownPart(effect, archetype))),
  );
}

/** What the cases, oldest first, say about whom each archetype wants to hear. */
export async function believe(cases: readonly Case[]): Promise<Beliefs> {
  let groups = see(cases);
  let minded = weighAccounts(groups);
  let current = [...cases];
  for (const [archetype, theirs] of groups) {
    await letOthersRun();
    const last = outdated(theirs, minded.byArchetype.get(archetype) ?? minded.shared, minded.noise).at(-1);
    const until = last ? current.indexOf(last.of) : -1;
    current = current.filter((one, index) => one.archetype !== archetype || index > until);
  }
  if (current.length < cases.length) {
    groups = see(current);
    minded = weighAccounts(groups);
  }
  await letOthersRun();
  const regression = fitTogether([...groups.values()].flat(), minded);
  return { likeliest: tastesBy(regression.mean()), draw: (random) => tastesBy(regression.draw(random)), current };
}
