import { Message } from '../../domain/message.js';
import { channelKey, messageKey } from '../../domain/place.js';
import type { Incoming } from '../../ports/inbox.js';

/** Leaves room after each message for the replies to it. */
const ARRIVAL_STEP = 10;
let lastArrival = 0;

/** Always rises within a process, even if the clock does not, and follows the clock from one process to the next. */
function nextArrival(now: number): number {
  lastArrival = Math.max(lastArrival + ARRIVAL_STEP, now * 1000);
  return lastArrival;
}

export function pendingMessage({ place, id, author, ...said }: Incoming, now: number): Message {
  const channel = channelKey(place);
  return Message.parse({
    ...said,
    id: messageKey(channel, id),
    externalId: id,
    space: place.space,
    channel,
    platform: place.platform,
    state: 'pending',
    person: author.id,
    authorName: author.name,
    storedAt: now,
    arrival: nextArrival(now),
  });
}
