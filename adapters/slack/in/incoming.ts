import type { Attachment } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import type { Incoming } from '../../../src/ports/inbox.js';
import { withForwards } from '../../../src/text/format.js';
import type { Directory } from '../directory.js';
import { characterOf } from '../emoji.js';
import type { File, Message } from '../payloads.js';
import { timeOf } from '../places.js';
import { embedsOf } from './blocks.js';

type Lookups = Pick<Directory, 'profile' | 'nameOf' | 'file'>;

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

function namedIds(wire: string): string[] {
  return [...new Set(Array.from(wire.matchAll(/<(?:#|!subteam\^)(\w+)\|?>/g), ([, id = '']) => id))];
}

function mentionsGroup(wire: string): boolean {
  return wire.includes(`<${GROUP}`);
}

/** As a reader sees it, without the mention of the bot. */
export function readText(wire: string, botId: string, names: ReadonlyMap<string, string>): string {
  const text = withEmoji(wire)
    .replace(new RegExp(`<@${botId}(\\|[^<>]*)?>[,:]? ?`, 'g'), '')
    .replace(CONTROL, (_, target: string, label?: string) =>
      target.startsWith('@')
        ? `@${names.get(target.slice(1)) ?? label ?? target.slice(1)}`
        : show(target, label || names.get(target.replace(/^#|^!subteam\^/, ''))),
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
const SPOKEN = new Set([undefined, 'thread_broadcast', 'file_share', 'me_message', 'bot_message']);
/** Beyond this many in one message, mentions keep their ids, so that a long list cannot hold up a channel. */
const MAX_NAMES = 25;

/** Who said it, unless the cast, a webhook or Slack itself did. Only their profile tells whether they are a bot. */
export function speakerOf({ subtype, user }: Message, botId: string): string | undefined {
  return SPOKEN.has(subtype) && subtype !== 'bot_message' && user !== botId ? user : undefined;
}

function forwardsOf({ attachments }: Message): Message['attachments'] {
  return attachments.filter(({ is_share }) => is_share);
}

function filesOf(message: Message): File[] {
  return [message, ...forwardsOf(message)].flatMap(({ files }) => files).filter(({ mode }) => mode !== 'tombstone');
}

function attachmentOf({ name, title, alt_txt, url_private, mimetype, subtype, size }: File): Attachment {
  const description = alt_txt ?? (title === name ? undefined : title);
  return {
    name: name ?? 'file',
    url: url_private,
    mediaType: mimetype,
    size,
    ...(description && { description }),
    ...(subtype === 'slack_audio' && { voice: true }),
  };
}

export async function attachmentsOf(message: Message, directory: Lookups): Promise<Attachment[]> {
  return (await Promise.all(filesOf(message).map(directory.file))).map(attachmentOf);
}

async function authorOf(
  message: Message,
  botId: string,
  directory: Lookups,
): Promise<Pick<Incoming, 'author' | 'byBot'>> {
  const { user, bot_id, username, bot_profile } = message;
  const speaker = speakerOf(message, botId);
  const profile = speaker ? await directory.profile(speaker) : undefined;
  // What a person sends through an app has a `bot_id` too.
  if (speaker && profile && !profile.isBot && !(bot_id && profile.unknown))
    return { author: { id: speaker, name: profile.name } };
  const name = username ?? bot_profile?.name ?? profile?.name ?? 'An app';
  return { author: { id: user ?? bot_id ?? name, name }, byBot: true };
}

/** Anyone's message, a bot's too, as a member sees it. Undefined for Slack's own lines. */
export async function readMessage(
  message: Message,
  place: Place,
  botId: string,
  directory: Lookups,
): Promise<Incoming | undefined> {
  if (!SPOKEN.has(message.subtype)) return undefined;
  const forwards = forwardsOf(message).map(({ text }) => text);
  const embeds = embedsOf(message, botId);
  const wire = [message.text, ...forwards, ...embeds].join('\n');
  const people = mentionedIds(wire).filter((id) => id !== botId);
  const [from, attachments, ...named] = await Promise.all([
    authorOf(message, botId, directory),
    attachmentsOf(message, directory),
    ...people.slice(0, MAX_NAMES).map(async (id) => [id, (await directory.profile(id)).name] as const),
    ...namedIds(wire)
      .slice(0, MAX_NAMES)
      .map(async (id) => [id, (await directory.nameOf(id)) ?? ''] as const),
  ]);
  const names = new Map(named);
  const read = (text: string): string => readText(text, botId, names);
  const mentioned = mentionedIds(message.text);

  return {
    place,
    id: message.ts,
    ...from,
    text: withForwards(read(message.text), forwards.map(read)),
    at: timeOf(message.ts),
    ...(message.edited && { editedAt: timeOf(message.edited.ts) }),
    mentionsBot: mentioned.includes(botId),
    mentionsPeople: mentioned.some((id) => id !== botId && id !== message.user) || mentionsGroup(message.text),
    embeds: embeds.map(read),
    attachments,
  };
}

/** The same however the message arrived: as an event, a mention, a retry or history. Undefined unless a person said it. */
export async function toIncoming(
  ...[message, place, botId, directory]: Parameters<typeof readMessage>
): Promise<Incoming | undefined> {
  const incoming = speakerOf(message, botId) ? await readMessage(message, place, botId, directory) : undefined;
  return incoming?.byBot ? undefined : incoming;
}
