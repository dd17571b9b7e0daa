// A reply can repeat what it was shown. When that is erased, so is every reply that repeats it: later in
// the same conversation, and in any other that recalled it.

import type { Eraser, Shown } from '../core/feature.js';
import type { Citation, Message } from '../domain/message.js';
import type { Turn } from '../domain/turn.js';
import type { Where } from '../ports/database.js';
import { discardSummaryOf } from '../store/conversations.js';
import { CHRONOLOGICAL } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import type { Fingerprint } from '../text/fingerprint.js';
import { fingerprint, repeatsAny, shared, without } from '../text/fingerprint.js';
import { contentOf } from '../text/format.js';
import { oncePer } from '../util/memo.js';

interface Search {
  conversation: string;
  sources: Fingerprint[];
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
async function eraseReplies(eraser: Eraser, replies: Message[], terms: Fingerprint): Promise<void> {
  for (const reply of replies) {
    await eraseMessage(eraser, reply);
    await eraseCiting(eraser, { source: reply.id }, terms);
  }
}

/** A name of someone there, or a word that is still in some person's message, did not have to come from the source. */
export async function eraseEchoes(eraser: Eraser, { conversation, sources, fromTurn, ignore }: Search): Promise<void> {
  const terms = new Set(sources.flatMap((source) => [...source]));
  const suspects: Message[] = [];
  for await (const message of rowsOf(eraser.store.messages, { conversation }, CHRONOLOGICAL)) {
    if (terms.size === 0) return;
    for (const term of fingerprint(message.authorName)) terms.delete(term);
    if (ignore?.(message)) continue;
    if (!message.persona) for (const term of fingerprint(contentOf(message))) terms.delete(term);
    else if (message.turn >= fromTurn && shared(fingerprint(message.text), terms).size > 0) suspects.push(message);
  }
  const onlyThere = sources.map((source) => shared(source, terms));
  await eraseReplies(
    eraser,
    suspects.filter(({ text }) => repeatsAny(text, onlyThere)),
    terms,
  );
  await eraseCiting(eraser, { source: conversation }, terms);
}

/** Erases the replies that cite these sources, or with `only`, those terms of them. */
export async function eraseCiting(eraser: Eraser, where: Where<Citation>, only?: Fingerprint): Promise<void> {
  const { store } = eraser;
  for (const citation of await store.citations.find(where)) {
    const terms = new Set(citation.terms.filter((term) => only?.has(term) ?? true));
    if (terms.size === 0) continue;
    const reply = await store.messages.get(citation.reply);
    await store.citations.delete({ id: citation.id });
    if (!reply) continue;
    await eraseReplies(eraser, [reply], terms);
    await eraseEchoes(eraser, { conversation: citation.conversation, sources: [terms], fromTurn: reply.turn });
  }
}

/** Erases what the cast repeated to others, in one conversation, of what was said by and to some people. */
export async function eraseEchoesOf(eraser: Eraser, conversation: string, people: readonly string[]): Promise<void> {
  const { store } = eraser;
  const tookPart = await store.messages.distinct('person', { conversation });
  if (tookPart.every((person) => people.includes(person))) return;
  const sources: Fingerprint[] = [];
  let fromTurn = Number.POSITIVE_INFINITY;
  for await (const message of rowsOf(store.messages, { conversation }, CHRONOLOGICAL)) {
    if (message.persona || !people.includes(message.person)) continue;
    sources.push(fingerprint(contentOf(message)));
    fromTurn = Math.min(fromTurn, message.turn);
  }
  await eraseEchoes(eraser, { conversation, sources, fromTurn, ignore: ({ person }) => people.includes(person) });
}

/** The words of these rows that are no longer in the store. */
async function lostTerms(shown: Shown[]): Promise<Set<number>> {
  const idsIn = (table: Shown['table']): string[] => shown.filter((row) => row.table === table).map(({ id }) => id);
  const tables = [...new Set(shown.map(({ table }) => table))];
  const rows = (await Promise.all(tables.map((table) => table.find({ id: { in: idsIn(table) } })))).flat();
  const now = new Map(rows.map((row) => [row.id, 'attachments' in row ? contentOf(row as Message) : row.text]));
  const changed = shown.filter(({ id, text }) => now.get(id) !== text);
  return new Set(changed.flatMap(({ id, text }) => [...without(fingerprint(text), fingerprint(now.get(id) ?? ''))]));
}

/** A reply that grows is checked many times against the same rows. */
const printOf = oncePer((row: Shown) => fingerprint(row.text));

/** Whether a reply repeats words that have been erased since it was shown them, and that are not `given` to it anyway. */
export async function repeatsErased(reply: string, shown: Shown[], given: string[]): Promise<boolean> {
  const known = fingerprint(given.join('\n'));
  const said = without(fingerprint(reply), known);
  const repeated = shown.filter((row) => shared(said, printOf(row)).size > 0);
  const lost = without(await lostTerms(repeated), known);
  return (
    lost.size > 0 &&
    repeatsAny(
      reply,
      repeated.map((row) => shared(printOf(row), lost)),
    )
  );
}

/** What a turn has written, and from what. */
interface Written {
  replies: Message[];
  /** What its tools are about to store. It is cited as part of the first reply, and so is erased with that. */
  effects: string;
  shown: Shown[];
  /** Of the cast and the person. */
  names: string[];
}

/**
 * Records what a turn repeats where `eraseEchoes` would not look. Then it reads the sources again, because one may have
 * been erased while the model was writing. False if one was.
 */
export async function citeSources(
  eraser: Eraser,
  turn: Turn,
  { replies, effects, shown, names }: Written,
): Promise<boolean> {
  const { store } = eraser;
  const { space, conversation, person, storedAt } = turn;
  if (!conversation) return true;
  // What the person has just said themselves did not have to come from elsewhere.
  const asked = shown.filter(({ id }) => turn.messages.includes(id)).map(({ text }) => text);
  const given = fingerprint([...asked, ...names].join('\n'));
  const sources = shown.map((row) => ({ row, print: printOf(row) }));
  const texts = replies.map(({ id, text }) => ({ reply: id, text, isEffect: false }));
  if (replies[0] && effects) texts.push({ reply: replies[0].id, text: effects, isEffect: true });

  const citations = new Map<string, Citation>();
  const repeated = new Set<Shown>();
  for (const { reply, text, isEffect } of texts) {
    const said = fingerprint(text);
    for (const { row, print } of sources) {
      if (shared(said, print).size === 0) continue;
      repeated.add(row);
      const news = without(print, given);
      if ((row.conversation === conversation && !isEffect) || !repeatsAny(text, [news])) continue;
      const id = `${reply}<${row.source}`;
      const terms = [...new Set([...(citations.get(id)?.terms ?? []), ...shared(said, news)])];
      const source = {
        source: row.source,
        sourceChannel: row.channel,
        sourceConversation: row.conversation,
        sourcePerson: row.person,
      };
      citations.set(id, { id, space, reply, conversation, person, ...source, terms, storedAt });
    }
  }
  await store.citations.put(...citations.values());

  const lost = await lostTerms([...repeated]);
  if (lost.size === 0) return true;
  await eraseEchoes(eraser, { conversation, sources: [lost], fromTurn: turn.number });
  await store.database.scrub();
  return false;
}
