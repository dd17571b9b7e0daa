import type { Core } from '../core/core.js';
import type { TextFile } from '../domain/command.js';
import type { Conversation } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { oneLine } from '../domain/names.js';
import type { Member } from '../domain/space.js';
import { CHRONOLOGICAL, UNANSWERED } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import { loadMember } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { isoTime } from '../text/dates.js';
import type { Block } from '../text/segments.js';
import { blocksOf } from '../text/segments.js';

// The files of `/export` and `/privacy`: a conversation as Markdown or JSON, and a person's data as JSON.

interface Part {
  part: number;
  parts: number;
}

/** How entries become a file that can be read without the others. */
interface Layout {
  name: string;
  extension: string;
  separator: string;
  wrap(body: string, part: Part): string;
}

/** As few files as hold the entries within the limit: `name.ext`, then `name-2.ext` and so on. */
function packFiles(layout: Layout, entries: readonly string[], maxBytes: number): TextFile[] {
  const room = maxBytes - Buffer.byteLength(layout.wrap('', { part: entries.length, parts: entries.length + 1 }));
  let group: string[] = [];
  let used = 0;
  const groups = [group];
  for (const entry of entries) {
    const size = Buffer.byteLength(entry + layout.separator);
    if (used > 0 && used + size > room) {
      group = [];
      used = 0;
      groups.push(group);
    }
    group.push(entry);
    used += size;
  }
  return groups.map((members, index) => ({
    name: `${layout.name}${index > 0 ? `-${index + 1}` : ''}.${layout.extension}`,
    content: layout.wrap(members.join(layout.separator), { part: index + 1, parts: groups.length }),
  }));
}

/** A JSON object of `head`, the part's number, and a list under `key` with an entry on each line. */
function jsonLayout(name: string, head: { format: string; version: number }, key: string): Layout {
  return {
    name,
    extension: 'json',
    separator: ',\n',
    wrap: (body, part) =>
      `${JSON.stringify({ ...head, ...part }, null, 2).slice(0, -2)},\n  "${key}": [\n${body}\n  ]\n}\n`,
  };
}

function jsonEntry(value: object): string {
  return `    ${JSON.stringify(value)}`;
}

/** Keeps emphasis and lists. Whatever could make a heading, a link, an image or HTML shows as it was typed. */
function escapeProse(prose: string): string {
  return prose
    .replace(/[\\`~[]|(?<![\p{L}\p{N}])#/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/^([ \t>]*)([=-]+[ \t]*)$/gm, '$1\\$2');
}

/** Code keeps every character, inside a fence that nothing in it can close. */
function escapeBlock({ text, fence }: Block): string {
  if (!fence) return escapeProse(text);
  const longest = (fence.code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marker = '`'.repeat(longest + 1);
  const info = fence.opening.trim().slice(fence.marker.length).trim();
  return /^[\w+#.-]*$/.test(info) ? `${marker}${info}\n${fence.code}\n${marker}` : escapeProse(text);
}

/** Every line is quoted, so nothing that someone said can stand where a speaker's heading does. */
function quoted(text: string): string {
  const lines = text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
  return blocksOf(lines).map(escapeBlock).join('\n').replace(/^/gm, '> ');
}

function escapeName(name: string): string {
  return escapeProse(oneLine(name)).replace(/[*_]/g, '\\$&');
}

function shortTime(time: number): string {
  return `${isoTime(time).slice(0, 16).replace('T', ' ')} UTC`;
}

function markdownEntry({ authorName, persona, at, text, attachments, prepared }: Message): string {
  const kind = persona ? (prepared ? 'AI persona, prepared reply' : 'AI persona') : 'person';
  const files = attachments.map(({ name }) => escapeName(name)).join(', ');
  const heading = `## ${escapeName(authorName)} (${kind}), ${shortTime(at)}`;
  return [heading, text && quoted(text), files && `Attached: ${files}`].filter(Boolean).join('\n\n');
}

function markdownLayout(name: string, exportedAt: number): Layout {
  return {
    name,
    extension: 'md',
    separator: '\n\n',
    wrap: (body, { part, parts }) =>
      `# Conversation${parts > 1 ? `, part ${part} of ${parts}` : ''}\n\nExported from Coterie, ${shortTime(exportedAt)}.\n\n${body}\n`,
  };
}

export const EXPORT_FORMATS = ['md', 'json'] as const;
const FILE_NAME = 'conversation';

interface ConversationExport {
  channel: string;
  /** Undefined when nothing has been answered yet. */
  conversation: Conversation | undefined;
  format: (typeof EXPORT_FORMATS)[number];
  maxFileBytes: number;
}

/** The conversation in order, then whatever still awaits its turn. */
async function* messagesOf(store: Store, { channel, conversation }: ConversationExport): AsyncGenerator<Message> {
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
  request: ConversationExport,
): Promise<{ files: TextFile[]; messages: number }> {
  const entries: string[] = [];
  const json = request.format === 'json';
  for await (const message of messagesOf(store, request)) entries.push(json ? toJson(message) : markdownEntry(message));
  if (entries.length === 0) return { files: [], messages: 0 };

  const head = { format: 'coterie-conversation', version: 1, exportedAt: isoTime(clock.now()) };
  const layout = json ? jsonLayout(FILE_NAME, head, 'messages') : markdownLayout(FILE_NAME, clock.now());
  return { files: packFiles(layout, entries, request.maxFileBytes), messages: entries.length };
}

type Whose = Pick<Member, 'space' | 'person'>;

async function* recordsOf({ store, features }: Core, whose: Whose): AsyncGenerator<object> {
  for await (const message of rowsOf(store.messages, whose, ['storedAt', 'arrival'])) {
    const { channel, authorName: author, persona, text, embeds, prepared } = message;
    // Links to files are left out: they may carry a platform's credentials. An upload's own data is no link.
    const attachments = message.attachments.map(({ name, text, url }) => ({
      name,
      text,
      data: url.startsWith('data:') ? url : undefined,
    }));
    const shown = embeds.length > 0 ? embeds : undefined;
    yield {
      kind: 'message',
      at: isoTime(message.at),
      channel,
      author,
      persona,
      text,
      embeds: shown,
      attachments,
      prepared,
    };
  }
  for await (const { at, channel, decision } of rowsOf(store.turns, whose, ['storedAt'])) {
    const { reason, tone, stage, signals } = decision;
    const speakers = decision.speakers.map(({ persona }) => persona);
    yield { kind: 'decision', at: isoTime(at), channel, speakers, reason, tone, stage, signals };
  }
  for (const feature of features) yield* feature.personalData?.(store, whose) ?? [];
}

/** What a space holds of one person: their messages, the replies to them, the decisions on them, notes, and their ratings. */
export async function exportPerson(core: Core, whose: Whose, maxFileBytes: number): Promise<TextFile[]> {
  const { store, clock } = core;
  const { optedOut, bond } = await loadMember(store, whose.space, whose.person);
  const entries: string[] = [];
  for await (const record of recordsOf(core, whose)) entries.push(jsonEntry(record));
  const about = { ...whose, optedOut, depth: bond.depth, vulnerability: bond.vulnerability };
  const head = { format: 'coterie-personal-data', version: 1, exportedAt: isoTime(clock.now()), ...about };
  return packFiles(jsonLayout('my-data', head, 'records'), entries, maxFileBytes);
}
