// What a person's chat shows: the store's messages, conversation by conversation, with the notices among them.

import type { Core } from '../../src/core/core.js';
import type { Conversation } from '../../src/domain/conversation.js';
import type { Message } from '../../src/domain/message.js';
import { type Actor, channelKey } from '../../src/domain/place.js';
import { type Turn, turnKey } from '../../src/domain/turn.js';
import { openAt } from '../../src/store/conversations.js';
import { CHRONOLOGICAL } from '../../src/store/messages.js';
import type { Store } from '../../src/store/store.js';
import { type Line, type Note, webPlace } from './platform.js';

export interface ConversationView {
  id: string;
  startedAt: number;
  /** The next message will belong to it. */
  open: boolean;
}

export interface Timeline {
  /** Oldest first, except that a conversation that was reopened comes last. */
  lines: Line[];
  conversations: ConversationView[];
  hasEarlier: boolean;
}

/** The latest messages of these conversations, which are given latest first. It reads one more than `count`, if there is one. */
async function latestIn(store: Store, conversations: Conversation[], count: number): Promise<Message[]> {
  const found: Message[] = [];
  for (const { id } of conversations) {
    const limit = count + 1 - found.length;
    if (limit === 0) break;
    found.push(
      ...(await store.messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, descending: true, limit })),
    );
  }
  return found.reverse();
}

/** Puts each message that belongs to no conversation after those of earlier turns. */
function withAsides(messages: Message[], asides: Message[], hasEarlier: boolean): Message[] {
  const all = [...messages];
  for (const aside of asides) {
    if (all.some(({ id }) => id === aside.id)) continue;
    const { conversation, turn, arrival } = aside;
    const isBefore = (other: Message): boolean => (other.turn - turn || other.arrival - arrival) < 0;
    const after = all.findLastIndex(
      (other) => isBefore(other) && !(aside.retried && other.conversation !== conversation),
    );
    if (after >= 0 || !hasEarlier) all.splice(after + 1, 0, aside);
  }
  return all;
}

function wentUnanswered({ decision, outcomes }: Turn): boolean {
  const results = outcomes.map(({ result }) => result);
  return decision.source === 'limit' || (results.includes('failed') && !results.includes('posted'));
}

/** The ids of the messages that were owed an answer, and got none. */
async function unansweredAmong(store: Store, messages: Message[]): Promise<Set<string>> {
  const answered = new Set(messages.filter(({ persona }) => persona).map(({ turn }) => turn));
  const alone = messages.filter(({ state, turn }) => state === 'done' && !answered.has(turn));
  const turns = await store.turns.find({ id: { in: alone.map(({ channel, turn }) => turnKey(channel, turn)) } });
  const parked = messages.filter(({ state }) => state === 'parked').map(({ id }) => id);
  return new Set([...parked, ...turns.filter(wentUnanswered).flatMap((turn) => turn.messages.slice(-1))]);
}

function commandOf({ request, externalId }: Message): string | undefined {
  if (!request || externalId) return undefined;
  return request.kind === 'ask' ? `/ask ${request.personas.join(' ')}` : `/${request.kind}`;
}

async function linesOf(store: Store, actor: Actor, messages: Message[]): Promise<Line[]> {
  const rated = messages.filter(({ persona }) => persona).map(({ id }) => `${id}/${actor.id}`);
  const [unanswered, feedback] = await Promise.all([
    unansweredAmong(store, messages),
    store.feedback.find({ id: { in: rated } }),
  ]);
  const ratings = new Map(feedback.map(({ message, rating }) => [message, rating > 3 ? 'up' : 'down'] as const));
  return messages.flatMap((message): Line[] => {
    const { channel, state, persona, authorName: name, text, conversation, storedAt: at } = message;
    const id = persona ? message.postIds[0] : message.id.slice(channel.length + 1);
    if (!id) return [];
    const shared = { id, at, persona, name, text, conversation };
    if (persona) return [{ ...shared, kind: 'reply', rating: ratings.get(message.id) }];
    const status = state === 'pending' ? 'waiting' : unanswered.has(message.id) ? 'unanswered' : undefined;
    const files = message.attachments.map((file) => file.name);
    return [{ ...shared, kind: 'said', files, command: commandOf(message), status }];
  });
}

/** A message that is asked again has a new time, and so loses the notice of its failure. */
function markOf(line: Line | undefined): string {
  return line ? `${line.id} ${line.at}` : '';
}

/** Puts each note after the message that it follows, and drops for good those whose message is gone. */
function withNotes(lines: Line[], notes: Set<Note>, known: Note[]): Line[] {
  const following = new Map<string, Line[]>(['', ...lines.map(markOf)].map((mark) => [mark, []]));
  const lastSaid = lines.findLast(({ kind }) => kind === 'said');
  for (const note of known.filter((each) => notes.has(each))) {
    const { line } = note;
    note.follows ??= markOf(lines.findLast(({ at }) => at <= line.at));
    const others = following.get(note.follows);
    if (!others || others.some(({ text }) => text === line.text)) notes.delete(note);
    // A question from Coterie is over once they have said something else.
    else others.push(!line.command && lastSaid && lastSaid.at > line.at ? { ...line, buttons: undefined } : line);
  }
  return [...(following.get('') ?? []), ...lines.flatMap((line) => [line, ...(following.get(markOf(line)) ?? [])])];
}

export async function readTimeline(core: Core, actor: Actor, notes: Set<Note>, count: number): Promise<Timeline> {
  const { store, clock } = core;
  const channel = channelKey(webPlace(actor.id));
  // A later note may follow a message that is saved after these reads.
  const known = [...notes];
  // These are read first, so that a message whose turn ends meanwhile is found twice and not missed.
  const unfiled = await store.messages.find({ channel, conversation: null }, { orderBy: CHRONOLOGICAL });
  const [row, conversations] = await Promise.all([
    store.channels.get(channel),
    store.conversations.find({ channel }, { orderBy: ['number'], descending: true, limit: count + 1 }),
  ]);
  const found = await latestIn(store, conversations, count);
  const hasEarlier = found.length > count || conversations.length > count;
  const open = openAt(conversations[0], clock.now());
  const upcoming = { turn: (row?.turns ?? 0) + 1, conversation: open?.id ?? null };
  const asides = unfiled.map((message) =>
    message.turn > 0 ? message : { ...message, ...(message.retried ?? upcoming) },
  );
  const messages = withAsides(found.slice(-count), asides, hasEarlier);
  const shown = new Set(messages.map(({ conversation }) => conversation));
  return {
    lines: withNotes(await linesOf(store, actor, messages), notes, known),
    conversations: conversations
      .filter(({ id }) => shown.has(id))
      .map(({ id, startedAt }) => ({ id, startedAt, open: id === open?.id })),
    hasEarlier,
  };
}
