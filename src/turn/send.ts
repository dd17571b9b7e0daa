import type { Core } from '../core/core.js';
import type { TurnContext } from '../core/turn.js';
import type { Persona } from '../domain/cast.js';
import { PlatformError } from '../domain/errors.js';
import type { Message, PostLink } from '../domain/message.js';
import { channelKey, type Place, postKey } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import type { Post } from '../ports/platform.js';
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

/** Posts exactly once: after any attempt whose fate is unknown, it looks in the channel before trying again. */
function postOnce({ core, lease }: TurnContext, reply: Message, post: Post, triedBefore: boolean): Promise<string> {
  const { place } = lease.channel;
  async function lookThenPost(attempt: number): Promise<string> {
    const landed = triedBefore || attempt > 1 ? await findLanded(core, place, reply, post) : undefined;
    if (landed) return landed;
    lease.assertHeld();
    return core.platform(place.platform).post(place, post, lease.signal);
  }
  const backoff: Backoff = (error, attempt) => {
    if (!(error instanceof PlatformError) || error.outcome === 'refused' || attempt === ATTEMPTS) return undefined;
    core.monitor.event('postUnsure', { platform: place.platform, cause: error.message, attempt });
    return SETTLING_MS * attempt;
  };
  return retry(lookThenPost, backoff, { clock: core.clock, signal: lease.signal });
}

interface Sending {
  reply: Message;
  persona: Persona;
  /** The reply was saved just now, so its first part is not in the channel. */
  fresh: boolean;
  betweenParts(): Promise<void>;
}

/** Posts what is left of a saved reply. Each part is marked as tried before it is sent, and recorded after. */
export async function send(context: TurnContext, { reply, persona, fresh, betweenParts }: Sending): Promise<void> {
  const {
    core,
    channel: { place },
  } = context;
  const { messages } = core.store;
  const parts = splitMessage(reply.text, core.platform(place.platform).maxPostLength);
  let { postIds } = reply;
  for (const [index, text] of parts.entries()) {
    if (index < postIds.length) continue;
    if (index > 0) await betweenParts();
    const marked = index < reply.partsTried;
    if (!marked) await messages.patch({ id: reply.id }, { partsTried: index + 1 });
    const post: Post = { key: `${reply.id}/${reply.storedAt}/${index}`, persona, text, kind: 'reply' };
    const postId = await postOnce(context, { ...reply, postIds }, post, marked && !fresh);
    postIds = [...postIds, postId];
    await linkPost(core, place, postId, { person: reply.person, persona: persona.id, message: reply.id });
    await messages.patch({ id: reply.id }, { postIds, state: postIds.length === parts.length ? 'done' : 'sending' });
  }
}
