import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import { Script } from '../../domain/cast.js';
import { loadSpace } from '../../store/spaces.js';
import { discover } from './archetypes/discover.js';
import { believe } from './bandit/beliefs.js';
import type { Case } from './bandit/rewards.js';
import { streamFrom } from './chance.js';
import { type Draft, draftPlaybooks } from './draft.js';
import { withoutMajority } from './fairness.js';
import { type Evidence, recordOf } from './maturity.js';
import {
  activeArchetype,
  changeArchetype,
  draftsUpTo,
  knowledgeChanged,
  listArchetypes,
  listPlaybooks,
  revisePlaybook,
} from './records.js';
import type { Experience, Playbook, Scope } from './schemas.js';
import { PlaybookContent } from './schemas.js';

/** Learning looks at this many of the latest experiences, so its cost has a ceiling. */
const WINDOW = 400;
const EARLIER_DRAFTS_KEPT = 3;

async function reviewArchetypes(core: Core, scope: Scope, cast: Cast, experiences: Experience[]): Promise<Case[]> {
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

/** What an admin has written, pinned, disabled or is trying out is theirs. Losing a race to one changes nothing. */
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
    const trials = playbook.origin === 'learned' ? (drafts.find((draft) => draft.key === key)?.trials ?? []) : [];
    if (isDeepStrictEqual(playbook, { ...playbook, ...record, trials })) continue;
    if (version === 0) await store.playbooks.insert(playbook);
    await store.playbooks.update({ id, version }, { ...record, trials });
    if (record.maturity !== playbook.maturity || record.demoted !== playbook.demoted) {
      monitor.event('playbookJudged', { playbook: id, maturity: record.maturity, demoted: record.demoted });
    }
  }
  await knowledgeChanged(store, scope.space);
}

/**
 * Works out a space's archetypes and playbooks afresh from its latest experiences, and returns how many those were.
 * Nothing is added up along the way, so a review that is repeated or cut off does no harm, and an experience that
 * has been erased leaves no mark on the next one.
 */
export async function review(core: Core, scope: Scope): Promise<number> {
  const { store, clock } = core;
  const cast = await core.casts.of(await loadSpace(store, scope.space), scope.cast);
  if (cast.id !== scope.cast) return 0;
  const latest = await store.experiences.find(scope, { orderBy: ['storedAt'], descending: true, limit: WINDOW });
  const cases = await reviewArchetypes(core, scope, cast, latest.reverse());
  await letOthersRun();

  const several = new Set(cases.map(({ person }) => person)).size > 1;
  const fair = several ? withoutMajority(cases) : cases;
  const beliefs = await believe(fair);
  const archetypes = await listArchetypes(store, scope.space, cast);
  const playbooks = await listPlaybooks(store, scope.space, cast);
  const drafts = draftPlaybooks(beliefs, { cast, archetypes, playbooks }, streamFrom(core.random()));
  for (const draft of drafts) {
    const from = playbooks.find(({ key }) => key === draft.key);
    await rewrite(core, scope, draft, from);
  }

  const current = new Set(beliefs.current);
  const outdated = new Set(fair.filter((one) => !current.has(one)));
  await updateRecords(core, scope, cast, drafts, {
    cases: cases.filter((one) => !outdated.has(one)),
    several,
    comparisons: new Set(cases.map(({ archetype }) => archetype)).size,
    now: clock.now(),
  });
  return cases.length;
}
