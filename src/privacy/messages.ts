import type { Core } from '../core/core.js';
import type { Eraser } from '../core/feature.js';
import { PlatformError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, messageKey } from '../domain/place.js';
import { discardSummaryOf } from '../store/conversations.js';
import { messageAt } from '../store/messages.js';
import type { Store } from '../store/store.js';
import { contentOf } from '../text/format.js';
import { termsOf } from '../text/terms.js';
import { eraseCiting, eraseEchoes, eraseMessage, removedTerms } from './echoes.js';
import { markErased } from './tombstones.js';

/** The replies of the turn that answered a person's message. */
async function answersTo(store: Store, { persona, conversation, turn }: Message): Promise<Message[]> {
  if (persona || !conversation) return [];
  return (await store.messages.find({ conversation, turn })).filter((message) => message.persona);
}

/** Erases what repeats the words that a message has lost. */
async function eraseRepeats(eraser: Eraser, message: Message, terms: number[]): Promise<void> {
  const { id, conversation, turn } = message;
  if (conversation)
    await eraseEchoes(eraser, { conversation, terms, fromTurn: turn, ignore: (other) => other.id === id });
  await eraseCiting(eraser, { source: id }, new Set(terms));
}

/** Erases a message, the answers to it, and all that was written from it. The caller scrubs the files. */
export async function deleteMessage(eraser: Eraser, message: Message): Promise<void> {
  const { store } = eraser;
  const terms = termsOf(contentOf(message));
  // Before, in case this is cut off, and after, for a reply that was finished in between.
  await eraseRepeats(eraser, message, terms);
  const answers = await answersTo(store, message);
  for (const each of [...answers, message]) await eraseMessage(eraser, each);
  await eraseRepeats(eraser, message, terms);
}

/** Follows the deletion of a message or a persona's post on the platform. */
export async function removeMessage(core: Core, place: Place, externalId: string): Promise<void> {
  const { store, clock } = core;
  const id = messageKey(channelKey(place), externalId);
  const [message, cited] = await Promise.all([
    messageAt(store, place, externalId),
    store.citations.count({ source: id }, 1),
  ]);
  await markErased(store, [id], clock.now());
  // Talk around the cast is dropped after a while, and a reply that repeats it is not.
  if (!message && cited === 0) return;
  await (message ? deleteMessage(core, message) : eraseCiting(core, { source: id }));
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
  if (!message) return editDropped(core, id, text);
  if (message.text === text || (editedAt ?? Infinity) < message.editedAt) return;

  const terms = removedTerms(contentOf(message), contentOf({ ...message, text }));
  await eraseRepeats(core, message, terms);
  const edited = await store.messages.patch({ id }, { text, editedAt });
  core.monitor.event('messageEdited', { platform: place.platform, channel: message.channel });
  for (const feature of core.features) if (edited) await feature.messageEdited?.(core, edited);
  await discardSummaryOf(store, message);
  if (text.includes(message.text)) return;
  // An answer to the old words stays in its conversation, where it is on screen, but is recalled no more.
  for (const answer of await answersTo(store, message)) {
    for (const feature of core.features) await feature.eraseMessage?.(core, answer);
  }
  await eraseRepeats(core, message, terms);
  await store.database.scrub();
}

/** Of talk around the cast that has been dropped, only the words that replies repeat are known. */
async function editDropped(eraser: Eraser, source: string, text: string): Promise<void> {
  const { store } = eraser;
  const kept = new Set(termsOf(text));
  const lost = (await store.citations.find({ source })).flatMap(({ terms }) => terms).filter((term) => !kept.has(term));
  if (lost.length === 0) return;
  await eraseCiting(eraser, { source }, new Set(lost));
  await store.database.scrub();
}

/** False if any had to stay in the channel. */
export async function takeDown(core: Core, place: Place, postIds: readonly string[]): Promise<boolean> {
  let allGone = true;
  for (const postId of postIds) {
    try {
      if (!(await core.platform(place.platform).removePost(place, postId))) allGone = false;
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
      core.monitor.event('platformProblem', { platform: place.platform, cause: error.message });
      allGone = false;
    }
  }
  return allGone;
}

/** Takes a reply out of memory and, where the platform allows, out of the channel. False if it is still shown. */
export async function removeReply(core: Core, place: Place, reply: Message): Promise<boolean> {
  await deleteMessage(core, reply);
  await core.store.database.scrub();
  return takeDown(core, place, reply.postIds);
}
