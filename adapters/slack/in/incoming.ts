import type { Attachment } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import type { Incoming } from '../../../src/ports/inbox.js';
import { withForwards } from '../../../src/text/format.js';
import type { Directory } from '../directory.js';
import { characterOf } from '../emoji.js';
import type { Message } from '../payloads.js';
import { timeOf } from '../places.js';

// Slack escapes the angle brackets that people type, so each pair left is one of its own: <target> or <target|label>.
const CONTROL = /<([^<>|]*)(?:\|([^<>]*))?>/g;
/** Code and addresses come first, to be passed over. */
const SHORTCODE = /```[^`]*```|`[^`\n]*`|<[^<>]*>|:([\w+-]{1,60}):(?::skin-tone-\d:)?(?!\d)/g;
const GROUP = '!subteam^';

function unescapeText(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

function withEmoji(wire: string): string {
  return wire.replace(SHORTCODE, (code, name = '') => characterOf(name) ?? code);
}

/** Anything but a mention of a person, as a reader sees it. */
function show(target: string, label = ''): string {
  if (target.startsWith('#')) return `#${label || 'channel'}`;
  if (target.startsWith(GROUP)) return `@${label.replace(/^@/, '') || 'group'}`;
  if (target.startsWith('!date')) return label;
  if (target.startsWith('!')) return `@${target.slice(1)}`;
  if (!label) return target;
  // Slack links "example.com" by itself, and adds the scheme.
  return target === label || target.replace(/^\w+:(\/\/)?/, '') === label ? label : `[${label}](${target})`;
}

function mentionedIds(wire: string): string[] {
  return [...new Set(Array.from(wire.matchAll(/<@(\w+)[|>]/g), ([, id = '']) => id))];
}

function mentionsGroup(wire: string): boolean {
  return wire.includes(`<${GROUP}`);
}

/** As a reader sees it, without the mention of the bot. */
export function readText(wire: string, botId: string, names: ReadonlyMap<string, string>): string {
  const text = withEmoji(wire)
    .replace(new RegExp(`<@${botId}(\\|[^<>]*)?>[,:]? ?`, 'g'), '')
    .replace(CONTROL, (_, target: string, label?: string) =>
      target.startsWith('@') ? `@${names.get(target.slice(1)) ?? label ?? target.slice(1)}` : show(target, label),
    );
  return unescapeText(text).trim();
}

/** A command's line, with people and user groups as `<@ID>`. An empty one asks for help. */
export function readLine(wire: string): string {
  const line = withEmoji(wire).replace(CONTROL, (_, target: string, label?: string) => {
    if (target.startsWith(GROUP)) return `<@${target.slice(GROUP.length)}>`;
    return target.startsWith('@') ? `<${target}>` : show(target, label);
  });
  return unescapeText(line).trim() || 'help';
}

/** The line of `@Coterie /export` or `@Coterie /coterie export`. A path such as `/usr/bin` is talk. */
export function mentionedCommand(wire: string, botId: string): string | undefined {
  const opening = new RegExp(
    `^\\s*<@${botId}(?:\\|[^<>]*)?>[\\s,:]*/(?=[a-z][\\w-]*(?:\\s|$))(?:coterie(?:\\s|$))?`,
    'i',
  );
  return opening.test(wire) ? readLine(wire.replace(opening, '')) : undefined;
}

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
