import { randomUUID } from 'node:crypto';
import type { Message } from '../domain/message.js';
import type { Store } from '../store/store.js';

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
