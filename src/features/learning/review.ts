import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import { DAY } from '../../domain/time.js';
import { loadSpace } from '../../store/spaces.js';
import { discover } from './archetypes/discover.js';
import { isAdminsChoice, servedBy } from './assignment.js';
import { type Draft, draftPlaybooks } from './bandit/plans.js';
import { fitPreferences } from './bandit/preferences.js';
import { reviewInsights } from './insights/support.js';
import { mean, rounded, seededByFraction } from './math.js';
import { ofMostFrequentPerson, robustOdds } from './odds.js';
import {
  activeArchetype,
  changeArchetype,
  draftsUpTo,
  knowledgeChanged,
  latestExperiences,
  listArchetypes,
  listPlaybooks,
  revisePlaybook,
} from './records.js';
import { type Experience, type Playbook, PlaybookContent, type PlaybookRecord, type Scope } from './schemas.js';
import { sameScript } from './scripts.js';

// The review job: recomputes a space's archetypes and playbooks, and promotes or demotes each playbook on its record.

/** Drops the oldest experiences of anyone who would otherwise supply over half. Expects the oldest first. */
function withoutMajority(experiences: readonly Experience[]): Experience[] {
  const theirs = ofMostFrequentPerson(experiences);
  const dropped = new Set(theirs.slice(0, Math.max(0, 2 * theirs.length - experiences.length)));
  return experiences.filter((experience) => !dropped.has(experience));
}

export const THRESHOLDS = {
  validated: { uses: 10, success: 0.7 },
  proven: { uses: 20, success: 0.8 },
  recent: { uses: 3, within: 30 * DAY },
};
/** A success rate is over this many of the latest uses, so that it falls when a playbook stops working. */
const SUCCESS_RATE_WINDOW = 30;
const COMPARISON_WINDOW = 60;
/** The Bayes factors needed to be promoted (times the number of comparisons), to stay promoted, and to be demoted. */
const ODDS = { promotion: 30, staying: 3, demotion: 20 };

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
 * A playbook's record. It is compared with ordinary routing for the same kind of people, because some kinds rate
 * everything highly. `siblings` are the keys of the playbooks that share its evidence, its own included.
 */
export function recordOf(
  playbook: Playbook,
  { archetype, siblings }: { archetype: string | null; siblings: readonly string[] },
  { experiences, severalPeople, comparisons, now }: Evidence,
): Omit<PlaybookRecord, 'trials' | 'outweighsFit' | 'guess'> {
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

const EARLIER_DRAFTS_KEPT = 3;

async function reviewArchetypes(
  core: Core,
  scope: Scope,
  cast: Cast,
  experiences: Experience[],
): Promise<Experience[]> {
  const known = await listArchetypes(core.store, scope.space, cast);
  const chosen = (await listPlaybooks(core.store, scope.space, cast)).filter(isAdminsChoice);
  const relied = new Set(chosen.map(({ archetype }) => activeArchetype(known, archetype)?.key));
  const { changes, keyOf } = discover(scope, experiences, known, core.clock.now(), relied);
  for (const change of changes) {
    await changeArchetype(core, change.archetype, change.changes);
    if (!known.includes(change.archetype)) core.monitor.event('archetypeFound', { archetype: change.archetype.id });
  }
  const now = await listArchetypes(core.store, scope.space, cast);
  return experiences.map((experience) => ({
    ...experience,
    archetype: keyOf.get(experience.id) ?? activeArchetype(now, experience.archetype)?.key ?? null,
  }));
}

/** Saves a draft, unless an admin has written, pinned, disabled or is testing that playbook, or does so meanwhile. */
async function rewrite(core: Core, scope: Scope, draft: Draft, from: Playbook | undefined): Promise<void> {
  if (from && (from.origin !== 'learned' || from.pinned || from.disabled || from.canary)) return;
  const { key, guess } = draft;
  const script = { ...draft.script, ...(from?.renamed && { name: from.name }) };
  if (from && sameScript(from, script)) return;
  const content = PlaybookContent.parse({ ...script, origin: 'learned', renamed: from?.renamed });
  const change = from ? 'relearned' : 'learned';
  await revisePlaybook(core, { ...scope, key, from, content, by: null, change, record: { guess } });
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
    // Nobody is served by it, so its record stays as it stood, in case its archetype is restored.
    if (servedBy(archetypes, playbook) === undefined) continue;
    const archetype = audienceOf(playbook);
    const siblings = playbooks.filter((other) => other.origin === 'learned' && audienceOf(other) === archetype);
    const record = recordOf(playbook, { archetype, siblings: siblings.map((other) => other.key) }, evidence);
    const draft = playbook.origin === 'learned' ? drafts.find((one) => one.key === key) : undefined;
    const { trials = [], outweighsFit = false, guess = playbook.guess } = draft ?? {};
    const changes = { ...record, trials, outweighsFit, guess };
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
  const latest = await latestExperiences(store, scope);
  await reviewInsights(store, scope, latest);
  const experiences = await reviewArchetypes(core, scope, cast, latest);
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
