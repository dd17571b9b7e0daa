import type { Conversation } from '../../src/domain/conversation.js';
import { PlatformError, UsageError } from '../../src/domain/errors.js';
import { HOUR } from '../../src/domain/time.js';
import { claimOnce } from '../../src/store/bookkeeping.js';
import { plain } from '../../src/text/format.js';
import { bestEffort } from '../../src/turn/notices.js';
import type { Context } from './command.js';

export function isAlone({ place, platform }: Context): boolean {
  return place.kind === 'dm' || platform.inProcess;
}

/** A platform may deliver a call twice. True the first time that the call gets to this step. */
export async function once({ core, platform, channel, id }: Context, step: string): Promise<boolean> {
  return platform.inProcess || claimOnce(core, `command/${channel.id}/${id}/${step}`, core.clock.now() + HOUR);
}

/** Tells the others in the channel what the caller did, in Markdown. A failure does not undo it. */
export async function tellChannel(context: Context, deed: string): Promise<{ postId?: string; problem?: string }> {
  const { core, platform, place, actor } = context;
  if (isAlone(context) || !(await once(context, 'announce'))) return {};
  const announcing = platform.announce(place, `${plain(actor.name)} ${deed}`);
  await bestEffort(core, place, announcing);
  return announcing.then(
    (postId) => ({ postId }),
    (error) => ({ problem: error instanceof PlatformError ? error.message : undefined }),
  );
}

/** In a shared channel, a conversation belongs to those who took part in it, and to admins. */
export async function requirePart(context: Context, conversation: Conversation | undefined): Promise<void> {
  const { core, admin, actor } = context;
  if (!conversation || conversation.state === 'reset' || admin || isAlone(context)) return;
  const [anyones, theirs] = await Promise.all([
    core.store.messages.count({ conversation: conversation.id }, 1),
    core.store.messages.count({ conversation: conversation.id, person: actor.id }, 1),
  ]);
  if (anyones > 0 && theirs === 0) {
    throw new UsageError('Only those who took part in this conversation, and admins, can do that.');
  }
}
