import { randomUUID } from 'node:crypto';
import type { Store } from '../store/store.js';

/** Call after text in a conversation is edited or erased. The summary is written again when a prompt needs it. */
export async function discardSummary(store: Store, conversationId: string): Promise<void> {
  await store.conversations.patch({ id: conversationId }, { summary: '', summaryTurn: 0, revision: randomUUID() });
}
