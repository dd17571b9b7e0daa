import { randomUUID } from 'node:crypto';
import type { ConversationState } from '../domain/conversation.js';
import { type Conversation, IDLE_LIMIT } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import type { Services, Store } from './store.js';

/** Call after text in a conversation is edited or erased. The summary is written again when a prompt needs it. */
export async function discardSummary(store: Store, conversationId: string): Promise<void> {
  await store.conversations.patch({ id: conversationId }, { summary: '', summaryTurn: 0, revision: randomUUID() });
}

/** Like `discardSummary`, but a summary that ends before the message is kept. Context carried into a stage goes too. */
export async function discardSummaryOf(store: Store, { conversation: id, turn }: Message): Promise<void> {
  if (!id) return;
  const conversation = await store.conversations.patch({ id }, { revision: randomUUID() });
  if (!conversation) return;
  const { summaryTurn, course } = conversation;
  if (summaryTurn >= turn) await discardSummary(store, id);
  if (course.arrival?.carried) await store.conversations.patch({ id }, { course: { ...course, arrival: null } });
}

/** The current conversation of a channel or, with none open, the last one. */
export async function lastConversation(store: Store, channel: string): Promise<Conversation | undefined> {
  const [last] = await store.conversations.find({ channel }, { orderBy: ['number'], descending: true, limit: 1 });
  return last;
}

/** The conversation, if something said at that time belongs to it. */
export function openAt(conversation: Conversation | undefined, at: number): Conversation | undefined {
  return conversation?.state === 'open' && at - conversation.lastAt <= IDLE_LIMIT ? conversation : undefined;
}

/** For a command. A turn that is in progress then leaves the state as this sets it. */
export async function setConversationState(
  { store, clock }: Pick<Services, 'store' | 'clock'>,
  conversation: Conversation,
  course: ConversationState,
): Promise<void> {
  await store.conversations.patch({ id: conversation.id }, { course, steeredAt: clock.now() });
}
