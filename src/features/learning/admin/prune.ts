import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Core } from '../../../core/core.js';
import { DAY, dayOf } from '../../../domain/time.js';
import type { Where } from '../../../ports/database.js';
import { spacesInUse } from '../../../store/spaces.js';
import type { Store } from '../../../store/store.js';
import { USED_OVER } from '../insights/records.js';
import { sum } from '../numbers.js';
import { draftsUpTo, knowledgeChanged } from '../records.js';
import type { Insight, Playbook } from '../schemas.js';
import { STATS_DAYS } from './stats.js';

/** Counted from when a thing was last used or borne out. */
const KEPT_FOR = { weak: 90 * DAY, failed: 30 * DAY, technical: 30 * DAY };
const FAILED = { uses: 10, under: 0.4 };
/** More than learning ever looks at. */
const EXPERIENCES_KEPT = 1000;

/** Only an experiment that no admin has taken a view on. */
function isSpent(playbook: Playbook, now: number): boolean {
  const { origin, maturity, pinned, disabled, uses, successRate, lastUsedAt, updatedAt } = playbook;
  if (origin !== 'learned' || maturity !== 'experimental' || pinned || disabled) return false;
  const failed = uses >= FAILED.uses && successRate !== null && successRate < FAILED.under;
  return now - Math.max(lastUsedAt ?? 0, updatedAt) > KEPT_FOR[failed ? 'failed' : 'weak'];
}

async function prunePlaybook(store: Store, playbook: Playbook, now: number): Promise<number> {
  const { id, space, version } = playbook;
  if (isSpent(playbook, now) && (await store.playbooks.delete({ id, version })) > 0) {
    await knowledgeChanged(store, space);
    return 1 + (await store.playbookVersions.delete({ playbook: id }));
  }
  if (playbook.origin !== 'learned') return 0;
  return store.playbookVersions.delete({ ...draftsUpTo(id, version - 1), at: { lt: now - KEPT_FOR.technical } });
}

async function pruneExperiences(store: Store, space: string, now: number): Promise<number> {
  if ((await store.experiences.count({ space }, EXPERIENCES_KEPT + 1)) <= EXPERIENCES_KEPT) return 0;
  const latest = { orderBy: ['storedAt'], descending: true, limit: EXPERIENCES_KEPT } as const;
  const oldestKept = (await store.experiences.find({ space }, latest)).at(-1)?.storedAt ?? 0;
  return store.experiences.delete({ space, storedAt: { lt: Math.min(oldestKept, now - KEPT_FOR.technical) } });
}

async function pruneSpace(store: Store, space: string, now: number): Promise<number> {
  const untouchedFor = (ms: number): Where<Insight> => ({ space, kept: false, updatedAt: { lt: now - ms } });
  const counts = [
    await store.insights.delete({ ...untouchedFor(KEPT_FOR.failed), retired: true }),
    await store.insights.delete({ ...untouchedFor(KEPT_FOR.weak), confidence: { lte: USED_OVER } }),
    await pruneExperiences(store, space, now),
    await store.learningDays.delete({ space, day: { lt: dayOf(now - STATS_DAYS.most * DAY) } }),
  ];
  for (const playbook of await store.playbooks.find({ space })) counts.push(await prunePlaybook(store, playbook, now));
  return sum(counts);
}

/** Deletes the knowledge that is no longer worth keeping. Archetypes, and whatever an admin has changed, stay. */
export async function pruneKnowledge({ store, clock, monitor }: Core): Promise<void> {
  let rows = 0;
  for await (const space of spacesInUse(store)) {
    rows += await pruneSpace(store, space, clock.now());
    await letOthersRun();
  }
  if (rows > 0) monitor.event('knowledgePruned', { rows });
}
