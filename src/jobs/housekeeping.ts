import type { Core } from '../core.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import { HOUR, MINUTE } from '../domain/time.js';
import { pruneKnowledge } from '../learning/admin/prune.js';
import { expire } from '../privacy/retention.js';
import { endConversation } from '../records/conversations.js';
import { firstTo } from '../records/marks.js';
import { every, type Repeating } from './every.js';
import { reportOutage } from './runner.js';

const PAGE = 500;

export async function tidy(core: Core): Promise<void> {
  const { store, clock } = core;
  const now = clock.now();
  const idle = await store.conversations.find({ state: 'open', storedAt: { lt: now - IDLE_LIMIT } }, { limit: PAGE });
  for (const conversation of idle) await endConversation(store, conversation);
  if (!(await firstTo(core, 'retention', now + HOUR))) return;
  await expire(core);
  await pruneKnowledge(core);
}

/** Ends idle conversations and, once an hour in one of the workers, applies retention and prunes knowledge. */
export function keepHouse(core: Core): Repeating {
  return every(MINUTE, () => tidy(core).catch((error) => reportOutage(core, error)));
}
