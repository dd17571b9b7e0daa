// A reply can repeat what it was shown. When that is erased, so is every reply that repeats it: later in
// the same conversation, and in any other that recalled it. Words are compared as hashes of their stems.

import type { Eraser, Shown } from '../core/feature.js';
import type { Citation, Message } from '../domain/message.js';
import type { Turn } from '../domain/turn.js';
import type { Where } from '../ports/database.js';
import { discardSummaryOf } from '../store/conversations.js';
import { CHRONOLOGICAL } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import { contentOf } from '../text/format.js';
import { isEveryday, termsOf } from '../text/terms.js';

/** A text repeats a source if they share one unusual word, two everyday ones, or any word of a very short source. */
function repeats(text: readonly number[], source: ReadonlySet<number>): boolean {
  const weight = (terms: number[]): number => terms.reduce((sum, term) => sum + (isEveryday(term) ? 0.5 : 1), 0);
  const shared = weight([...new Set(text)].filter((term) => source.has(term)));
  return shared >= 1 || (shared > 0 && source.size <= 2);
}

interface Search {
  conversation: string;
  terms: Iterable<number>;
  /** Nothing before this turn was written from the words. */
  fromTurn: number;
  /** The messages that are being erased or changed anyway. */
  ignore?(message: Message): boolean;
}

/** Takes one message out of later prompts, exports and every feature. `deleteMessage` also follows what repeats it. */
export async function eraseMessage(eraser: Eraser, message: Message): Promise<void> {
  const { store, features } = eraser;
  await store.messages.delete({ id: message.id });
  for (const feature of features) await feature.eraseMessage?.(eraser, message);
  if (message.persona) await store.citations.delete({ conversation: message.conversation ?? '', reply: message.id });
  await discardSummaryOf(store, message);
}

/** Erases replies, and whatever repeats those terms of them in turn. */
async function eraseReplies(eraser: Eraser, replies: Message[], terms: ReadonlySet<number>): Promise<void> {
  for (const reply of replies) {
    await eraseMessage(eraser, reply);
    await eraseCiting(eraser, { source: reply.id }, terms);
  }
}

/** A word that is still in some person's message there did not have to come from the source, and does not count. */
export async function eraseEchoes(
  eraser: Eraser,
  { conversation, terms: given, fromTurn, ignore }: Search,
): Promise<void> {
  const { store } = eraser;
  const terms = new Set(given);
  const suspects: Message[] = [];
  const isEcho = ({ text }: Message): boolean => repeats(termsOf(text), terms);
  for await (const message of rowsOf(store.messages, { conversation }, CHRONOLOGICAL)) {
    if (terms.size === 0) return;
    if (ignore?.(message)) continue;
    if (!message.persona) for (const term of termsOf(contentOf(message))) terms.delete(term);
    else if (message.turn >= fromTurn && termsOf(message.text).some((term) => terms.has(term))) suspects.push(message);
  }
  await eraseReplies(eraser, suspects.filter(isEcho), terms);
  await eraseCiting(eraser, { source: conversation }, terms);
}

/** Erases the replies that cite these sources, or with `only`, those terms of them. */
export async function eraseCiting(eraser: Eraser, where: Where<Citation>, only?: ReadonlySet<number>): Promise<void> {
  const { store } = eraser;
  for (const citation of await store.citations.find(where)) {
    const terms = new Set(citation.terms.filter((term) => only?.has(term) ?? true));
    if (terms.size === 0) continue;
    const reply = await store.messages.get(citation.reply);
    await store.citations.delete({ id: citation.id });
    if (!reply) continue;
    await eraseReplies(eraser, [reply], terms);
    await eraseEchoes(eraser, { conversation: citation.conversation, terms, fromTurn: reply.turn });
  }
}

/** Erases what the cast repeated to others, in one conversation, of what was said by and to some people. */
export async function eraseEchoesOf(eraser: Eraser, conversation: string, people: readonly string[]): Promise<void> {
  const { store } = eraser;
  const tookPart = await store.messages.distinct('person', { conversation });
  if (tookPart.every((person) => people.includes(person))) return;
  const terms = new Set<number>();
  let fromTurn = Number.POSITIVE_INFINITY;
  for await (const message of rowsOf(store.messages, { conversation }, CHRONOLOGICAL)) {
    if (message.persona || !people.includes(message.person)) continue;
    for (const term of termsOf(contentOf(message))) terms.add(term);
    fromTurn = Math.min(fromTurn, message.turn);
  }
  await eraseEchoes(eraser, { conversation, terms, fromTurn, ignore: ({ person }) => people.includes(person) });
}

/** The words of these rows that are no longer in the store. */
async function lostTerms(shown: Shown[]): Promise<Set<number>> {
  const idsIn = (table: Shown['table']): string[] => shown.filter((row) => row.table === table).map(({ id }) => id);
  const tables = [...new Set(shown.map(({ table }) => table))];
  const rows = (await Promise.all(tables.map((table) => table.find({ id: { in: idsIn(table) } })))).flat();
  const now = new Map(rows.map((row) => [row.id, 'attachments' in row ? contentOf(row as Message) : row.text]));
  return new Set(shown.flatMap(({ id, text }) => removedTerms(text, now.get(id) ?? '')));
}

export function removedTerms(before: string, after: string): number[] {
  if (before === after) return [];
  const kept = new Set(termsOf(after));
  return termsOf(before).filter((term) => !kept.has(term));
}

/**
 * Records what a turn's replies repeat from outside their conversation. Then it reads the sources again, because one
 * may have been erased while the model was writing.
 */
export async function citeSources(eraser: Eraser, turn: Turn, replies: Message[], shown: Shown[]): Promise<void> {
  const { store } = eraser;
  const { space, conversation, person, storedAt } = turn;
  if (!conversation) return;
  const asked = new Set(shown.filter(({ id }) => turn.messages.includes(id)).flatMap(({ text }) => termsOf(text)));
  const citations = new Map<string, Citation>();
  const repeated = new Set<Shown>();
  const sources = shown.map((row) => ({ row, terms: new Set(termsOf(row.text)) }));
  for (const reply of replies) {
    const said = termsOf(reply.text);
    for (const { row, terms: own } of sources) {
      if (said.some((term) => own.has(term))) repeated.add(row);
      // What the person has just said themselves did not have to come from elsewhere.
      const news = new Set([...own].filter((term) => !asked.has(term)));
      if (row.conversation === conversation || !repeats(said, news)) continue;
      const id = `${reply.id}<${row.source}`;
      const terms = [...new Set([...(citations.get(id)?.terms ?? []), ...said.filter((term) => news.has(term))])];
      const source = {
        source: row.source,
        sourceChannel: row.channel,
        sourceConversation: row.conversation,
        sourcePerson: row.person,
      };
      citations.set(id, { id, space, reply: reply.id, conversation, person, ...source, terms, storedAt });
    }
  }
  await store.citations.put(...citations.values());
  const lost = await lostTerms([...repeated]);
  if (lost.size === 0) return;
  await eraseEchoes(eraser, { conversation, terms: lost, fromTurn: turn.number });
  await store.database.scrub();
}
