import { randomUUID } from 'node:crypto';
import { WEB } from '../../adapters/web/platform.js';
import { commandContext } from '../../commands/dispatch.js';
import { checkArguments } from '../../commands/kit/arguments.js';
import type { Command, Context } from '../../commands/kit/command.js';
import type { Answer } from '../domain/command.js';
import { messageOf } from '../domain/errors.js';
import { LOCAL_SPACE, type Place } from '../domain/place.js';
import { castOf, type InCast, Refusal, type Visit } from './endpoint.js';

/** As if the visitor had typed in that channel, so those who read it are told of a change as usual. */
export function inChannel({ core, actor }: Visit, place: Place): Promise<Context> {
  // The terminal that a local channel belongs to is another process.
  const platform = place.space === LOCAL_SPACE ? WEB : place.platform;
  try {
    core.platform(platform);
  } catch (error) {
    throw new Refusal(409, messageOf(error));
  }
  return commandContext(core, { id: randomUUID(), place: { ...place, platform }, actor, at: core.clock.now() });
}

/** For commands that concern a cast and no channel. */
export async function inCast(visit: Visit, input: InCast): Promise<Context> {
  const nowhere: Place = { platform: WEB, space: visit.space.id, id: 'dashboard', kind: 'private' };
  return { ...(await inChannel(visit, nowhere)), cast: await castOf(visit, input) };
}

/** Unlike in a chat, a refusal is thrown, so that the page can tell it from success. */
export function runCommand(context: Context, command: Command, args: Record<string, string>): Promise<Answer> {
  return command.run(context, checkArguments(command.options, args));
}
