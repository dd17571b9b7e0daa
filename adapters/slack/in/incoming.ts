import type { Attachment } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import type { Incoming } from '../../../src/ports/inbox.js';
import { withForwards } from '../../../src/text/format.js';
import type { Directory } from '../directory.js';
import type { Message } from '../payloads.js';
import { timeOf } from '../places.js';
import { mentionedIds, mentionsGroup, readText } from './wire-text.js';

/** The rest are Slack's own lines, such as "joined the channel". */
const SPOKEN = new Set([undefined, 'thread_broadcast', 'file_share', 'me_message']);
/** Beyond this many in one message, mentions keep their ids, so that a long list cannot hold up a channel. */
const MAX_NAMES = 25;

/** Who said it, unless a bot or Slack itself did. */
export function speakerOf({ subtype, bot_id, user }: Message, botId: string): string | undefined {
  return SPOKEN.has(subtype) && !bot_id && user !== botId ? user : undefined;
}

function forwardsOf({ attachments }: Message): Message['attachments'] {
  return attachments.filter(({ is_share }) => is_share);
}

export function attachmentsOf(message: Message): Attachment[] {
  const files = [message, ...forwardsOf(message)].flatMap(({ files }) => files);
  return files.map(({ name, url_private, mimetype, size }) => ({
    name: name ?? 'file',
    url: url_private,
    mediaType: mimetype,
    size,
  }));
}

/** The same however the message arrived: as an event, a mention, a retry or history. Undefined unless a person said it. */
export async function toIncoming(
  message: Message,
  place: Place,
  botId: string,
  directory: Directory,
): Promise<Incoming | undefined> {
  const speaker = speakerOf(message, botId);
  if (!speaker) return undefined;
  const mentioned = mentionedIds(message.text);
  const others = mentioned.filter((id) => id !== botId && id !== speaker).slice(0, MAX_NAMES);
  const [author, named] = await Promise.all([
    directory.profile(speaker),
    Promise.all(others.map(async (id) => [id, (await directory.profile(id)).name] as const)),
  ]);
  if (author.isBot) return undefined;
  const names = new Map([[speaker, author.name], ...named]);
  const read = ({ text }: { text: string }): string => readText(text, botId, names);

  return {
    place,
    id: message.ts,
    author: { id: speaker, name: author.name },
    text: withForwards(read(message), forwardsOf(message).map(read)),
    at: timeOf(message.ts),
    ...(message.edited && { editedAt: timeOf(message.edited.ts) }),
    mentionsBot: mentioned.includes(botId),
    mentionsPeople: others.length > 0 || mentionsGroup(message.text),
    attachments: attachmentsOf(message),
  };
}
