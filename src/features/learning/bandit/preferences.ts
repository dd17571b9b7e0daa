import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Random } from '../../../ports/clock.js';
import { add, best, groupBy, mean, memoize, sum } from '../math.js';
import type { Experience } from '../schemas.js';
import { type Features, type Regression, regress, type Weights } from './regression.js';

// Estimates what each archetype likes. Each experience becomes a reward and a set of features, and a hierarchical
// Bayesian regression fits them.

/**
 * An experience's value in rating points from the mean. One inferred from behaviour has variance beyond a rating's
 * noise.
 */
interface Reward {
  experience: Experience;
  value: number;
  extraVariance: number;
}

/** Behaviour that stands in for a missing rating. Each is weighted by how well it correlates with the ratings given. */
const PROXIES: ((experience: Experience) => number)[] = [
  ({ engagement }) => engagement,
  ({ meanLength }) => Math.log(1 + meanLength),
  ({ messages }) => Math.log(messages),
  ({ result }) => Number(result === 'commitment'),
];
/** The prior: behaviour correlates weakly with ratings, as if this many ratings had shown it. */
const ASSUMED = { correlation: 0.3, ratings: 12, spread: 1 };
const LEAST_CORRELATION = 0.15;

/** Z-scores within each archetype, so that people who always write tersely do not count as unhappy. */
function standardised(
  experiences: readonly Experience[],
  measure: (one: Experience) => number,
): Map<Experience, number> {
  const offsets = [...groupBy(experiences, ({ archetype }) => archetype).values()].flatMap((group) => {
    const centre = mean(group.map(measure));
    return group.map((one): [Experience, number] => [one, measure(one) - centre]);
  });
  const spread = Math.sqrt(mean(offsets.map(([, offset]) => offset ** 2)));
  return new Map(offsets.map(([one, offset]) => [one, spread > 1e-9 ? offset / spread : 0]));
}

function rewardsOf(experiences: readonly Experience[]): Reward[] {
  const rated = experiences.filter(({ rating }) => rating !== null);
  const ratingOf = ({ rating }: Experience): number => rating ?? 0;
  const centre = mean(rated.map(ratingOf));
  const ratings = standardised(rated, ratingOf);
  const agreement = (scores: Map<Experience, number>): number => {
    const observed = sum(rated.map((one) => (scores.get(one) ?? 0) * (ratings.get(one) ?? 0)));
    return Math.max(0, observed + ASSUMED.correlation * ASSUMED.ratings) / (rated.length + ASSUMED.ratings);
  };

  const proxies = PROXIES.map((proxy) => standardised(experiences, proxy)).map((scores) => ({
    scores,
    weight: agreement(scores) ** 2,
  }));
  const behaviour = standardised(experiences, (one) =>
    sum(proxies.map(({ scores, weight }) => weight * (scores.get(one) ?? 0))),
  );
  const correlation = Math.min(0.95, agreement(behaviour));
  // The weaker the correlation, the more the score is scaled up, and the more variance it gets.
  const scale = ASSUMED.spread / Math.max(LEAST_CORRELATION, correlation);

  return experiences.flatMap((one) => {
    if (one.rating !== null) return { experience: one, value: one.rating - centre, extraVariance: 0 };
    if (correlation < LEAST_CORRELATION) return [];
    return {
      experience: one,
      value: scale * (behaviour.get(one) ?? 0),
      extraVariance: scale ** 2 * (1 - correlation ** 2),
    };
  });
}

type AnsweredTurn = Pick<Experience['turns'][number], 'roles' | 'tone' | 'by' | 'misfit'>;

/**
 * The regression's features are called effects, and an effect's name begins with its kind. `level` is an intercept. A
 * role has effects for its share of the turns: overall (`role`), in a category (`subject`), in the opening or later
 * (`phase`), and when a rule chose it (`ruled`). It also has one for each turn that it answers (`first`, `early`,
 * `late`). `misfit` is the share of turns that were taken from the persona whose subject it was.
 */
const EFFECT_KINDS = [
  'level',
  'misfit',
  'ruled',
  'role',
  'subject',
  'phase',
  'first',
  'early',
  'late',
  'tone',
] as const;
type EffectKind = (typeof EFFECT_KINDS)[number];

/** Turns before `early` open a conversation, and those from `late` on are not told apart. */
const PHASES = { early: 3, late: 8 };
/** The values of the other intercept features, where the main one is 1. A smaller value gives a tighter prior. */
const LEVEL = { guided: 0.2, rated: 0.3, category: 0.2 };
/** The effect of overriding the bids at all, which is negative where they already choose well. */
export const GUIDED: Features = new Map([['level guided', LEVEL.guided]]);
export const MISFIT = 'misfit share';

export function kindOf(effect: string): EffectKind {
  return effect.slice(0, effect.indexOf(' ')) as EffectKind;
}

/** The features of a role answering one turn, counted from 0, of a conversation of `length` turns. */
export function effectsOfRole(role: string, category: string, turn: number, length: number): Features {
  const effects = new Map([
    [`role ${role}`, 1 / length],
    [`subject ${category} ${role}`, 1 / length],
    [`phase ${turn < PHASES.early ? 'opening' : 'later'} ${role}`, 1 / length],
  ]);
  const place = turn === 0 ? 'first' : turn < PHASES.early ? 'early' : 'late';
  return turn < PHASES.late ? effects.set(`${place} ${turn} ${role}`, 1) : effects;
}

export function effectsOf(category: string, turns: readonly AnsweredTurn[]): Map<string, number> {
  const effects = new Map<string, number>();
  for (const [turn, { roles, tone, by, misfit }] of turns.entries()) {
    add(effects, `tone ${tone}`, 1 / turns.length);
    if (by === 'playbook') add(effects, 'level guided', LEVEL.guided / turns.length);
    if (misfit && by !== 'rule' && by !== 'person') add(effects, MISFIT, 1 / turns.length);
    for (const role of roles) {
      // A rule reacts to the person's mood, and a favourite is their own, so the role gets no credit for either.
      const own = by === 'rule' || by === 'person' ? [[`ruled ${role}`, 1 / turns.length] as const] : undefined;
      for (const [effect, amount] of own ?? effectsOfRole(role, category, turn, turns.length)) {
        add(effects, effect, amount / roles.length);
      }
    }
  }
  return effects;
}

/** The effects plus the intercepts, since some people and some subjects are rated higher whoever answers. */
export function featuresOf({ category, turns, rated }: Pick<Experience, 'category' | 'turns' | 'rated'>): Features {
  return effectsOf(category, turns)
    .set('level always', 1)
    .set(rated ? 'level rated' : 'level unrated', LEVEL.rated)
    .set(`level in ${category}`, LEVEL.category);
}

/** The prior standard deviation of each kind of effect, in rating points. */
type Priors = Record<EffectKind, number>;

/** A reward, with the features of its conversation. */
export type Sample = Reward & { features: Features };

const BASE_PRIORS: Priors = {
  level: 1.5,
  misfit: 1,
  ruled: 1,
  role: 0.4,
  subject: 0,
  phase: 0,
  first: 0,
  early: 0,
  late: 0,
  tone: 0,
};

/**
 * Hypotheses about what people care about, each with its prior odds and the priors that it implies. Exploring every
 * effect at once would take far more than a few hundred conversations, so trials vary only what the likelier hypotheses
 * say matters.
 */
const HYPOTHESES = [
  // Who answers.
  { odds: 4, priors: { role: 1.4 } },
  // Who answers, and in what tone.
  { odds: 2, priors: { role: 1.1, tone: 0.7 } },
  // Who answers on which subject.
  { odds: 0.5, priors: { subject: 1.2 } },
  // Who opens, and who follows.
  { odds: 2, priors: { role: 0.7, phase: 1.3 } },
  // Who answers first.
  { odds: 1, priors: { first: 1.3 } },
  // The order of the first answers.
  { odds: 1, priors: { first: 0.6, early: 0.6 } },
  // The order of all the answers.
  { odds: 0.5, priors: { first: 0.3, early: 0.3, late: 0.3 } },
].map(({ odds, priors }) => ({ odds, priors: { ...BASE_PRIORS, ...priors } }));

/**
 * Candidate standard deviations of a rating's noise. The first is used unless another's log likelihood wins by
 * `margin`.
 */
const NOISE = { choices: [0.65, 0.35, 1.1], margin: 1.5 } as const;
/** When archetypes are pooled, the prior odds count as this many archetypes. */
const PRIOR_WEIGHT = 3;
/** Hypotheses are compared on this many samples of each archetype, preferring rated and recent ones. */
const SAMPLES_WEIGHED = 100;

/** A regression on one archetype's samples alone. */
function fitArchetype(samples: readonly Sample[], priors: Priors, noise: number): Regression {
  const observations = samples.map(({ features, value, extraVariance }) => ({
    features,
    value,
    variance: noise ** 2 + extraVariance,
  }));
  return regress(observations, (effect) => priors[kindOf(effect)]);
}

function normalised(odds: readonly number[]): number[] {
  const total = sum(odds);
  return odds.map((one) => one / total);
}

/** The hypotheses' priors, averaged by their probabilities. */
function blend(probabilities: readonly number[]): Priors {
  const priorSd = (kind: EffectKind): number =>
    Math.sqrt(sum(HYPOTHESES.map(({ priors }, index) => (probabilities[index] ?? 0) * priors[kind] ** 2)));
  return Object.fromEntries(EFFECT_KINDS.map((kind) => [kind, priorSd(kind)])) as Priors;
}

const PRIOR_PROBABILITIES = normalised(HYPOTHESES.map(({ odds }) => odds));

function logLikelihood(samples: readonly Sample[], priors: Priors, noise: number): number {
  return sum(fitArchetype(samples, priors, noise).logLikelihoods);
}

function estimateNoise(groups: readonly Sample[][]): number {
  const [usual] = NOISE.choices;
  const priors = blend(PRIOR_PROBABILITIES);
  const support = (noise: number): number =>
    sum(groups.map((samples) => logLikelihood(samples, priors, noise))) + NOISE.margin * Number(noise === usual);
  return best(NOISE.choices, support) ?? usual;
}

/** The likelihood of the samples under each hypothesis, relative to the best. */
function relativeLikelihoods(samples: readonly Sample[], noise: number): number[] {
  const likelihoods = HYPOTHESES.map(({ priors }) => logLikelihood(samples, priors, noise));
  return likelihoods.map((likelihood) => Math.exp(likelihood - Math.max(...likelihoods)));
}

/** Each archetype's probability of each hypothesis. Its prior is pooled from all archetypes, in two rounds. */
function posteriorProbabilities(evidence: readonly number[][]): number[][] {
  const given = (odds: readonly number[]): number[][] =>
    evidence.map((own) => normalised(own.map((likelihood, hypothesis) => likelihood * (odds[hypothesis] ?? 0))));
  const pooled = (probabilities: readonly number[][]): number[] =>
    PRIOR_PROBABILITIES.map(
      (first, hypothesis) => PRIOR_WEIGHT * first + sum(probabilities.map((own) => own[hypothesis] ?? 0)),
    );
  const once = given(pooled(given(PRIOR_PROBABILITIES)));
  return given(pooled(once));
}

interface Hyperparameters {
  noise: number;
  /** The priors for the part of each effect that all archetypes share. */
  shared: Priors;
  byArchetype: Map<string | null, Priors>;
}

/** Finds the priors that suit each archetype. One with few conversations gets nearly the same as the others. */
function fitHyperparameters(groups: ReadonlyMap<string | null, readonly Sample[]>): Hyperparameters {
  const informative = [...groups.values()].map((samples) =>
    samples.toSorted((a, b) => b.extraVariance - a.extraVariance).slice(-SAMPLES_WEIGHED),
  );
  const noise = estimateNoise(informative);
  const probabilities = posteriorProbabilities(informative.map((samples) => relativeLikelihoods(samples, noise)));
  const shared = blend(
    PRIOR_PROBABILITIES.map((_, hypothesis) => mean(probabilities.map((own) => own[hypothesis] ?? 0))),
  );
  const byArchetype = new Map([...groups.keys()].map((key, index) => [key, blend(probabilities[index] ?? [])]));
  return { noise, shared, byArchetype };
}

/** Each effect has a part for everyone and a part for the archetype, so each playbook gains from every conversation. */
const SHARED_PART = 0.5;
/** How much the subject matters is mostly a trait of the space, and may be large. */
const MISFIT_PARTS = { shared: 1.5, own: 0.3 };
/** The gain in log likelihood that is taken as a change of preferences. */
const CHANGE_POINT_GAIN = 6;
const FEWEST_SINCE_CHANGE = 5;

/** What each effect adds to the ratings of an archetype, or of people at large. */
type WeightsByArchetype = (archetype: string | null) => Weights;

export interface Preferences {
  expected: WeightsByArchetype;
  /** How uncertain a sum of effects still is for an archetype, as a standard deviation. */
  spread(archetype: string | null, effects: Features): number;
  /** A sample from the posterior. */
  draw(random: Random): WeightsByArchetype;
  /** The experiences since each archetype's preferences last changed, oldest first. */
  current: Experience[];
}

function samplesByArchetype(experiences: readonly Experience[]): Map<string | null, Sample[]> {
  const samples = rewardsOf(experiences).map((reward) => ({ ...reward, features: featuresOf(reward.experience) }));
  return groupBy(samples, ({ experience }) => experience.archetype);
}

/** Change-point detection: the samples before a split at which two fits explain the data far better than one. */
function outdated(samples: Sample[], priors: Priors, noise: number): Sample[] {
  const forwards = fitArchetype(samples, priors, noise).logLikelihoods;
  const backwards = fitArchetype(samples.toReversed(), priors, noise).logLikelihoods;
  let gain = 0;
  const splits = backwards.map((backward, index) => {
    const start = samples.length - 1 - index;
    gain += backward - (forwards[start] ?? 0);
    return { start, gain };
  });
  const split = best(splits.slice(FEWEST_SINCE_CHANGE - 1), (one) => one.gain);
  return split && split.gain > CHANGE_POINT_GAIN ? samples.slice(0, split.start) : [];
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

function fitAll(samples: readonly Sample[], { noise, shared, byArchetype }: Hyperparameters): Regression {
  const observations = samples.map(({ experience, features, value, extraVariance }) => ({
    features: withOwnParts(features, experience.archetype),
    value,
    variance: noise ** 2 + extraVariance,
  }));
  return regress(
    observations,
    memoize((part) => {
      const [, archetype] = part.split('\n');
      if (kindOf(part) === 'misfit') return archetype ? MISFIT_PARTS.own : MISFIT_PARTS.shared;
      return archetype ? (byArchetype.get(archetype) ?? shared)[kindOf(part)] : SHARED_PART * shared[kindOf(part)];
    }),
  );
}

function weightsByArchetype(parts: Weights): WeightsByArchetype {
  return memoize((archetype: string | null) =>
    archetype === null ? parts : memoize((effect: string) => parts(effect) + parts(ownPart(effect, archetype))),
  );
}

/** Estimates from experiences, oldest first, what each role, order and tone adds to each archetype's ratings. */
export async function fitPreferences(experiences: readonly Experience[]): Promise<Preferences> {
  let groups = samplesByArchetype(experiences);
  let hyperparameters = fitHyperparameters(groups);
  let current = [...experiences];
  for (const [archetype, theirs] of groups) {
    await letOthersRun();
    const last = outdated(
      theirs,
      hyperparameters.byArchetype.get(archetype) ?? hyperparameters.shared,
      hyperparameters.noise,
    ).at(-1);
    const until = last ? current.indexOf(last.experience) : -1;
    current = current.filter((one, index) => one.archetype !== archetype || index > until);
  }
  if (current.length < experiences.length) {
    groups = samplesByArchetype(current);
    hyperparameters = fitHyperparameters(groups);
  }
  await letOthersRun();
  const regression = fitAll([...groups.values()].flat(), hyperparameters);
  return {
    expected: weightsByArchetype(regression.mean()),
    spread: (archetype, effects) => regression.spread(withOwnParts(effects, archetype)),
    draw: (random) => weightsByArchetype(regression.draw(random)),
    current,
  };
}
