import { randomUUID } from 'node:crypto';
import type { Core } from '../core.js';
import type { Cast } from '../domain/cast.js';
import { Conversation, type Course, IDLE_LIMIT } from '../domain/conversation.js';
import { channelKey, type Place } from '../domain/place.js';
import { eraseOptedOut } from '../privacy/opt-out.js';
import { firstCourse } from '../routing/stages.js';
import type { Store } from '../store/store.js';
import { countConversation } from './activity.js';

/** The current conversation of a channel or, with none open, the last one. */
export async function lastConversation(store: Store, channel: string): Promise<Conversation | undefined> {
  const [last] = await store.conversations.find({ channel }, { orderBy: ['number'], descending: true, limit: 1 });
  return last;
}

/** The conversation, if something said at that time belongs to it. */
export function openAt(conversation: Conversation | undefined, at: number): Conversation | undefined {
  return conversation?.state === 'open' && at - conversation.lastAt <= IDLE_LIMIT ? conversation : undefined;
}

/** Begins the conversation after `last`. Two callers at once get the same one. */
export async function beginConversation(
  core: Core,
  { place, cast, at, last }: { place: Place; cast: Cast; at: number; last: Conversation | undefined },
): Promise<Conversation> {
  if (last) await endConversation(core, last);
  const channel = channelKey(place);
  const number = (last?.number ?? 0) + 1;
  const conversation = Conversation.parse({
    id: `${channel}@${number}`,
    space: place.space,
    channel,
    number,
    state: 'open',
    startedAt: at,
    lastAt: at,
    storedAt: core.clock.now(),
    course: firstCourse(cast),
  });
  // The reply does not wait for the bookkeeping.
  if (await core.store.conversations.insert(conversation)) void countConversation(core, place.space);
  return conversation;
}

export async function endConversation(core: Pick<Core, 'store' | 'clock'>, conversation: Conversation): Promise<void> {
  if (conversation.state !== 'open') return;
  // Erased first, so that being cut off leaves the conversation open and this is done again.
  await eraseOptedOut(core, conversation);
  await core.store.conversations.patch(
    { id: conversation.id, state: 'open' },
    { state: 'ended', summaryDue: false, notesDue: true, learningDue: randomUUID() },
  );
}

/** Sets the course by command. */
export async function steer({ store, clock }: Core, conversation: Conversation, course: Course): Promise<void> {
  await store.conversations.patch({ id: conversation.id }, { course, steeredAt: clock.now() });
}
