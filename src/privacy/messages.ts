import leven from 'leven';
import type { Core } from '../core/core.js';
import type { Eraser } from '../core/feature.js';
import { PlatformError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Edit, Message } from '../domain/message.js';
import { typedIn, withTranscripts } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, messageKey, postKey } from '../domain/place.js';
import { discardSummaryOf } from '../store/conversations.js';
import { messageAt } from '../store/messages.js';
import type { Store } from '../store/store.js';
import type { Fingerprint } from '../text/fingerprint.js';
import { fingerprint, without } from '../text/fingerprint.js';
import { contentOf } from '../text/format.js';
import { eraseCiting, eraseEchoes, eraseMessage } from './echoes.js';
import { markErased } from './tombstones.js';

const TYPO_LETTERS = 3;

/** The replies of the turn that answered a person's message. */
export async function answersTo(store: Store, question: Message): Promise<Message[]> {
  const { conversation, turn } = question.retried ?? question;
  if (question.persona || !conversation) return [];
  return (await store.messages.find({ conversation, turn })).filter((message) => message.persona);
}

/** Erases what repeats the words that a message has lost. */
async function eraseRepeats(eraser: Eraser, message: Message, terms: Fingerprint): Promise<void> {
  const { id, conversation, turn } = message;
  if (conversation)
    await eraseEchoes(eraser, { conversation, sources: [terms], fromTurn: turn, ignore: (other) => other.id === id });
  await eraseCiting(eraser, { source: id }, terms);
}

/** Erases a message, the answers to it, and all that was written from it. The caller scrubs the files. */
export async function deleteMessage(eraser: Eraser, message: Message): Promise<void> {
  const { store } = eraser;
  const names = (await answersTo(store, message)).map(({ authorName }) => authorName);
  const terms = without(fingerprint(contentOf(message)), fingerprint(names.join('\n')));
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
  const message = await messageAt(store, place, externalId);
  await markErased(store, [id], clock.now());
  // Talk around the cast is dropped after a while, but a reply may repeat it, and the files may still hold it.
  if (!message && !(await store.channels.get(channelKey(place)))) return;
  await (message ? deleteMessage(core, message) : eraseCiting(core, { source: id }));
  await store.database.scrub();
}

/** An edit that only mends the spelling leaves the answers true. */
function isTypoFix(before: string, after: string): boolean {
  const digits = (text: string): string => text.replace(/\D/g, '');
  return digits(before) === digits(after) && leven(before, after, { maxDistance: TYPO_LETTERS + 1 }) <= TYPO_LETTERS;
}

/** Later prompts, exports and memory follow an edit. It starts no turn. */
export async function editMessage(core: Core, place: Place, externalId: string, edit: Edit): Promise<void> {
  const { store } = core;
  const { editedAt, files, embeds } = edit;
  const id = messageKey(channelKey(place), externalId);
  const given = edit.text?.slice(0, LIMITS.messageCharacters);
  const message = await store.messages.get(id);
  if (!message) return given === undefined ? undefined : editDropped(core, place, id, given);
  const attachments = message.attachments.filter(({ name }) => files?.includes(name) ?? true);
  const text = withTranscripts(given ?? typedIn(message), attachments);
  const sameFiles = attachments.length === message.attachments.length;
  if ((editedAt ?? Infinity) < message.editedAt) return;
  if (message.text === text && sameFiles) {
    // A link's preview comes after the message, and is no edit.
    if (embeds && embeds.join() !== message.embeds.join()) await store.messages.patch({ id }, { embeds });
    return;
  }
  const now = contentOf({ text, embeds: embeds ?? message.embeds, attachments });
  const terms = without(fingerprint(contentOf(message)), fingerprint(now));
  await eraseRepeats(core, message, terms);
  const edited = await store.messages.patch(
    { id },
    { text, embeds, editedAt, attachments: sameFiles ? undefined : attachments },
  );
  core.monitor.event('messageEdited', { platform: place.platform, channel: message.channel });
  for (const feature of core.features) if (edited) await feature.messageEdited?.(core, edited);
  await discardSummaryOf(store, message);
  if (sameFiles && text.includes(message.text)) return;
  // An answer to the old words stays in its conversation, where it is on screen, but is recalled no more.
  for (const answer of sameFiles && isTypoFix(message.text, text) ? [] : await answersTo(store, message)) {
    for (const feature of core.features) await feature.eraseMessage?.(core, answer);
  }
  await eraseRepeats(core, message, terms);
  await store.database.scrub();
}

/** Of talk around the cast that has been dropped, only the words that replies repeat are known. */
async function editDropped(eraser: Eraser, place: Place, source: string, text: string): Promise<void> {
  const { store } = eraser;
  if (!(await store.channels.get(channelKey(place)))) return;
  const cited = new Set((await store.citations.find({ source })).flatMap(({ terms }) => terms));
  await eraseCiting(eraser, { source }, without(cited, fingerprint(text)));
  await store.database.scrub();
}

/** The platform's ids for these posts' audio, where that is apart from them. */
export async function audioOf({ store }: Core, place: Place, postIds: readonly string[]): Promise<string[]> {
  const links = await store.posts.find({ id: { in: postIds.map((id) => postKey(place, id)) } });
  return links.flatMap(({ audio }) => audio ?? []);
}

/** False if any had to stay in the channel. */
export async function takeDown(core: Core, place: Place, postIds: readonly string[]): Promise<boolean> {
  let allGone = true;
  for (const postId of [...postIds, ...(await audioOf(core, place, postIds))]) {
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
