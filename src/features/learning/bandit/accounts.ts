import { best, mean, sum } from '../numbers.js';
import { KINDS, type Kind, kindOf } from './effects.js';
import { type Features, type Regression, regress } from './regression.js';
import type { Reward } from './rewards.js';

/** How much each kind of effect is expected to matter either way, in points of a rating. */
export type Spreads = Record<Kind, number>;

/** A reward, and what was done to earn it. */
export type Seen = Reward & { features: Features };

const ALWAYS: Spreads = { level: 1.5, ruled: 1, role: 0.4, subject: 0, phase: 0, first: 0, early: 0, late: 0, tone: 0 };

/**
 * Rival accounts of what people mind, and the odds on each at first. Exploring every effect at once would outlast a few
 * hundred conversations, so trials vary only what the likelier accounts say matters.
 */
const ACCOUNTS = [
  { minds: 'who answers', odds: 4, spreads: { role: 1.4 } },
  { minds: 'who, and in what tone', odds: 2, spreads: { role: 1.1, tone: 0.7 } },
  { minds: 'who, on which subject', odds: 0.5, spreads: { subject: 1.2 } },
  { minds: 'who opens, and who follows', odds: 2, spreads: { role: 0.7, phase: 1.3 } },
  { minds: 'who answers first', odds: 1, spreads: { first: 1.3 } },
  { minds: 'the order of the first answers', odds: 1, spreads: { first: 0.6, early: 0.6 } },
  { minds: 'the order of them all', odds: 0.5, spreads: { first: 0.3, early: 0.3, late: 0.3 } },
].map(({ odds, spreads }) => ({ odds, spreads: { ...ALWAYS, ...spreads } }));

/** How far a rating strays by chance. The first holds until another explains the ratings better by `convincing`. */
const NOISE = { choices: [0.65, 0.35, 1.1], convincing: 1.5 } as const;
/** The first odds count for this many archetypes, beside those that the space has. */
const FIRST_ODDS_WEIGHT = 3;
/** Of an archetype's rewards, the latest and rated first. */
const WEIGHED_ON = 100;

/** What one archetype's rewards alone say. */
export function fitAlone(seen: readonly Seen[], spreads: Spreads, noise: number): Regression {
  const observations = seen.map(({ features, value, doubt }) => ({ features, value, variance: noise ** 2 + doubt }));
  return regress(observations, (effect) => spreads[kindOf(effect)]);
}

function normalised(odds: readonly number[]): number[] {
  const total = sum(odds);
  return odds.map((one) => one / total);
}

function blend(chances: readonly number[]): Spreads {
  const spreadOf = (kind: Kind): number =>
    Math.sqrt(sum(ACCOUNTS.map(({ spreads }, index) => (chances[index] ?? 0) * spreads[kind] ** 2)));
  return Object.fromEntries(KINDS.map((kind) => [kind, spreadOf(kind)])) as Spreads;
}

const FIRST_CHANCES = normalised(ACCOUNTS.map(({ odds }) => odds));

function likelihoodOf(seen: readonly Seen[], spreads: Spreads, noise: number): number {
  return sum(fitAlone(seen, spreads, noise).surprises);
}

function noiseIn(groups: readonly Seen[][]): number {
  const [usual] = NOISE.choices;
  const spreads = blend(FIRST_CHANCES);
  const support = (noise: number): number =>
    sum(groups.map((seen) => likelihoodOf(seen, spreads, noise))) + NOISE.convincing * Number(noise === usual);
  return best(NOISE.choices, support) ?? usual;
}

/** How likely these rewards are by each account, against the best. */
function evidenceIn(seen: readonly Seen[], noise: number): number[] {
  const likelihoods = ACCOUNTS.map(({ spreads }) => likelihoodOf(seen, spreads, noise));
  return likelihoods.map((likelihood) => Math.exp(likelihood - Math.max(...likelihoods)));
}

/** Each archetype's chance of each account. What the others mind moves the odds that it starts from. */
function chancesFrom(evidence: readonly number[][]): number[][] {
  const given = (odds: readonly number[]): number[][] =>
    evidence.map((own) => normalised(own.map((likelihood, account) => likelihood * (odds[account] ?? 0))));
  const pooled = (chances: readonly number[][]): number[] =>
    FIRST_CHANCES.map((first, account) => FIRST_ODDS_WEIGHT * first + sum(chances.map((own) => own[account] ?? 0)));
  const once = given(pooled(given(FIRST_CHANCES)));
  return given(pooled(once));
}

export interface Minded {
  noise: number;
  /** For the part of each effect that is everyone's. */
  shared: Spreads;
  byArchetype: Map<string | null, Spreads>;
}

/** Finds what each archetype minds. One that has had few conversations is taken to be like the others. */
export function weighAccounts(groups: ReadonlyMap<string | null, readonly Seen[]>): Minded {
  const telling = [...groups.values()].map((seen) => seen.toSorted((a, b) => b.doubt - a.doubt).slice(-WEIGHED_ON));
  const noise = noiseIn(telling);
  const chances = chancesFrom(telling.map((seen) => evidenceIn(seen, noise)));
  const shared = blend(FIRST_CHANCES.map((_, account) => mean(chances.map((own) => own[account] ?? 0))));
  const byArchetype = new Map([...groups.keys()].map((key, index) => [key, blend(chances[index] ?? [])]));
  return { noise, shared, byArchetype };
}
