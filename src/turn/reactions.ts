import type { Core } from '../core/core.js';
import type { ReactionTarget } from '../core/feature.js';
import { postKey } from '../domain/place.js';
import type { Reaction } from '../ports/inbox.js';
import { removeReply, takeDown } from '../privacy/messages.js';
import { serves } from '../store/channels.js';
import { isAdmin, loadSpace } from '../store/spaces.js';

const REMOVE = '❌';

async function remove(
  core: Core,
  { actor, removed }: Reaction,
  { link, reply, place, space }: ReactionTarget,
): Promise<void> {
  if (removed || (actor.id !== link.person && !isAdmin(space, actor))) return;
  if (reply) {
    await removeReply(core, place, reply);
    return;
  }
  const parts = link.message ? await core.store.posts.find({ message: link.message }) : [link];
  const postIds = parts.map(({ id }) => id.slice(postKey(place, '').length));
  await takeDown(core, place, postIds);
}

/** ❌ removes a persona's post. Any other reaction to one goes to the features. */
export async function onReaction(core: Core, reaction: Reaction): Promise<void> {
  const { store, policy } = core;
  const emoji = reaction.emoji.replace('\ufe0f', '');
  if (!serves(policy, reaction.place)) return;

  const link = await store.posts.get(postKey(reaction.place, reaction.messageId));
  if (!link) return;
  const [reply, channel, space] = await Promise.all([
    link.message ? store.messages.get(link.message) : undefined,
    store.channels.get(link.channel),
    loadSpace(store, link.space),
  ]);
  // A reaction may name a thread's parent, and the stored channel knows the thread itself.
  const target = { link, reply, space, place: channel?.place ?? reaction.place };
  if (emoji === REMOVE) return remove(core, reaction, target);
  for (const feature of core.features) await feature.onReaction?.(core, { ...reaction, emoji }, target);
}
