import {
  type APIAttachment,
  type APIUser,
  type Guild,
  type GatewayMessageCreateDispatchData as Message,
  MessageFlags,
  MessageReferenceType,
} from 'discord.js';
import type { Attachment } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import type { Incoming } from '../../../src/ports/inbox.js';
import { embedOf, withForwards } from '../../../src/text/format.js';
import { timeOf } from '../history.js';
import { personOf } from '../places.js';
import { embedsOf } from './embeds.js';

/** What gives the ids in a message their names. */
interface Surroundings {
  botId: string | undefined;
  guild: Guild | undefined;
}

type Mentioned = APIUser & { member?: { nick?: string | null } };

const MENTION = /( ?)<@([!&]?)(\d+)>/g;

/** Turns Discord's markup into what a reader sees, and says whom it mentions. */
function read(content: string, mentions: Mentioned[], { botId, guild }: Surroundings) {
  const users: Mentioned[] = [];
  let mentionsBot = false;
  let mentionsRole = false;
  const named = content.replace(MENTION, (_, space: string, sort: string, id: string) => {
    const role = sort === '&' ? guild?.roles.cache.get(id) : undefined;
    // Typing the bot's name offers its role as well, and people pick either.
    if (botId && (role?.tags?.botId ?? id) === botId) {
      mentionsBot = true;
      return '';
    }
    // A role that belongs to a bot has no people in it.
    mentionsRole ||= role !== undefined && !role.tags?.botId;
    if (sort === '&') return `${space}@${role?.name.replace(/^@/, '') ?? 'role'}`;
    const user = mentions.find((mentioned) => mentioned.id === id);
    if (user) users.push(user);
    return `${space}@${user ? personOf(user, user.member).name : 'someone'}`;
  });
  const text = (mentionsBot ? named.replace(/^\s*[,:]\s/, '') : named)
    .replace(/<#(\d+)>/g, (_, id: string) => `#${guild?.channels.cache.get(id)?.name ?? 'channel'}`)
    .replace(/<id:(\w+)(?::\d+)?>/g, '#$1')
    .replace(/<a?(:\w+:)\d+>/g, '$1')
    .replace(/<(\/[^:<>]{1,100}):\d+>/g, '$1')
    .replace(/<t:(\d{1,11})(?::\w)?>/g, (_, seconds: string) => new Date(Number(seconds) * 1000).toUTCString());
  return { text: text.trim(), mentionsBot, mentionsRole, users };
}

export function attachmentOf({ filename, url, size, content_type, description }: APIAttachment): Attachment {
  return {
    name: filename,
    url,
    size,
    ...(content_type && { mediaType: content_type }),
    ...(description && { description }),
  };
}

/** Anyone's message, a bot's too, as a member sees it. */
export function incomingOf(message: Message, place: Place, surroundings: Surroundings): Incoming {
  const { id, author, member, mentions, flags = 0, message_reference: reference } = message;
  // A reply's automatic ping is among `mentions` but not in the text, so it does not count.
  const { text, mentionsBot, mentionsRole, users } = read(message.content, mentions, surroundings);
  const forwards = (message.message_snapshots ?? []).map((snapshot) => snapshot.message);
  const quoted = forwards.map(({ content, mentions }) => read(content, mentions ?? [], surroundings).text);
  const stickers = [message, ...forwards].flatMap(({ sticker_items }) => sticker_items ?? []);
  // A forum post's first message has the id of its thread.
  const title = id === message.channel_id ? surroundings.guild?.channels.cache.get(id)?.name : undefined;
  const embeds = [embedOf('title', [title]), ...[message, ...forwards].flatMap(embedsOf)].filter(Boolean);
  const voice = Boolean(flags & MessageFlags.IsVoiceMessage);
  return {
    place,
    id,
    author: personOf(author, member),
    text: [withForwards(text, quoted), ...stickers.map(({ name }) => `[sticker: ${name}]`)].filter(Boolean).join('\n'),
    at: timeOf(id),
    ...(message.edited_timestamp && { editedAt: Date.parse(message.edited_timestamp) }),
    replyTo: reference?.type === MessageReferenceType.Forward ? undefined : reference?.message_id,
    mentionsBot,
    mentionsPeople: mentionsRole || users.some((user) => !user.bot && user.id !== author.id),
    embeds: embeds.map((markup) => read(markup, mentions, surroundings).text),
    attachments: [message, ...forwards]
      .flatMap(({ attachments }) => attachments ?? [])
      .map((file) => ({ ...attachmentOf(file), ...(voice && { voice }) })),
    ...((author.bot || author.system || message.webhook_id) && { byBot: true }),
  };
}
