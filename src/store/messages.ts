import type { Message } from '../domain/message.js';
import { channelKey, messageKey, type Place, postKey } from '../domain/place.js';
import type { Store } from './store.js';

export const CHRONOLOGICAL = ['turn', 'arrival'] as const;
/** Matches the state of a person's message whose turn is not finished. */
export const UNANSWERED = { in: ['pending', 'parked'] } as const;
/** Talk that does not involve the cast is kept for this many turns. */
export const ROLLING_TURNS = 20;
const PENDING_PAGE = 25;

/** The oldest messages of a channel that await a turn. */
export function pendingMessages(store: Store, channel: string): Promise<Message[]> {
  return store.messages.find({ channel, state: 'pending' }, { orderBy: CHRONOLOGICAL, limit: PENDING_PAGE });
}

/** The reply that a post is part of. */
export async function replyOf(store: Store, place: Place, postId: string): Promise<Message | undefined> {
  const link = await store.posts.get(postKey(place, postId));
  return link?.message ? store.messages.get(link.message) : undefined;
}

/** What is stored for a platform's id, whether a person or a persona said it. */
export async function messageAt(store: Store, place: Place, externalId: string): Promise<Message | undefined> {
  return (await store.messages.get(messageKey(channelKey(place), externalId))) ?? replyOf(store, place, externalId);
}
