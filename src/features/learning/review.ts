import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../../core/core.js';
import { type Cast, Script } from '../../domain/cast.js';
import { DAY } from '../../domain/time.js';
import { loadSpace } from '../../store/spaces.js';
import { discover } from './archetypes/discover.js';
import { type Draft, draftPlaybooks } from './bandit/plans.js';
import { fitPreferences } from './bandit/preferences.js';
import { best, groupBy, mean, rounded, seededByFraction, sum } from './math.js';
import {
  activeArchetype,
  changeArchetype,
  draftsUpTo,
  knowledgeChanged,
  listArchetypes,
  listPlaybooks,
  revisePlaybook,
} from './records.js';
import { type Experience, type Playbook, PlaybookContent, type PlaybookRecord, type Scope } from './schemas.js';

// The review job: recomputes a space's archetypes and playbooks, and promotes or demotes each playbook on its record.

/** The experiences of whoever has the most. */
function ofMostFrequentPerson(experiences: readonly Experience[]): Experience[] {
  return best(groupBy(experiences, ({ person }) => person).values(), ({ length }) => length) ?? [];
}

/** Drops the oldest experiences of anyone who would otherwise supply over half. Expects the oldest first. */
function withoutMajority(experiences: readonly Experience[]): Experience[] {
  const theirs = ofMostFrequentPerson(experiences);
  const dropped = new Set(theirs.slice(0, Math.max(0, 2 * theirs.length - experiences.length)));
  return experiences.filter((experience) => !dropped.has(experience));
}

const THRESHOLDS = {
  validated: { uses: 10, success: 0.7 },
  proven: { uses: 20, success: 0.8 },
  recent: { uses: 3, within: 30 * DAY },
};
/** A success rate is over this many of the latest uses, so that it falls when a playbook stops working. */
const SUCCESS_RATE_WINDOW = 30;
const COMPARISON_WINDOW = 60;
/** The Bayes factors needed to be promoted (times the number of comparisons), to stay promoted, and to be demoted. */
const ODDS = { promotion: 30, staying: 3, demotion: 20 };
const FEWEST_COMPARED = 3;
/** A floor on the variance, so that a few identical outcomes do not look like certainty. */
const LEAST_VARIANCE = 0.01;

/** What a space has seen lately, oldest first. */
export interface Evidence {
  experiences: readonly Experience[];
  /** More than one person takes part. */
  severalPeople: boolean;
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
function robustOdds(these: readonly Experience[], those: readonly Experience[], severalPeople: boolean): number {
  const mostFrequent = severalPeople ? ofMostFrequentPerson([...these, ...those])[0]?.person : undefined;
  const others = (experiences: readonly Experience[]): Experience[] =>
    experiences.filter(({ person }) => person !== mostFrequent);
  return Math.min(oddsBetween(these, those), oddsBetween(others(these), others(those)));
}

/**
 * A playbook's record. It is compared with ordinary routing for the same kind of people, because some kinds rate
 * everything highly. `siblings` are the keys of the playbooks that share its evidence, its own included.
 */
export function recordOf(
  playbook: Playbook,
  { archetype, siblings }: { archetype: string | null; siblings: readonly string[] },
  { experiences, severalPeople, comparisons, now }: Evidence,
): Omit<PlaybookRecord, 'trials' | 'outweighsFit'> {
  const learned = playbook.origin === 'learned';
  const uses = experiences.filter(
    (one) => one.playbook === playbook.key && (learned || one.storedAt >= playbook.updatedAt),
  );
  const fair = severalPeople ? withoutMajority(uses) : uses;
  const latest = (fair.length > 0 ? fair : uses).slice(-SUCCESS_RATE_WINDOW);
  const successRate = latest.length > 0 ? rounded(mean(latest.map(({ success }) => success))) : null;
  const meets = (needs: typeof THRESHOLDS.proven): boolean =>
    fair.length >= needs.uses && (successRate ?? 0) >= needs.success;

  const isForEveryone = playbook.archetype === null && !learned;
  const peers = experiences.filter((one) => isForEveryone || one.archetype === archetype);
  const controls = peers.filter(({ arm }) => arm === 'control');
  const guided = learned ? peers.filter((one) => one.playbook !== null && siblings.includes(one.playbook)) : fair;
  const needed = playbook.maturity === 'experimental' ? ODDS.promotion * comparisons : ODDS.staying;
  const validated =
    meets(THRESHOLDS.validated) &&
    fair.filter(({ storedAt }) => storedAt >= now - THRESHOLDS.recent.within).length >= THRESHOLDS.recent.uses &&
    robustOdds(guided.slice(-COMPARISON_WINDOW), controls, severalPeople) >= needed;

  // A starter is only a first guess, so it is also demoted when trials beat it.
  const alternatives =
    playbook.origin === 'starter' ? [controls, peers.filter(({ arm }) => arm === 'trial')] : [controls];
  const beaten =
    !learned &&
    !playbook.pinned &&
    alternatives.some((alternative) => robustOdds(alternative, fair, severalPeople) >= ODDS.demotion);
  return {
    maturity: !validated ? 'experimental' : meets(THRESHOLDS.proven) ? 'proven' : 'validated',
    uses: uses.length,
    successRate,
    lastUsedAt: uses.at(-1)?.storedAt ?? playbook.lastUsedAt,
    demoted: playbook.demoted || beaten,
  };
}

/** Learning looks at this many of the latest experiences, so its cost has a ceiling. */
const WINDOW = 400;
const EARLIER_DRAFTS_KEPT = 3;

async function reviewArchetypes(
  core: Core,
  scope: Scope,
  cast: Cast,
  experiences: Experience[],
): Promise<Experience[]> {
  const known = await listArchetypes(core.store, scope.space, cast);
  const { changes, keyOf } = discover(scope, experiences, known, core.clock.now());
  for (const change of changes) {
    await changeArchetype(core, change.archetype, change.changes);
    if (!known.includes(change.archetype)) core.monitor.event('archetypeFound', { archetype: change.archetype.id });
  }
  return experiences.map((experience) => ({
    ...experience,
    archetype: keyOf.get(experience.id) ?? activeArchetype(known, experience.archetype)?.key ?? null,
  }));
}

/** Saves a draft, unless an admin has written, pinned, disabled or is testing that playbook, or does so meanwhile. */
async function rewrite(core: Core, scope: Scope, { key, script }: Draft, from: Playbook | undefined): Promise<void> {
  if (from && (from.origin !== 'learned' || from.pinned || from.disabled || from.canary)) return;
  if (from && isDeepStrictEqual(Script.parse(from), script)) return;
  const content = PlaybookContent.parse({ ...script, origin: 'learned' });
  await revisePlaybook(core, { ...scope, key, from, content, by: null, change: from ? 'relearned' : 'learned' });
  if (from) await core.store.playbookVersions.delete(draftsUpTo(from.id, from.version - EARLIER_DRAFTS_KEPT));
}

async function updateRecords(core: Core, scope: Scope, cast: Cast, drafts: Draft[], evidence: Evidence): Promise<void> {
  const { store, monitor } = core;
  const archetypes = await listArchetypes(store, scope.space, cast);
  const playbooks = await listPlaybooks(store, scope.space, cast);
  const audienceOf = ({ archetype }: Playbook): string | null =>
    activeArchetype(archetypes, archetype)?.key ?? archetype;
  for (const playbook of playbooks) {
    const { id, version, key } = playbook;
    const archetype = audienceOf(playbook);
    const siblings = playbooks.filter((other) => other.origin === 'learned' && audienceOf(other) === archetype);
    const record = recordOf(playbook, { archetype, siblings: siblings.map((other) => other.key) }, evidence);
    const draft = playbook.origin === 'learned' ? drafts.find((one) => one.key === key) : undefined;
    const changes = { ...record, trials: draft?.trials ?? [], outweighsFit: draft?.outweighsFit ?? false };
    if (isDeepStrictEqual(playbook, { ...playbook, ...changes })) continue;
    if (version === 0) await store.playbooks.insert(playbook);
    await store.playbooks.update({ id, version }, changes);
    if (record.maturity !== playbook.maturity || record.demoted !== playbook.demoted) {
      monitor.event('playbookJudged', { playbook: id, maturity: record.maturity, demoted: record.demoted });
    }
  }
  await knowledgeChanged(store, scope.space);
}

/**
 * Recomputes a space's archetypes and playbooks from its latest experiences, and returns how many those were. Nothing
 * accumulates between reviews, so one can be repeated or interrupted, and an erased experience has no effect on the
 * next.
 */
export async function review(core: Core, scope: Scope): Promise<number> {
  const { store, clock } = core;
  const cast = await core.casts.of(await loadSpace(store, scope.space), scope.cast);
  if (cast.id !== scope.cast) return 0;
  const latest = await store.experiences.find(scope, { orderBy: ['storedAt'], descending: true, limit: WINDOW });
  const experiences = await reviewArchetypes(core, scope, cast, latest.reverse());
  await letOthersRun();

  const severalPeople = new Set(experiences.map(({ person }) => person)).size > 1;
  const fair = severalPeople ? withoutMajority(experiences) : experiences;
  const preferences = await fitPreferences(fair);
  const archetypes = await listArchetypes(store, scope.space, cast);
  const playbooks = await listPlaybooks(store, scope.space, cast);
  const drafts = draftPlaybooks(preferences, { cast, archetypes, playbooks }, seededByFraction(core.random()));
  for (const draft of drafts) {
    const from = playbooks.find(({ key }) => key === draft.key);
    await rewrite(core, scope, draft, from);
  }

  const current = new Set(preferences.current);
  const outdated = new Set(fair.filter((one) => !current.has(one)));
  await updateRecords(core, scope, cast, drafts, {
    experiences: experiences.filter((one) => !outdated.has(one)),
    severalPeople,
    comparisons: new Set(experiences.map(({ archetype }) => archetype)).size,
    now: clock.now(),
  });
  return experiences.length;
}
