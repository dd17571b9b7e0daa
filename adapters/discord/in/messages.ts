import type {
  APIApplication,
  APIGuildMember,
  Client,
  GatewayMessageCreateDispatchData,
  GatewayMessageReactionRemoveDispatchData,
  GatewayTypingStartDispatchData,
  Guild,
} from 'discord.js';
import { MessageFlags, PermissionsBitField } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Actor, Place } from '../../../src/domain/place.js';
import { SECOND } from '../../../src/domain/time.js';
import type { Inbox, Incoming } from '../../../src/ports/inbox.js';
import { asEdit } from '../../../src/ports/inbox.js';
import { isOurs } from '../out/find-posts.js';
import type { Places } from '../places.js';
import { actorOf } from '../places.js';
import { WRITTEN } from '../scrollback.js';
import { incomingOf } from './incoming.js';

/** A proxy reposts within a second or two, and takes longer with a large file. */
const WINDOW = 10 * SECOND;
const MAX_TAG = 32;

/** What Tupperbox puts above a reply, since a webhook cannot make a real one. */
const REPLY_HEADER = /^(?:>.*\n){1,3}/;

/** PluralKit and Tupperbox delete a person's message, and post it again by webhook without the tags that marked it. */
interface Proxies {
  remember(original: Incoming): void;
  /** The webhook's message as its real author's, if it repeats what someone has just said there. */
  claim(posted: Incoming): Incoming | undefined;
  wasClaimed(messageId: string): boolean;
}

/** A tag is a word or a few marks, such as `r:` or `[`. Several words are a tag only if marks set them off. */
function isTag(rest: string): boolean {
  const tag = rest.trim();
  return tag.length <= MAX_TAG && (!/\s/.test(tag) || /^[-~<[|]|[:>\]|]$/.test(tag));
}

function repeats(original: Incoming, posted: Incoming, text: string): boolean {
  if (!text) return Boolean(original.attachments?.length && posted.attachments?.length) && isTag(original.text);
  const at = original.text.indexOf(text);
  return at >= 0 && isTag(original.text.slice(0, at)) && isTag(original.text.slice(at + text.length));
}

function createProxies(): Proxies {
  const recent = new LRUCache<string, Incoming[]>({ max: 1000 });
  const claimed = new LRUCache<string, true>({ max: 2000 });

  /** By the messages' own times, which a slow database or a catch-up does not stretch. */
  const before = ({ place, at }: Incoming): Incoming[] =>
    (recent.get(place.id) ?? []).filter((earlier) => at - earlier.at <= WINDOW).slice(-20);

  return {
    remember: (original) => void recent.set(original.place.id, [...before(original), original]),

    claim(posted): Incoming | undefined {
      const candidates = before(posted);
      for (const original of candidates) {
        const texts = original.replyTo ? [posted.text, posted.text.replace(REPLY_HEADER, '')] : [posted.text];
        const text = texts.find((candidate) => repeats(original, posted, candidate));
        if (text === undefined) continue;
        recent.set(posted.place.id, candidates.toSpliced(candidates.indexOf(original), 1));
        claimed.set(posted.id, true);
        const { id, at, attachments } = posted;
        const author = { id: original.author.id, name: posted.author.name };
        return { ...original, id, at, attachments, author, text, reposts: original.id };
      }
      return undefined;
    },

    wasClaimed: (messageId) => claimed.has(messageId),
  };
}

type Message = GatewayMessageCreateDispatchData;

/** Passes on what people and other bots write, and nothing that Coterie or Discord itself does. */
export interface Messages {
  created(message: Message): Promise<void>;
  updated(message: Message): Promise<void>;
  typing(event: GatewayTypingStartDispatchData): Promise<void>;
}

export function createMessages(client: Client, places: Places, inbox: Inbox, application: APIApplication): Messages {
  const proxies = createProxies();
  // What is said while a channel is being caught up on is both fetched and heard.
  const saved = new LRUCache<string, true>({ max: 2000 });
  // Most typing follows no message that could still be waiting for its answer.
  const justWrote = new LRUCache<string, Place>({ max: 5000, ttl: 20 * SECOND });

  async function read(message: Message): Promise<Incoming> {
    const place = await places.of(message, message.author);
    const guild = client.guilds.cache.get(message.guild_id ?? '');
    return incomingOf(message, place, { botId: client.user?.id, guild });
  }

  /** An answer to a slash command also has a `webhook_id`: its application's. */
  const mayBeProxy = ({ webhook_id, application_id }: Message): boolean =>
    webhook_id !== undefined && application_id !== application.id && application_id !== webhook_id;
  const isPersons = ({ author, webhook_id }: Message): boolean => !author.bot && !author.system && !webhook_id;

  /** Moderators can still write there, and the cast cannot answer. */
  function isLocked({ channel_id }: Message): boolean {
    const channel = client.channels.cache.get(channel_id);
    return Boolean(channel?.isThread() && channel.locked);
  }

  return {
    async created(message): Promise<void> {
      if (!WRITTEN.includes(message.type) || isOurs(message, application)) return;
      if (saved.has(message.id) || isLocked(message)) return;
      const posted = await read(message);
      if (isPersons(message)) proxies.remember(posted);
      const incoming = (mayBeProxy(message) && proxies.claim(posted)) || posted;
      await inbox.receive(incoming);
      saved.set(message.id, true);
      if (!incoming.byBot) justWrote.set(`${message.channel_id}/${incoming.author.id}`, incoming.place);
    },

    async typing({ channel_id, user_id }): Promise<void> {
      const place = justWrote.get(`${channel_id}/${user_id}`);
      if (place) await inbox.typing(place, user_id);
    },

    async updated(message): Promise<void> {
      if (!message.author || !WRITTEN.includes(message.type) || isOurs(message, application)) return;
      const now = await read(message);
      if (now.byBot && !proxies.wasClaimed(message.id)) return inbox.receive(now);
      if (message.edited_timestamp) return inbox.edit(now.place, now.id, asEdit(now));
      // A link preview, a poll's end or a pin updates a message without editing it.
      const changesEmbeds = now.embeds?.length || (message.flags ?? 0) & MessageFlags.SuppressEmbeds;
      if (changesEmbeds) await inbox.edit(now.place, now.id, { embeds: now.embeds });
    },
  };
}

type Reaction = GatewayMessageReactionRemoveDispatchData & { member?: APIGuildMember };

function permissionsOf({ user, roles }: APIGuildMember, guild: Guild | undefined): bigint {
  if (!guild) return 0n;
  if (guild.ownerId === user.id) return PermissionsBitField.All;
  return [guild.id, ...roles].reduce((held, id) => held | (guild.roles.cache.get(id)?.permissions.bitfield ?? 0n), 0n);
}

export function createReactions(
  client: Client,
  places: Places,
  inbox: Inbox,
): (reaction: Reaction, removed: boolean) => Promise<void> {
  /** Undefined for a bot. */
  async function actorBehind({ guild_id, channel_id, user_id, member }: Reaction): Promise<Actor | undefined> {
    if (!guild_id) return actorOf(await places.partner(channel_id));
    // A reaction that is taken back comes without its member. That needs no rights, so it is not worth a request.
    if (!member) return { id: user_id, name: user_id, managesSpace: false, roles: [] };
    const permissions = permissionsOf(member, client.guilds.cache.get(guild_id));
    return member.user.bot ? undefined : actorOf(member.user, { ...member, permissions });
  }

  return async (reaction, removed) => {
    const { id: custom, name } = reaction.emoji;
    if (custom || !name || reaction.user_id === client.user?.id) return;
    const actor = await actorBehind(reaction);
    if (!actor) return;
    const emoji = name.replace(/\p{Emoji_Modifier}/gu, '');
    await inbox.react({ place: await places.of(reaction), messageId: reaction.message_id, actor, emoji, removed });
  };
}
