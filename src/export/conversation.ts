import type { Core } from '../core/core.js';
import type { TextFile } from '../domain/command.js';
import type { Conversation } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { CHRONOLOGICAL, UNANSWERED } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { isoTime } from '../text/dates.js';
import { jsonEntry, jsonLayout, packFiles } from './files.js';
import { markdownEntry, markdownLayout } from './markdown.js';

export const EXPORT_FORMATS = ['md', 'json'] as const;
const FILE_NAME = 'conversation';

interface Subject {
  channel: string;
  /** Undefined when nothing has been answered yet. */
  conversation: Conversation | undefined;
  format: (typeof EXPORT_FORMATS)[number];
  maxFileBytes: number;
}

/** The conversation in order, then whatever still awaits its turn. */
async function* messagesOf(store: Store, { channel, conversation }: Subject): AsyncGenerator<Message> {
  // Read first, so that a message whose turn finishes meanwhile is in one list or the other.
  const waiting = await store.messages.find({ channel, state: UNANSWERED }, { orderBy: ['arrival'] });
  const unseen = new Map(waiting.map((message) => [message.id, message]));
  const history = conversation ? rowsOf(store.messages, { conversation: conversation.id }, CHRONOLOGICAL) : [];
  for await (const message of history) {
    if (unseen.has(message.id)) continue;
    // A reply is saved while the message that it answers is still pending.
    if (message.persona) yield* takeEarlier(unseen, message);
    yield message;
  }
  yield* unseen.values();
}

function* takeEarlier(unseen: Map<string, Message>, reply: Message): Generator<Message> {
  for (const message of unseen.values()) {
    if (message.arrival > reply.arrival) return;
    unseen.delete(message.id);
    yield message;
  }
}

function toJson({ at, authorName, persona, text, attachments, prepared }: Message): string {
  const names = attachments.map(({ name }) => name);
  return jsonEntry({ at: isoTime(at), author: authorName, persona, text, attachments: names, prepared });
}

/** The whole conversation, in as many files as it needs. With nothing said, there are none. */
export async function exportConversation(
  { store, clock }: Core,
  subject: Subject,
): Promise<{ files: TextFile[]; messages: number }> {
  const entries: string[] = [];
  const json = subject.format === 'json';
  for await (const message of messagesOf(store, subject)) entries.push(json ? toJson(message) : markdownEntry(message));
  if (entries.length === 0) return { files: [], messages: 0 };

  const head = { format: 'coterie-conversation', version: 1, exportedAt: isoTime(clock.now()) };
  const layout = json ? jsonLayout(FILE_NAME, head, 'messages') : markdownLayout(FILE_NAME, clock.now());
  return { files: packFiles(layout, entries, subject.maxFileBytes), messages: entries.length };
}
