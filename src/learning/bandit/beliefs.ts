import { setImmediate as letOthersRun } from 'node:timers/promises';
import { best, groupBy, sum } from '../numbers.js';
import { featuresOf, type Scales } from './effects.js';
import { type Observation, type Regression, regress } from './regression.js';
import { type Case, type Reward, rewardsOf } from './rewards.js';

/** The first of each is assumed until another explains the ratings better, so that nothing is ruled out untried. */
const CHOICES: [keyof Scales, number[]][] = [
  ['noise', [0.7, 0.35, 1.2]],
  ['order', [1.5, 0.3]],
  ['role', [1.3, 0.3]],
  ['tone', [0.7, 0.15]],
];
const FIRST_SCALES: Scales = { noise: 0.7, order: 1.5, role: 1.3, tone: 0.7 };
/** In log likelihood: what it takes to give up a first choice, and to believe that preferences have changed. */
const CONVINCING = { scale: 1.5, change: 6 };
const TUNED_ON = 150;
const FEWEST_SINCE_CHANGE = 5;

export interface Beliefs {
  regression: Regression;
  scales: Scales;
  /** The cases that still hold: for each archetype, those since its preferences last changed. Oldest first. */
  current: Case[];
}

function observe(rewards: readonly Reward[], scales: Scales): Observation[] {
  return rewards.map(({ of, value, doubt }) => ({
    features: featuresOf(of, of, scales),
    value,
    variance: scales.noise ** 2 + doubt,
  }));
}

/** Finds what matters in this space: who speaks, in what order, in what tone, or none of it. */
function tune(rewards: readonly Reward[]): Scales {
  const telling = rewards.toSorted((a, b) => b.doubt - a.doubt).slice(-TUNED_ON);
  const likelihoodOf = (scales: Scales): number => sum(regress(observe(telling, scales)).surprises);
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
function outdated(rewards: Reward[], scales: Scales): Reward[] {
  const observations = observe(rewards, scales);
  const forwards = regress(observations).surprises;
  const backwards = regress(observations.toReversed()).surprises;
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
  let rewards = rewardsOf(cases);
  let scales = tune(rewards);
  let current = [...cases];
  for (const [archetype, theirs] of groupBy(rewards, ({ of }) => of.archetype)) {
    await letOthersRun();
    const last = outdated(theirs, scales).at(-1);
    const until = last ? current.indexOf(last.of) : -1;
    current = current.filter((one, index) => one.archetype !== archetype || index > until);
  }
  if (current.length < cases.length) {
    rewards = rewardsOf(current);
    scales = tune(rewards);
  }
  await letOthersRun();
  return { regression: regress(observe(rewards, scales)), scales, current };
}
