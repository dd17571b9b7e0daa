import type { Core } from '../core.js';
import { LIMITS } from '../domain/limits.js';
import type { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, messageKey } from '../domain/place.js';
import { eraseMemoryOf } from '../memory/erase.js';
import { reviseMemory } from '../memory/remember.js';
import { termsOf } from '../memory/search/terms.js';
import { contentOf } from '../prompts/transcript.js';
import { eraseMessage, messageAt } from '../records/messages.js';
import { discardSummaryOf } from '../records/summaries.js';
import type { Store } from '../store/store.js';
import { eraseCiting, eraseEchoes, removedTerms } from './echoes.js';
import { markErased } from './tombstones.js';

/** The replies of the turn that answered a person's message. */
async function answersTo(store: Store, { persona, conversation, turn }: Message): Promise<Message[]> {
  if (persona || !conversation) return [];
  return (await store.messages.find({ conversation, turn })).filter((message) => message.persona);
}

/** Erases what repeats the words that a message has lost. */
async function eraseRepeats(store: Store, message: Message, terms: number[]): Promise<void> {
  const { id, conversation, turn } = message;
  if (conversation)
    await eraseEchoes(store, { conversation, terms, fromTurn: turn, ignore: (other) => other.id === id });
  await eraseCiting(store, { source: id }, new Set(terms));
}

/** Erases a message, the answers to it, and all that was written from it. The caller scrubs the files. */
export async function deleteMessage(store: Store, message: Message): Promise<void> {
  const terms = termsOf(contentOf(message));
  // Before, in case this is cut off, and after, for a reply that was finished in between.
  await eraseRepeats(store, message, terms);
  const answers = await answersTo(store, message);
  for (const each of [...answers, message]) await eraseMessage(store, each);
  await eraseRepeats(store, message, terms);
}

/** Follows the deletion of a message or a persona's post on the platform. */
export async function removeMessage({ store, clock }: Core, place: Place, externalId: string): Promise<void> {
  const id = messageKey(channelKey(place), externalId);
  const [message, cited] = await Promise.all([
    messageAt(store, place, externalId),
    store.citations.count({ source: id }, 1),
  ]);
  await markErased(store, [id], clock.now());
  // Talk around the cast is dropped after a while, and a reply that repeats it is not.
  if (!message && cited === 0) return;
  await (message ? deleteMessage(store, message) : eraseCiting(store, { source: id }));
  await store.database.scrub();
}

/** Later prompts, exports and memory follow an edit. It starts no turn. */
export async function editMessage(
  core: Core,
  place: Place,
  externalId: string,
  { text: given, editedAt }: { text: string; editedAt?: number },
): Promise<void> {
  const { store } = core;
  const id = messageKey(channelKey(place), externalId);
  const text = given.slice(0, LIMITS.messageCharacters);
  const message = await store.messages.get(id);
  if (!message) return editDropped(store, id, text);
  if (message.text === text || (editedAt ?? Infinity) < message.editedAt) return;

  const terms = removedTerms(contentOf(message), contentOf({ ...message, text }));
  await eraseRepeats(store, message, terms);
  const edited = await store.messages.patch({ id }, { text, editedAt });
  core.monitor.event('messageEdited', { platform: place.platform, channel: message.channel });
  if (edited) await reviseMemory(core, edited);
  await discardSummaryOf(store, message);
  if (text.includes(message.text)) return;
  // An answer to the old words stays in its conversation, where it is on screen, but is recalled no more.
  for (const answer of await answersTo(store, message)) await eraseMemoryOf(store, answer.id);
  await eraseRepeats(store, message, terms);
  await store.database.scrub();
}

/** Of talk around the cast that has been dropped, only the words that replies repeat are known. */
async function editDropped(store: Store, source: string, text: string): Promise<void> {
  const kept = new Set(termsOf(text));
  const lost = (await store.citations.find({ source })).flatMap(({ terms }) => terms).filter((term) => !kept.has(term));
  if (lost.length === 0) return;
  await eraseCiting(store, { source }, new Set(lost));
  await store.database.scrub();
}
