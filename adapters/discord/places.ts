import type { APIChannel, APIUser, GuildBasedChannel, NonThreadGuildBasedChannel } from 'discord.js';
import { ChannelType, Client, OverwriteType, PermissionFlagsBits, PermissionsBitField, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import { UsageError } from '../../src/domain/errors.js';
import type { Actor, Person, Place, Readers } from '../../src/domain/place.js';
import type { Caller, Credentials } from './api.js';
import { PLATFORM, platformError, Refusal, restOptions } from './api.js';
import { fetchApplication } from './application.js';

const { ViewChannel, ReadMessageHistory, Administrator } = PermissionFlagsBits;

/** Who can read a channel, from the server's roles and the channel's overwrites. The bot itself is no reader. */
function readersOf(
  channel: NonThreadGuildBasedChannel,
  botId: string | undefined,
): Pick<Place, 'kind' | 'readers' | 'adult' | 'sealed'> {
  const { roles, id: everyoneId } = channel.guild;
  const counts = (id: string): boolean => {
    const role = roles.cache.get(id);
    return id !== botId && !(botId && role?.tags?.botId === botId) && !role?.permissions.has(Administrator, false);
  };
  const overwrites = [...channel.permissionOverwrites.cache.values()].filter(({ id }) => counts(id));
  const exceptions = (type: OverwriteType, side: 'allow' | 'deny'): string[] =>
    overwrites
      .filter(
        (overwrite) =>
          overwrite.type === type && overwrite.id !== everyoneId && overwrite[side].has(ViewChannel, false),
      )
      .map(({ id }) => id)
      .sort();

  const everyone = channel.permissionsFor(roles.everyone).has(ViewChannel);
  const overridden = everyone || channel.permissionOverwrites.cache.get(everyoneId)?.deny.has(ViewChannel, false);
  const letIn = roles.cache.filter((role) => counts(role.id) && role.permissions.has(ViewChannel, false));
  const readers: Readers = {
    everyone,
    ...(!overridden && { serverRoles: [...letIn.keys()].sort() }),
    allowedRoles: exceptions(OverwriteType.Role, 'allow'),
    deniedRoles: exceptions(OverwriteType.Role, 'deny'),
    allowedPeople: exceptions(OverwriteType.Member, 'allow'),
    deniedPeople: exceptions(OverwriteType.Member, 'deny'),
  };
  const openToAll = everyone && readers.deniedRoles.length + readers.deniedPeople.length === 0;
  const hidesHistory = overwrites.some(
    ({ deny }) => deny.has(ReadMessageHistory, false) && !deny.has(ViewChannel, false),
  );
  return {
    kind: everyone ? 'public' : 'private',
    ...(!openToAll && { readers }),
    ...('nsfw' in channel && channel.nsfw && { adult: true }),
    ...(hidesHistory && { sealed: true }),
  };
}

const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];

/** How a gateway event says where it happened. */
export interface Whereabouts {
  channel_id: string;
  guild_id?: string;
}

export interface Places {
  /** Asks Discord only about a channel that the gateway has not described. `sender` spares that for a DM. */
  of(where: Whereabouts, sender?: APIUser): Promise<Place>;
  /** The person whom the bot talks to in a DM. */
  partner(channelId: string): Promise<APIUser>;
  /** Whether the bot is known to lack View Channel there. */
  isHidden(channelId: string): boolean;
}

export function personOf(user: APIUser, member?: { nick?: string | null }): Person {
  return { id: user.id, name: member?.nick ?? user.global_name ?? user.username };
}

export function serverSpace(guildId: string): string {
  return `${PLATFORM}:${guildId}`;
}

/** Undefined for someone's DMs. */
export function serverOf(space: string): string | undefined {
  return /^discord:(\d+)$/.exec(space)?.[1];
}

function dmPlace(channelId: string, person: APIUser): Place {
  return { platform: PLATFORM, space: `${PLATFORM}:dm:${person.id}`, id: channelId, kind: 'dm' };
}

export function serverPlace(channel: GuildBasedChannel, botId = channel.client.user?.id): Place {
  const { id, guild } = channel;
  const home = channel.isThread() ? channel.parent : channel;
  const closedThread = channel.type === ChannelType.PrivateThread;
  const place: Place = {
    platform: PLATFORM,
    space: serverSpace(guild.id),
    id,
    ...(home ? readersOf(home, botId) : { kind: 'private', unknown: true }),
    ...(closedThread && { kind: 'private', sealed: true }),
  };
  if (!channel.isThread() || !channel.parentId) return place;
  // A thread that hangs from a message has that message's id.
  const rootless = closedThread || channel.parent?.isThreadOnly();
  return { ...place, thread: { parent: channel.parentId, ...(!rootless && { root: id }) } };
}

/** What an event says in passing of its channel. */
export interface Mention {
  id: string;
  type: ChannelType;
  parent_id?: string | null;
}

/** A channel that Discord will not describe to the bot: a private thread that it is not in, or one that is deleted. */
export function unseenPlace(guildId: string, channel: Mention): Place {
  const place: Place = {
    platform: PLATFORM,
    space: serverSpace(guildId),
    id: channel.id,
    kind: 'private',
    unknown: true,
  };
  const parent = THREADS.includes(channel.type) && channel.parent_id;
  return parent ? { ...place, thread: { parent } } : place;
}

/** A client that has not logged in does not know `botId` itself. */
export function createPlaces(client: Client, bot: Caller, botId?: string): Places {
  const partners = new LRUCache<string, APIUser>({ max: 5000 });

  async function partner(channelId: string): Promise<APIUser> {
    const known = partners.get(channelId);
    if (known) return known;
    const channel = await bot.get<APIChannel>(Routes.channel(channelId));
    const recipient = channel.type === ChannelType.DM ? channel.recipients?.[0] : undefined;
    if (!recipient) throw new Refusal(400, 0, 'that is no DM with the bot');
    partners.set(channelId, recipient);
    return recipient;
  }

  async function serverChannel(guildId: string, channelId: string): Promise<GuildBasedChannel> {
    const guild = await client.guilds.fetch(guildId);
    const channel = (await guild.channels.fetch(channelId)) as GuildBasedChannel;
    if (channel.isThread() && channel.parentId) await guild.channels.fetch(channel.parentId);
    return channel;
  }

  return {
    partner,
    isHidden(channelId): boolean {
      const channel = client.channels.cache.get(channelId);
      if (!channel || channel.isDMBased() || !client.user) return false;
      return channel.permissionsFor(client.user)?.has(PermissionFlagsBits.ViewChannel) === false;
    },
    async of({ channel_id, guild_id }, sender): Promise<Place> {
      if (guild_id) {
        return serverChannel(guild_id, channel_id).then(
          (channel) => serverPlace(channel, botId),
          (error) => Promise.reject(platformError(error)),
        );
      }
      if (sender && !sender.bot) partners.set(channel_id, sender);
      return dmPlace(channel_id, await partner(channel_id));
    },
  };
}

/** A client that never logs in, for working out who may see a channel without the gateway. */
export async function withOfflineClient<Result>(
  credentials: Credentials,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ intents: [], rest: restOptions(credentials) });
  client.rest.setToken(credentials.token);
  try {
    return await work(client);
  } finally {
    await client.destroy();
  }
}

export async function locate(bot: Caller, credentials: Credentials, channelId: string): Promise<Place> {
  const remedy = 'Switch on Developer Mode in Discord, right-click a channel that the bot can see, and copy its id.';
  if (!/^\d{15,20}$/.test(channelId)) throw new UsageError(`That is not the id of a Discord channel. ${remedy}`);
  const { guild_id } = await bot.get<{ guild_id?: string }>(Routes.channel(channelId)).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new UsageError(`The bot cannot see the channel ${channelId}. ${error.message} ${remedy}`);
  });
  const application = await fetchApplication(bot, credentials.token);
  return withOfflineClient(credentials, (client) =>
    createPlaces(client, bot, application.bot?.id ?? application.id).of({ channel_id: channelId, guild_id }),
  );
}

interface Membership {
  nick?: string | null;
  roles: string[];
  permissions: string | bigint;
}

/** Without a membership they are in a DM, which is theirs to manage. */
export function actorOf(user: APIUser, member?: Membership): Actor {
  const held = member && new PermissionsBitField(BigInt(member.permissions));
  // `has` also accepts Administrator.
  const managesSpace = held?.has(PermissionFlagsBits.ManageGuild) ?? true;
  const readsAll = held?.has(PermissionFlagsBits.Administrator);
  return { ...personOf(user, member), managesSpace, roles: member?.roles ?? [], ...(readsAll && { readsAll }) };
}
