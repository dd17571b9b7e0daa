import pLimit from 'p-limit';
import type { Core } from '../../../core/core.js';
import type { JobKind } from '../../../core/feature.js';
import type { Store } from '../../../store/store.js';
import { drawInsights } from './draw.js';

const PAGE = 200;

/** Only the first call for a conversation counts, so a late rating draws nothing twice. */
export async function requestInsights(store: Store, conversation: string): Promise<void> {
  await store.conversations.update({ id: conversation, insights: null }, { insights: 'due' });
}

/** A queue of their own, because only insights wait for a model, and the rest of learning must not. */
export function insightJobs(core: Core): JobKind {
  const { conversations } = core.store;
  const inTurn = pLimit(1);
  return {
    queue: 'insights',
    concurrency: 1,
    run: (id) => inTurn(() => drawInsights(core, id)),
    due: async () => (await conversations.find({ insights: 'due' }, { limit: PAGE })).map(({ id }) => id),
    setAside: async (id) => void (await conversations.update({ id }, { insights: null })),
    restore: (id) => requestInsights(core.store, id),
  };
}
