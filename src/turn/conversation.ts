import { randomUUID } from 'node:crypto';
import type { Core } from '../core/core.js';
import type { Eraser } from '../core/feature.js';
import type { Cast } from '../domain/cast.js';
import { Conversation, initialState } from '../domain/conversation.js';
import type { Place } from '../domain/place.js';
import { channelKey } from '../domain/place.js';
import { eraseOptedOut } from '../privacy/eraser.js';
import { countConversation } from '../store/activity.js';
import { reviseChannelState, threadsOf } from '../store/channels.js';
import { lastConversation } from '../store/conversations.js';

/** The id and the number that a channel's next conversation will have. */
export function conversationAfter(
  channel: string,
  last: Conversation | undefined,
): Pick<Conversation, 'id' | 'number'> {
  const number = (last?.number ?? 0) + 1;
  return { id: `${channel}@${number}`, number };
}

/** Begins the conversation after `last`. Two callers at once get the same one. */
export async function beginConversation(
  core: Core,
  { place, cast, at, last }: { place: Place; cast: Cast; at: number; last: Conversation | undefined },
): Promise<Conversation> {
  if (last) await endConversation(core, last);
  const channel = channelKey(place);
  const conversation = Conversation.parse({
    ...conversationAfter(channel, last),
    space: place.space,
    channel,
    state: 'open',
    startedAt: at,
    lastAt: at,
    storedAt: core.clock.now(),
    course: initialState(cast),
  });
  // The reply does not wait for the bookkeeping.
  if (await core.store.conversations.insert(conversation)) void countConversation(core, place.space);
  return conversation;
}

export async function endConversation(core: Eraser, conversation: Conversation): Promise<void> {
  if (conversation.state !== 'open') return;
  // Erased first, so that being cut off leaves the conversation open and this is done again.
  await eraseOptedOut(core, conversation);
  await core.store.conversations.patch(
    { id: conversation.id, state: 'open' },
    { state: 'ended', summaryDue: false, notesDue: true, learningDue: randomUUID() },
  );
}

/** Ends the conversation in a channel and in the threads that follow its cast, so that another cast does not continue it. */
export async function endConversationsOfCast(core: Eraser, channel: string): Promise<void> {
  const { store } = core;
  const threads = (await threadsOf(store, channel)).filter(({ cast }) => cast === null).map(({ id }) => id);
  for (const id of [channel, ...threads]) {
    const last = await lastConversation(store, id);
    if (last) await endConversation(core, last);
    await reviseChannelState(store, id, (room) => ({ ...room, exchanges: [], recentSpeakers: [] }));
  }
}

/** Ends a channel's latest conversation, and makes this one the latest, so that the next message goes on with it. */
export async function reopenConversation(core: Core, { id, channel, number }: Conversation, at: number): Promise<void> {
  const { store, clock } = core;
  const last = await lastConversation(store, channel);
  if (last && last.id !== id) {
    await endConversation(core, last);
    await reviseChannelState(store, channel, (room) => ({ ...room, exchanges: [] }));
  }
  const place = last?.id === id ? number : conversationAfter(channel, last).number;
  const times = { lastAt: at, storedAt: clock.now() };
  await store.conversations.patch({ id }, { state: 'open', number: place, learningDue: null, ...times });
}
