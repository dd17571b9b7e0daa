import type { Core } from '../core.js';
import type { Message, PostLink } from '../domain/message.js';
import { type Place, postKey } from '../domain/place.js';
import type { Space } from '../domain/space.js';
import type { Reaction } from '../ports/inbox.js';
import { loadChannel, serves } from '../records/channels.js';
import { requestStudy } from '../records/learning.js';
import { isAdmin } from '../records/rights.js';
import { loadMember, loadSpace } from '../records/spaces.js';
import { removeReply, takeDown } from './remove-reply.js';

const RATINGS = new Map([
  ['👍', 5],
  ['👎', 1],
]);
const REMOVE = '❌';

/** The persona's post that was reacted to. */
interface Target {
  link: PostLink;
  /** Undefined for a stage action, and for a reply that has been erased since. */
  reply: Message | undefined;
  place: Place;
  space: Space;
}

async function rate(core: Core, { actor, removed }: Reaction, target: Target, rating: number): Promise<void> {
  const { store, clock } = core;
  const { reply, place, space } = target;
  if (!reply?.conversation) return;
  const id = `${reply.id}/${actor.id}`;
  if (removed) {
    // Taking back a 👍 leaves a later 👎 alone.
    await store.feedback.delete({ id, rating });
    return requestStudy(store, reply.conversation);
  }
  const [member, { conduct }] = await Promise.all([loadMember(store, space.id, actor.id), loadChannel(core, place)]);
  if (member.optedOut || space.ignored.includes(actor.id) || conduct.mode === 'off') return;
  const about = { space: space.id, conversation: reply.conversation, message: reply.id };
  await store.feedback.put({ id, ...about, person: actor.id, rating, storedAt: clock.now() });
  await requestStudy(store, reply.conversation);
}

async function remove(core: Core, { actor, removed }: Reaction, { link, reply, place, space }: Target): Promise<void> {
  if (removed || (actor.id !== link.person && !isAdmin(space, actor))) return;
  if (reply) {
    await removeReply(core, place, reply);
    return;
  }
  const parts = link.message ? await core.store.posts.find({ message: link.message }) : [link];
  const postIds = parts.map(({ id }) => id.slice(postKey(place, '').length));
  await takeDown(core, place, postIds);
}

/** 👍 and 👎 rate a reply, and ❌ removes it. */
export async function onReaction(core: Core, reaction: Reaction): Promise<void> {
  const { store, policy } = core;
  const emoji = reaction.emoji.replace('\ufe0f', '');
  const rating = RATINGS.get(emoji);
  if ((rating === undefined && emoji !== REMOVE) || !serves(policy, reaction.place)) return;

  const link = await store.posts.get(postKey(reaction.place, reaction.messageId));
  if (!link) return;
  const [reply, channel, space] = await Promise.all([
    link.message ? store.messages.get(link.message) : undefined,
    store.channels.get(link.channel),
    loadSpace(store, link.space),
  ]);
  // A reaction may name a thread's parent, and the stored channel knows the thread itself.
  const target = { link, reply, space, place: channel?.place ?? reaction.place };
  await (rating === undefined ? remove(core, reaction, target) : rate(core, reaction, target, rating));
}
