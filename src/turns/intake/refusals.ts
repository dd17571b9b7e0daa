import type { Core } from '../../core.js';
import { LIMITS } from '../../domain/limits.js';
import { messageKey } from '../../domain/place.js';
import { DAY } from '../../domain/time.js';
import type { Inbox, Incoming } from '../../ports/inbox.js';
import type { LoadedChannel } from '../../records/channels.js';
import { firstTo } from '../../records/marks.js';
import { follows } from '../../routing/hear.js';
import { notify, TOO_LONG } from '../notices.js';

const TYPED_COMMAND = /^\s*\/(coterie\s+)?([a-z]+)(?=\s|$)/i;

/** A persona would answer "/forget" as talk, and the person might believe that it was done. */
function strayCommand(
  { text, author, at, mentionsBot }: Incoming,
  { channel, conduct }: LoadedChannel,
  commands: Inbox['commands'],
): string | undefined {
  const [, ours, typed = ''] = TYPED_COMMAND.exec(text) ?? [];
  const word = typed.toLowerCase();
  // Other bots have a "/help" too.
  const followsReply = channel.room.exchanges.some((last) => last.person === author.id && follows(at, last.at));
  const forTheCast = ours || mentionsBot || conduct.mode === 'dedicated' || followsReply;
  return forTheCast && commands.some(({ name }) => name.split(' ')[0] === word) ? word : undefined;
}

/** True if the message cannot be taken as talk. Its author is told why, once however often it is delivered. */
export async function turnAway(
  core: Core,
  incoming: Incoming,
  here: LoadedChannel,
  commands: Inbox['commands'],
): Promise<boolean> {
  const { place, id, author, text } = incoming;
  const command = strayCommand(incoming, here, commands);
  if (!command && text.length <= LIMITS.messageCharacters) return false;

  const { commandPrefix } = core.platform(place.platform);
  const notice = command
    ? `That arrived as a message and not as a command, so nothing was done. Begin with \`${commandPrefix}${command}\`, and pick it from the list if one opens.`
    : TOO_LONG;
  const isNews = await firstTo(core, `turned-away/${messageKey(here.channel.id, id)}`, core.clock.now() + DAY);
  if (isNews) await notify(core, place, author.id, notice);
  return true;
}
