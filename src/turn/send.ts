import type { Core } from '../core/core.js';
import type { TurnContext } from '../core/turn.js';
import type { Persona } from '../domain/cast.js';
import { PlatformError } from '../domain/errors.js';
import type { Message, PostLink } from '../domain/message.js';
import { channelKey, type Place, postKey } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import type { Post } from '../ports/platform.js';
import { audioOf, takeDown } from '../privacy/messages.js';
import { splitMessage } from '../text/split.js';
import type { Backoff } from '../util/async.js';
import { retry } from '../util/async.js';

const ATTEMPTS = 4;
/** A post that was answered with an error can still be on its way into the channel. */
const SETTLING_MS = 0.5 * SECOND;
/** Our clock and the platform's need not agree. */
const CLOCK_MARGIN = 5 * SECOND;

export async function linkPost(
  { store, clock }: Core,
  place: Place,
  postId: string,
  whose: Pick<PostLink, 'person' | 'persona' | 'message'>,
): Promise<void> {
  const where = { space: place.space, channel: channelKey(place) };
  await store.posts.put({ id: postKey(place, postId), ...where, ...whose, storedAt: clock.now() });
}

/** A post in the channel that matches, and is not known to be another reply or an earlier part of this one. */
async function findLanded(core: Core, place: Place, reply: Message, post: Post): Promise<string | undefined> {
  // By our clock or the platform's, whichever is behind.
  const since = Math.min(reply.storedAt, reply.at) - CLOCK_MARGIN;
  for (const id of await core.platform(place.platform).findPosts(place, post, since)) {
    const link = await core.store.posts.get(postKey(place, id));
    if (!link || (link.message === reply.id && !reply.postIds.includes(id))) return id;
  }
  return undefined;
}

/** Repeats a call to the platform whose fate is unknown. */
function persistently<Result>(
  { core, lease }: TurnContext,
  call: (attempt: number) => Promise<Result>,
): Promise<Result> {
  const backoff: Backoff = (error, attempt) => {
    if (!(error instanceof PlatformError) || error.outcome === 'refused' || attempt === ATTEMPTS) return undefined;
    core.monitor.event('postUnsure', { platform: lease.channel.platform, cause: error.message, attempt });
    return SETTLING_MS * attempt;
  };
  return retry(call, backoff, { clock: core.clock, signal: lease.signal });
}

/** Posts exactly once: after any attempt whose fate is unknown, it looks in the channel before trying again. */
function postOnce(context: TurnContext, reply: Message, post: Post, triedBefore: boolean): Promise<string> {
  const { core, lease } = context;
  const { place } = lease.channel;
  return persistently(context, async (attempt) => {
    const landed = triedBefore || attempt > 1 ? await findLanded(core, place, reply, post) : undefined;
    if (landed) return landed;
    lease.assertHeld();
    return core.platform(place.platform).post(place, post, lease.signal);
  });
}

/**
 * Takes posts of a reply out of the channel. False if any had to stay. Their links go first, or the platform's word of it
 * would erase the reply's successor.
 */
export async function unpost(core: Core, place: Place, postIds: string[]): Promise<boolean> {
  if (postIds.length === 0) return true;
  const audio = await audioOf(core, place, postIds);
  await core.store.posts.delete({ id: { in: postIds.map((id) => postKey(place, id)) } });
  return takeDown(core, place, [...postIds, ...audio]);
}

/** A saved reply on its way into the channel. */
export interface Sending {
  /** As it was last saved. */
  reply: Message;
  persona: Persona;
  /** What each post is known to say. */
  onScreen: string[];
  /** The reply was saved just now, so its first part is not in the channel. */
  fresh: boolean;
  /** False if the rest should not be sent after all. */
  betweenParts(): Promise<boolean>;
}

/** False if the reply has been erased. */
export async function saveChanges(
  { core, lease }: TurnContext,
  sending: Sending,
  changes: Partial<Message>,
): Promise<boolean> {
  lease.assertHeld();
  const saved = await core.store.messages.patch({ id: sending.reply.id }, changes);
  sending.reply = saved ?? { ...sending.reply, ...changes };
  return saved !== undefined;
}

/**
 * Makes the channel show a saved reply: it posts the parts that are missing, and edits those that have changed. Each
 * part is marked as tried before it is sent, and recorded after. False if the reply was erased or stopped meanwhile.
 */
export async function send(context: TurnContext, sending: Sending): Promise<boolean> {
  const { core, lease, channel } = context;
  const { place } = channel;
  const { persona, onScreen } = sending;
  const { id, storedAt, person, streaming } = sending.reply;
  const { maxPostLength, edits } = core.platform(place.platform);
  const parts = splitMessage(sending.reply.text, maxPostLength);

  for (const [index, text] of parts.entries()) {
    const post: Post = { key: `${id}/${storedAt}/${index}`, persona, text, kind: 'reply' };
    const posted = sending.reply.postIds[index];
    if (posted) {
      const outdated = streaming && edits && onScreen[index] !== text;
      if (outdated && !(await persistently(context, () => edits.edit(place, posted, post, lease.signal)))) return false;
    } else {
      if (index > 0 && !(await sending.betweenParts())) return false;
      const marked = index < sending.reply.partsTried;
      if (!marked && !(await saveChanges(context, sending, { partsTried: index + 1 }))) return false;
      const postId = await postOnce(context, sending.reply, post, marked && !sending.fresh);
      const postIds = [...sending.reply.postIds, postId];
      await linkPost(core, place, postId, { person, persona: persona.id, message: id });
      const done = !streaming && postIds.length === parts.length;
      if (!(await saveChanges(context, sending, { postIds, state: done ? 'done' : 'sending' }))) return false;
    }
    onScreen[index] = text;
  }
  if (streaming !== 'written') return true;
  const { postIds } = sending.reply;
  await unpost(core, place, postIds.slice(parts.length));
  return saveChanges(context, sending, { postIds: postIds.slice(0, parts.length), state: 'done', streaming: null });
}
