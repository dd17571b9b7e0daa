import { DAY } from '../../domain/time.js';
import type { Case } from './bandit/rewards.js';
import { mostFrequent, withoutMajority } from './fairness.js';
import { mean, rounded, sum } from './numbers.js';
import type { Playbook, PlaybookRecord } from './schemas.js';

const NEEDS = {
  validated: { uses: 10, success: 0.7 },
  proven: { uses: 20, success: 0.8 },
  recent: { uses: 3, within: 30 * DAY },
  byDefault: 0.75,
};
/** A success rate is over this many of the latest uses, so that it falls when a playbook stops working. */
const RATED_OVER = 30;
const COMPARED_OVER = 60;
/** Odds against chance: to be promoted, for each comparison that a space makes; to stay so; and to be demoted. */
const ODDS = { promotion: 30, staying: 3, demotion: 20 };
const FEWEST_COMPARED = 3;
/** Outcomes that happen to be all alike are not taken for certain. */
const LEAST_VARIANCE = 0.01;

/** What a space has seen lately, oldest first. */
export interface Evidence {
  cases: readonly Case[];
  /** More than one person takes part. */
  several: boolean;
  /** How many archetypes' playbooks are being tested. */
  comparisons: number;
  now: number;
}

/**
 * The odds that `these` are higher than `those`, against their being alike: the Bayes factor of a t-test. Unlike a
 * p-value, it may be looked at after every conversation: by chance it ever reaches N at most one time in N.
 */
export function oddsOfBetter(these: readonly number[], those: readonly number[]): number {
  const [ours, theirs] = [mean(these), mean(those)];
  if (Math.min(these.length, those.length) < FEWEST_COMPARED || ours <= theirs) return 0;
  const freedom = these.length + those.length - 2;
  const squares = sum(these.map((value) => (value - ours) ** 2)) + sum(those.map((value) => (value - theirs) ** 2));
  const size = 1 / (1 / these.length + 1 / those.length);
  const effect = (size * (ours - theirs) ** 2) / Math.max(squares, LEAST_VARIANCE * freedom);
  // Doubled, because only a difference in one direction is asked about.
  return (2 * ((1 + effect) / (1 + effect / (1 + size))) ** ((freedom + 1) / 2)) / Math.sqrt(1 + size);
}

/** Ratings are compared with ratings, and the engagement of those who gave none with its like. */
function oddsBetween(these: readonly Case[], those: readonly Case[]): number {
  const outcomes = (cases: readonly Case[], rated: boolean): number[] =>
    cases.filter((one) => one.rated === rated).map(({ rating, engagement }) => rating ?? engagement);
  return mean([true, false].map((rated) => oddsOfBetter(outcomes(these, rated), outcomes(those, rated))));
}

/** Half of the evidence is still enough to fake a difference, so it must also hold without its largest source. */
function soundOdds(these: readonly Case[], those: readonly Case[], several: boolean): number {
  const loudest = several ? mostFrequent([...these, ...those])?.person : undefined;
  const others = (cases: readonly Case[]): Case[] => cases.filter(({ person }) => person !== loudest);
  return Math.min(oddsBetween(these, those), oddsBetween(others(these), others(those)));
}

export function isInForce({ origin, pinned, demoted, maturity, successRate }: Playbook): boolean {
  if (pinned) return true;
  if (origin !== 'learned') return !demoted;
  return maturity === 'proven' || (maturity === 'validated' && (successRate ?? 0) > NEEDS.byDefault);
}

/**
 * A playbook's record. It is compared with ordinary routing for the same kind of people, because some kinds rate
 * everything highly. `siblings` are the keys of the playbooks that share its evidence, its own included.
 */
export function recordOf(
  playbook: Playbook,
  { archetype, siblings }: { archetype: string | null; siblings: readonly string[] },
  { cases, several, comparisons, now }: Evidence,
): Omit<PlaybookRecord, 'trials'> {
  const learned = playbook.origin === 'learned';
  const uses = cases.filter((one) => one.playbook === playbook.key && (learned || one.storedAt >= playbook.updatedAt));
  const fair = several ? withoutMajority(uses) : uses;
  const latest = (fair.length > 0 ? fair : uses).slice(-RATED_OVER);
  const successRate = latest.length > 0 ? rounded(mean(latest.map(({ success }) => success))) : null;
  const meets = (needs: typeof NEEDS.proven): boolean =>
    fair.length >= needs.uses && (successRate ?? 0) >= needs.success;

  const everyones = playbook.archetype === null && !learned;
  const peers = cases.filter((one) => everyones || one.archetype === archetype);
  const controls = peers.filter(({ arm }) => arm === 'control');
  const guided = learned ? peers.filter((one) => one.playbook !== null && siblings.includes(one.playbook)) : fair;
  const needed = playbook.maturity === 'experimental' ? ODDS.promotion * comparisons : ODDS.staying;
  const validated =
    meets(NEEDS.validated) &&
    fair.filter(({ storedAt }) => storedAt >= now - NEEDS.recent.within).length >= NEEDS.recent.uses &&
    soundOdds(guided.slice(-COMPARED_OVER), controls, several) >= needed;

  // A starter is only a first guess, so it also gives way to trials that beat it.
  const rivals = playbook.origin === 'starter' ? [controls, peers.filter(({ arm }) => arm === 'trial')] : [controls];
  const beaten =
    !learned && !playbook.pinned && rivals.some((rival) => soundOdds(rival, fair, several) >= ODDS.demotion);
  return {
    maturity: !validated ? 'experimental' : meets(NEEDS.proven) ? 'proven' : 'validated',
    uses: uses.length,
    successRate,
    lastUsedAt: uses.at(-1)?.storedAt ?? playbook.lastUsedAt,
    demoted: playbook.demoted || beaten,
  };
}
