import type { Core } from '../core.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import { HOUR, MINUTE } from '../domain/time.js';
import { pruneKnowledge } from '../learning/admin/prune.js';
import type { Clock } from '../ports/clock.js';
import { eraseRemovedSpaces } from '../privacy/removal.js';
import { expire } from '../privacy/retention.js';
import { waryClock } from '../privacy/wary-clock.js';
import { endConversation } from '../records/conversations.js';
import { firstTo } from '../records/marks.js';
import { every, type Repeating } from './every.js';
import { reportOutage } from './runner.js';

const PAGE = 500;

/** `trusted` is the clock by which things are deleted. */
export async function tidy(core: Core, trusted: Clock = core.clock): Promise<void> {
  const { store, clock } = core;
  const now = clock.now();
  const idle = await store.conversations.find({ state: 'open', storedAt: { lt: now - IDLE_LIMIT } }, { limit: PAGE });
  for (const conversation of idle) await endConversation(core, conversation);
  if (!(await firstTo(core, 'retention', now + HOUR))) return;
  await eraseRemovedSpaces({ ...core, clock: trusted });
  await expire({ ...core, clock: trusted });
  await pruneKnowledge({ ...core, clock: trusted });
}

/** Ends idle conversations and, once an hour in one of the workers, applies retention and prunes knowledge. */
export function keepHouse(core: Core): Repeating {
  const trusted = waryClock(core);
  return every(MINUTE, () => tidy(core, trusted).catch((error) => reportOutage(core, error)));
}
