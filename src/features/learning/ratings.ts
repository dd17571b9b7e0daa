import type { Core } from '../../core/core.js';
import type { ReactionTarget } from '../../core/feature.js';
import type { Reaction } from '../../ports/inbox.js';
import { loadChannel } from '../../store/channels.js';
import { loadMember } from '../../store/spaces.js';
import { requestStudy } from './records.js';

const RATINGS = new Map([
  ['👍', 5],
  ['👎', 1],
]);

/** 👍 and 👎 rate a reply. */
export async function rateReply(
  core: Core,
  { actor, removed, emoji }: Reaction,
  target: ReactionTarget,
): Promise<void> {
  const { store, clock } = core;
  const { reply, place, space } = target;
  const rating = RATINGS.get(emoji);
  if (!rating || !reply?.conversation) return;
  const id = `${reply.id}/${actor.id}`;
  if (removed) {
    // Taking back a 👍 leaves a later 👎 alone.
    await store.feedback.delete({ id, rating });
    return requestStudy(store, reply.conversation);
  }
  const [member, { settings }] = await Promise.all([loadMember(store, space.id, actor.id), loadChannel(core, place)]);
  if (member.optedOut || space.ignored.includes(actor.id) || settings.mode === 'off') return;
  const about = { space: space.id, conversation: reply.conversation, message: reply.id };
  await store.feedback.put({ id, ...about, person: actor.id, rating, storedAt: clock.now() });
  await requestStudy(store, reply.conversation);
}
