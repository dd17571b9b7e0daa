import { setImmediate as letOthersRun } from 'node:timers/promises';
import { best, groupBy, sum } from '../numbers.js';
import { featuresOf, type Scales, spreadsOf } from './effects.js';
import { type Features, type Regression, regress } from './regression.js';
import { type Case, type Reward, rewardsOf } from './rewards.js';

/** The first of each is assumed until another explains the ratings better, so that nothing is ruled out untried. */
const CHOICES: [keyof Scales, number[]][] = [
  ['noise', [0.7, 0.35, 1.2]],
  ['order', [0.9, 0.25, 1.8]],
  ['tone', [0.7, 0.3]],
];
const FIRST_SCALES: Scales = { noise: 0.7, order: 0.9, role: 1.2, tone: 0.7 };
/** In log likelihood: what it takes to give up a first choice, and to believe that preferences have changed. */
const CONVINCING = { scale: 1.5, change: 6 };
const TUNED_ON = 150;
const FEWEST_SINCE_CHANGE = 5;

export interface Beliefs {
  regression: Regression;
  /** The cases that still hold: for each archetype, those since its preferences last changed. Oldest first. */
  current: Case[];
}

type Seen = Reward & { features: Features };

function fit(seen: readonly Seen[], scales: Scales): Regression {
  const observations = seen.map(({ features, value, doubt }) => ({
    features,
    value,
    variance: scales.noise ** 2 + doubt,
  }));
  return regress(observations, spreadsOf(scales));
}

function see(cases: readonly Case[]): Seen[] {
  return rewardsOf(cases).map((reward) => ({ ...reward, features: featuresOf(reward.of) }));
}

/** Finds what matters in this space: the order, the tone, both or neither. Who speaks is never ruled out. */
function tune(rewards: readonly Seen[]): Scales {
  const telling = rewards.toSorted((a, b) => b.doubt - a.doubt).slice(-TUNED_ON);
  const likelihoodOf = (scales: Scales): number => sum(fit(telling, scales).surprises);
  let kept = { scales: FIRST_SCALES, likelihood: likelihoodOf(FIRST_SCALES) };
  for (const [name, [, ...others]] of CHOICES) {
    const tried = others.map((value) => ({ ...kept.scales, [name]: value }));
    const rival = best(
      tried.map((scales) => ({ scales, likelihood: likelihoodOf(scales) })),
      ({ likelihood }) => likelihood,
    );
    if (rival && rival.likelihood > kept.likelihood + CONVINCING.scale) kept = rival;
  }
  return kept.scales;
}

/** The rewards from before a change of preferences: a point where two stories explain them far better than one. */
function outdated(rewards: Seen[], scales: Scales): Seen[] {
  const forwards = fit(rewards, scales).surprises;
  const backwards = fit(rewards.toReversed(), scales).surprises;
  let gain = 0;
  const splits = backwards.map((surprise, index) => {
    const start = rewards.length - 1 - index;
    gain += surprise - (forwards[start] ?? 0);
    return { start, gain };
  });
  const split = best(splits.slice(FEWEST_SINCE_CHANGE - 1), (one) => one.gain);
  return split && split.gain > CONVINCING.change ? rewards.slice(0, split.start) : [];
}

/** What the cases, oldest first, say about whom each archetype wants to hear. */
export async function believe(cases: readonly Case[]): Promise<Beliefs> {
  let rewards = see(cases);
  let scales = tune(rewards);
  let current = [...cases];
  for (const [archetype, theirs] of groupBy(rewards, ({ of }) => of.archetype)) {
    await letOthersRun();
    const last = outdated(theirs, scales).at(-1);
    const until = last ? current.indexOf(last.of) : -1;
    current = current.filter((one, index) => one.archetype !== archetype || index > until);
  }
  if (current.length < cases.length) {
    rewards = see(current);
    scales = tune(rewards);
  }
  await letOthersRun();
  return { regression: fit(rewards, scales), current };
}
