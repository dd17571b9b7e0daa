import { randomUUID } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Core } from '../../core/core.js';
import type { JobKind } from '../../core/feature.js';
import { DAY, dayOf } from '../../domain/time.js';
import type { Where } from '../../ports/database.js';
import { spacesInUse } from '../../store/spaces.js';
import type { Store } from '../../store/store.js';
import { oncePer } from '../../util/memo.js';
import { STATS_DAYS } from './admin/stats.js';
import { analyseConversation } from './analysis.js';
import { drawInsights } from './insights/draw.js';
import { sum } from './math.js';
import { draftsUpTo, knowledgeChanged, requestAnalysis, requestInsights, USED_OVER } from './records.js';
import { review } from './review.js';
import type { Insight, Playbook } from './schemas.js';

const NOT_NULL = { gt: '' };
const PAGE = 200;
/**
 * In `keepUp`, a review waits until the experiences have grown by this share, because it costs far more than an
 * analysis.
 */
const REVIEW_AFTER_GROWTH = 0.05;

export interface Learner {
  /** Analyse each ended conversation, review each space, and draw insights. */
  jobKinds: JobKind[];
  /** Runs the due analyses at once, for piped or simulated input, which is too fast to wait for the queue. */
  keepUp(): Promise<void>;
  /** Draws the insights that are due. That may take a model call for each. */
  drawDueInsights(): Promise<void>;
  /** Leaves nothing due. */
  finish(): Promise<void>;
}

export function createLearner(core: Core): Learner {
  const { conversations, reviews } = core.store;
  // Analyses and reviews run one at a time, so that they do not slow replies down.
  const oneAtATime = pLimit(1);
  let [reviewed, analysedSinceReview] = [0, 0];

  async function reviewIfDue(id: string): Promise<void> {
    const { space, cast, due } = (await reviews.get(id)) ?? {};
    if (!space || !cast || !due) return;
    if (core.policy.learning) reviewed = await review(core, { space, cast });
    analysedSinceReview = 0;
    await reviews.update({ id, due }, { due: null });
  }

  const analyses: JobKind = {
    queue: 'learning',
    concurrency: 1,
    run: (id) => oneAtATime(() => analyseConversation(core, id)),
    due: async () => (await conversations.find({ learningDue: NOT_NULL }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await conversations.update({ id }, { learningDue: null })),
    restore: (id) => requestAnalysis(core.store, id),
  };
  const reviewJobs: JobKind = {
    queue: 'knowledge',
    concurrency: 1,
    run: (id) => oneAtATime(() => reviewIfDue(id)),
    due: async () => (await reviews.find({ due: NOT_NULL }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await reviews.update({ id }, { due: null })),
    restore: async (id) => void (await reviews.update({ id }, { due: randomUUID() })),
  };

  // Nothing depends on insights, so they have their own queue and limit, and hold up nothing else.
  const oneModelCall = pLimit(1);
  const insights: JobKind = {
    queue: 'insights',
    concurrency: 1,
    run: (id) => oneModelCall(() => drawInsights(core, id)),
    due: async () => (await conversations.find({ insights: 'due' }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await conversations.update({ id }, { insights: null })),
    restore: (id) => requestInsights(core.store, id),
  };

  async function drain(kind: JobKind): Promise<number> {
    const keys = await kind.due();
    for (const key of keys) await kind.run(key);
    return keys.length + (keys.length === PAGE ? await drain(kind) : 0);
  }

  return {
    jobKinds: [analyses, reviewJobs, insights],
    async keepUp() {
      analysedSinceReview += await drain(analyses);
      if (analysedSinceReview > REVIEW_AFTER_GROWTH * reviewed) await drain(reviewJobs);
    },
    drawDueInsights: async () => void (await drain(insights)),
    async finish() {
      await drain(analyses);
      await drain(reviewJobs);
      await drain(insights);
    },
  };
}

/** One for each running Coterie, shared by its workers and by `coterie chat`. */
export const learnerOf = oncePer(createLearner);

/** Counted from when a row was last used or confirmed. */
const KEPT_FOR = { weak: 90 * DAY, failed: 30 * DAY, history: 30 * DAY };
const FAILED = { uses: 10, under: 0.4 };
/** More than learning ever looks at. */
const EXPERIENCES_KEPT = 1000;

/** Only a learned, experimental playbook that no admin has touched can be stale. */
function isStale(playbook: Playbook, now: number): boolean {
  const { origin, maturity, pinned, disabled, renamed, canary, uses, successRate, lastUsedAt, updatedAt } = playbook;
  if (origin !== 'learned' || maturity !== 'experimental' || pinned || disabled || renamed || canary) return false;
  const failed = uses >= FAILED.uses && successRate !== null && successRate < FAILED.under;
  return now - Math.max(lastUsedAt ?? 0, updatedAt) > KEPT_FOR[failed ? 'failed' : 'weak'];
}

async function prunePlaybook(store: Store, playbook: Playbook, now: number): Promise<number> {
  const { id, space, version } = playbook;
  if (isStale(playbook, now) && (await store.playbooks.delete({ id, version })) > 0) {
    await knowledgeChanged(store, space);
    return 1 + (await store.playbookVersions.delete({ playbook: id }));
  }
  if (playbook.origin !== 'learned') return 0;
  return store.playbookVersions.delete({ ...draftsUpTo(id, version - 1), at: { lt: now - KEPT_FOR.history } });
}

async function pruneExperiences(store: Store, space: string, now: number): Promise<number> {
  if ((await store.experiences.count({ space }, EXPERIENCES_KEPT + 1)) <= EXPERIENCES_KEPT) return 0;
  const latest = { orderBy: ['storedAt'], descending: true, limit: EXPERIENCES_KEPT } as const;
  const oldestKept = (await store.experiences.find({ space }, latest)).at(-1)?.storedAt ?? 0;
  return store.experiences.delete({ space, storedAt: { lt: Math.min(oldestKept, now - KEPT_FOR.history) } });
}

async function pruneSpace(store: Store, space: string, now: number): Promise<number> {
  const untouchedFor = (ms: number): Where<Insight> => ({ space, kept: false, updatedAt: { lt: now - ms } });
  const counts = [
    await store.insights.delete({ ...untouchedFor(KEPT_FOR.failed), retired: true }),
    await store.insights.delete({ ...untouchedFor(KEPT_FOR.weak), confidence: { lte: USED_OVER } }),
    await store.insights.delete({ ...untouchedFor(KEPT_FOR.weak), tentative: true }),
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
