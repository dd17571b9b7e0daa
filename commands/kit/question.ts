import { UsageError } from '../../src/domain/errors.js';
import { LIMITS } from '../../src/domain/limits.js';
import type { Request } from '../../src/domain/message.js';
import { findLimit } from '../../src/model/limits.js';
import { clip, plain } from '../../src/text/format.js';
import { receive } from '../../src/turn/intake.js';
import { TOO_LONG } from '../../src/turn/notices.js';
import { tellChannel } from './audience.js';
import type { Context } from './command.js';

/** Escaping can double it, and it must still fit in one post. */
const LONGEST_SHOWN = 700;

/** Refuses a question that a budget or the rate limit would leave unanswered. A crisis is not refused. False past a limit. */
export async function requireAllowance({ core, space, cast, actor }: Context, text: string): Promise<boolean> {
  const limit = await findLimit(core, space, actor.id);
  if (limit && !(await core.signals.read(text, cast)).crisis) throw new UsageError(limit.reason);
  return !limit;
}

/**
 * Queues a turn. Others cannot see what was typed into a command, so the channel is shown it first. Returns a sentence
 * for the caller if that failed, since the answer may then not arrive either.
 */
export async function putToCast(context: Context, deed: string, text: string, request: Request): Promise<string> {
  const { core, id, place, actor, at } = context;
  if (text.length > LIMITS.messageCharacters) throw new UsageError(TOO_LONG);
  const shown = `${deed}:\n> ${plain(clip(text, LONGEST_SHOWN))}`;
  // Past a limit, a crisis must not be a way to post without end.
  const { postId, problem } = (await requireAllowance(context, text)) ? await tellChannel(context, shown) : {};
  // The post is all that the channel has of the question, so deleting it must erase the question.
  await receive(core, {
    id: postId ?? id,
    onPlatform: postId !== undefined,
    place,
    author: { id: actor.id, name: actor.name },
    text,
    at,
    request,
  });
  return problem ? ` Coterie could not post here. ${plain(problem)}` : '';
}
