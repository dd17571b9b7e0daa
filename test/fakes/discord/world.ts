import { fail, type Json } from './rules.js';

export const PERMISSION = {
  ADMINISTRATOR: 1n << 3n,
  MANAGE_GUILD: 1n << 5n,
  ADD_REACTIONS: 1n << 6n,
  VIEW_CHANNEL: 1n << 10n,
  SEND_MESSAGES: 1n << 11n,
  EMBED_LINKS: 1n << 14n,
  ATTACH_FILES: 1n << 15n,
  READ_MESSAGE_HISTORY: 1n << 16n,
  MANAGE_WEBHOOKS: 1n << 29n,
  USE_APPLICATION_COMMANDS: 1n << 31n,
  CREATE_PUBLIC_THREADS: 1n << 35n,
  SEND_MESSAGES_IN_THREADS: 1n << 38n,
};
export type Permission = keyof typeof PERMISSION;

export const bitsOf = (names: Permission[]) => names.reduce((bits, name) => bits | PERMISSION[name], 0n);

const ALL = (1n << 51n) - 1n;
const EVERYONE =
  bitsOf(Object.keys(PERMISSION) as Permission[]) & ~bitsOf(['ADMINISTRATOR', 'MANAGE_GUILD', 'MANAGE_WEBHOOKS']);

export const CHANNEL = { TEXT: 0, DM: 1, THREAD: 11, PRIVATE_THREAD: 12, FORUM: 15 };
export const isThread = (channel: Json) => [CHANNEL.THREAD, CHANNEL.PRIVATE_THREAD].includes(channel.type);

/** A key of `users`, an id or a user. */
export type Who = string | Json;

export const now = () => new Date().toISOString();

/** One server with two text channels, a forum, a thread, three people and two bots. */
export function createWorld(allowPrivileged: boolean) {
  let lastId = 0n;
  function newId() {
    const time = BigInt(Date.now() - 1420070400000) << 22n;
    lastId = time > lastId ? time : lastId + 1n;
    return String(lastId);
  }

  const user = (username: string, bot = false): Json => ({
    id: newId(),
    username,
    global_name: null,
    discriminator: '0',
    avatar: null,
    bot,
  });
  const users = {
    admin: user('admin'),
    alice: user('alice'),
    bob: user('bob'),
    bot: user('Coterie', true),
    otherBot: user('OtherBot', true),
  };
  const appId: string = users.bot.id;
  const guildId = newId();
  const joined = now();

  const role = (name: string, bits: bigint, extra?: Json): Json => ({
    id: newId(),
    name,
    permissions: String(bits),
    position: 0,
    colors: { primary_color: 0 },
    flags: 0,
    ...extra,
  });
  const roles = {
    everyone: role('@everyone', EVERYONE, { id: guildId }),
    bot: role('Coterie', PERMISSION.MANAGE_WEBHOOKS, { managed: true, tags: { bot_id: appId } }),
    admin: role('Admin', PERMISSION.ADMINISTRATOR),
    manager: role('Manager', PERMISSION.MANAGE_GUILD),
  };
  const members = new Map<Json, Json>(
    Object.values(users).map((user) => [user, { user, nick: null, joined_at: joined, flags: 0, roles: [] }]),
  );
  const member = (user: Json) => members.get(user)!;
  member(users.admin).roles.push(roles.admin.id);
  member(users.bot).roles.push(roles.bot.id);

  const channels = new Map<string, Json>();
  function addChannel(fields: Json): Json {
    const channel = { id: newId(), guild_id: guildId, permission_overwrites: [], last_message_id: null, ...fields };
    channels.set(channel.id, channel);
    return channel;
  }
  const addThread = (parent: Json, name: string, type = CHANNEL.THREAD, id?: string) =>
    addChannel({
      ...(id && { id }),
      type,
      name,
      parent_id: parent.id,
      owner_id: users.alice.id,
      thread_metadata: { archived: false, locked: false, auto_archive_duration: 1440, archive_timestamp: now() },
    });
  const general = addChannel({ type: CHANNEL.TEXT, name: 'general' });
  const channelIds: Record<'general' | 'random' | 'forum' | 'thread', string> = {
    general: general.id,
    random: addChannel({ type: CHANNEL.TEXT, name: 'random' }).id,
    forum: addChannel({ type: CHANNEL.FORUM, name: 'forum', available_tags: [] }).id,
    thread: addThread(general, 'side-chat').id,
  };

  const channelOf = (id: string) => channels.get(id) ?? fail(404, 10003, 'Unknown Channel');
  const userOf = (who: Who): Json =>
    Object.entries(users).find(([key, user]) => [key, user.id, user].includes(who))?.[1] ??
    fail(404, 10013, 'Unknown User');
  const dmWith = (user: Json) =>
    [...channels.values()].find((channel) => channel.recipients?.[0] === user) ??
    addChannel({ type: CHANNEL.DM, guild_id: undefined, recipients: [user] });

  function permissionsOf(user: Json, channel?: Json) {
    if (user === users.admin) return ALL;
    const held = Object.values(roles)
      .filter((role) => role.id === guildId || member(user)?.roles.includes(role.id))
      .reduce((bits, role) => bits | BigInt(role.permissions), 0n);
    const overwrites = (channels.get(channel?.parent_id) ?? channel)?.permission_overwrites;
    return held & ~BigInt(overwrites?.find((overwrite) => overwrite.id === user.id)?.deny ?? 0);
  }

  /** The channel, if the bot can see it and has these permissions there. */
  function need(channelId: string, ...names: Permission[]) {
    const channel = channelOf(channelId);
    const held = permissionsOf(users.bot, channel);
    if (channel.unseen || !(held & PERMISSION.VIEW_CHANNEL)) fail(403, 50001, 'Missing Access');
    if (bitsOf(names) & ~held) fail(403, 50013, 'Missing Permissions');
    return channel;
  }

  return {
    newId,
    users,
    appId,
    guildId,
    joined,
    roles,
    member,
    channels,
    channelIds,
    addChannel,
    addThread,
    channelOf,
    userOf,
    dmWith,
    permissionsOf,
    need,
    guild: {
      id: guildId,
      name: 'Test Guild',
      owner_id: users.admin.id,
      roles: Object.values(roles),
      emojis: [],
      stickers: [],
      features: [],
    },
    application: { id: appId, name: 'Coterie', bot: users.bot, flags: allowPrivileged ? 1 << 19 : 0 } as Json,
  };
}

export type World = ReturnType<typeof createWorld>;
