import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Core } from '../../core/core.js';
import type { JobKind } from '../../core/feature.js';
import { oncePer } from '../../util/memo.js';
import { insightJobs } from './insights/jobs.js';
import { requestStudy } from './records.js';
import { review } from './review.js';
import { study } from './study.js';

const ANY_MARK = { gt: '' };
const PAGE = 200;
/** In a replay, a review waits until there is this much more to review than the last one saw. */
const GROWTH = 0.05;

export interface Learner {
  /** Analysis of each conversation, and review of each space. */
  jobKinds: JobKind[];
  /** Does what is due here and now, for input that comes faster than a sweep. Reviews are batched. */
  keepUp(): Promise<void>;
  /** Draws the insights that are due. Unlike the rest, it waits for the model. */
  reflect(): Promise<void>;
  /** Leaves nothing due. */
  finish(): Promise<void>;
}

export function createLearner(core: Core): Learner {
  const { conversations, reviews } = core.store;
  // Learning takes one thing at a time, which leaves the process to its replies.
  const inTurn = pLimit(1);
  let [reviewed, studiedSince] = [0, 0];

  async function reviewIfDue(id: string): Promise<void> {
    const { space, cast, due } = (await reviews.get(id)) ?? {};
    if (!space || !cast || !due) return;
    if (core.policy.learning) reviewed = await review(core, { space, cast });
    studiedSince = 0;
    await reviews.update({ id, due }, { due: null });
  }

  const studies: JobKind = {
    queue: 'learning',
    concurrency: 1,
    run: (id) => inTurn(() => study(core, id)),
    due: async () => (await conversations.find({ learningDue: ANY_MARK }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await conversations.update({ id }, { learningDue: null })),
    restore: (id) => requestStudy(core.store, id),
  };
  const reviewing: JobKind = {
    queue: 'knowledge',
    concurrency: 1,
    run: (id) => inTurn(() => reviewIfDue(id)),
    due: async () => (await reviews.find({ due: ANY_MARK }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await reviews.update({ id }, { due: null })),
    restore: async (id) => void (await reviews.update({ id }, { due: randomUUID() })),
  };

  const insights = insightJobs(core);

  async function drain(kind: JobKind): Promise<number> {
    const keys = await kind.due();
    for (const key of keys) await kind.run(key);
    return keys.length + (keys.length === PAGE ? await drain(kind) : 0);
  }

  return {
    jobKinds: [studies, reviewing, insights],
    async keepUp() {
      studiedSince += await drain(studies);
      if (studiedSince > GROWTH * reviewed) await drain(reviewing);
    },
    reflect: async () => void (await drain(insights)),
    async finish() {
      await drain(studies);
      await drain(reviewing);
      await drain(insights);
    },
  };
}

/** One for each running Coterie, shared by its jobs and by the command line's replays. */
export const learnerOf = oncePer(createLearner);
