import type { Core } from '../core.js';
import { PlatformError } from '../domain/errors.js';
import type { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { deleteMessage } from '../privacy/messages.js';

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
  await deleteMessage(core.store, reply);
  await core.store.database.scrub();
  return takeDown(core, place, reply.postIds);
}
