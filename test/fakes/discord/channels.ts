import { type Gateway, INTENT } from './gateway.js';
import type { Messages } from './messages.js';
import type { Routes } from './rest.js';
import { checkLength, checkMessage, fail, invalid, type Json } from './rules.js';
import type { Who } from './world.js';
import { bitsOf, CHANNEL, isThread, PERMISSION, type Permission, type World } from './world.js';

/** What the bot does in a channel under its own name. */
export function createChannels(world: World, gateway: Gateway, messages: Messages) {
  const { need, users } = world;
  const botMessages: Json[] = [];
  const typing: Json[] = [];
  const reactions: Json[] = [];
  const byNonce = new Map<string, Json>();

  function openThread(parent: Json, name: string, type?: number, id?: string) {
    checkLength('name', name, 1, 100);
    const thread = world.addThread(parent, name, type, id);
    gateway.dispatch('THREAD_CREATE', { ...thread, newly_created: true }, INTENT.GUILDS);
    return thread;
  }

  function overwrite(channelId: string, id: string, type: number, denied: Permission[], allow = 0n) {
    const channel = world.channelOf(channelId);
    const others = channel.permission_overwrites.filter((other) => other.id !== id);
    channel.permission_overwrites = [...others, { id, type, allow: String(allow), deny: String(bitsOf(denied)) }];
    gateway.dispatch('CHANNEL_UPDATE', channel, INTENT.GUILDS);
  }

  const routes: Routes = {
    'GET /channels/:id': (_, id) => need(id),
    'POST /channels/:id/typing': (_, id) => void typing.push({ channel_id: need(id).id, time: Date.now() }),
    'POST /channels/:id/threads': ({ body }, id) => {
      const parent = need(id, 'CREATE_PUBLIC_THREADS');
      if (parent.type !== CHANNEL.TEXT) fail(400, 50024, 'Cannot execute action on this channel type');
      return openThread(parent, body.name, body.type ?? CHANNEL.PRIVATE_THREAD);
    },
    'GET /channels/:id/messages': ({ query }, id) => {
      const limit = Number(query.get('limit') ?? 50);
      const after = query.get('after');
      if (!(limit >= 1 && limit <= 100)) invalid('limit', 'Between 1 and 100.');
      if (after && !/^\d+$/.test(after)) invalid('after', 'Not a snowflake.');
      if (!(world.permissionsOf(users.bot, need(id)) & PERMISSION.READ_MESSAGE_HISTORY)) return [];
      const before = query.get('before');
      const all = messages.history(id).filter((message) => !before || BigInt(message.id) < BigInt(before));
      const page = after ? all.filter(({ id }) => BigInt(id) > BigInt(after)).slice(0, limit) : all.slice(-limit);
      return page.reverse().map((message) => ({ ...message, guild_id: undefined, member: undefined }));
    },
    'POST /channels/:id/messages': ({ body, files }, id) => {
      const channel = need(id, isThread(world.channelOf(id)) ? 'SEND_MESSAGES_IN_THREADS' : 'SEND_MESSAGES');
      checkMessage(body, files);
      checkLength('nonce', String(body.nonce ?? ''), 0, 25);
      if (body.enforce_nonce && byNonce.has(body.nonce)) return byNonce.get(body.nonce);
      const message = messages.create(channel, users.bot, body, files, { nonce: body.nonce });
      if (body.nonce) byNonce.set(body.nonce, message);
      botMessages.push({ ...body, id: message.id, channel_id: id, files, time: Date.now() });
      return message;
    },
    'PATCH /channels/:id/messages/:m': ({ body, files }, _id, m) =>
      messages.get(m).author.id === users.bot.id
        ? messages.editAsApp(messages.get(m), body, files)
        : fail(403, 50005, 'Cannot edit a message authored by another user'),
    'GET /channels/:id/messages/:m': (_, id, m) => need(id, 'READ_MESSAGE_HISTORY') && messages.get(m),

    'GET /guilds/:id/members/:user': (_, id, user) =>
      (id === world.guildId && world.member(world.userOf(user))) || fail(404, 10007, 'Unknown Member'),

    'DELETE /channels/:id/messages/:m': (_, _id, m) =>
      messages.get(m).author === users.bot ? messages.remove(messages.get(m)) : fail(403, 50013, 'Missing Permissions'),
    'PUT /channels/:id/messages/:m/reactions/:emoji/@me': (_, id, m, emoji) => {
      need(id, 'ADD_REACTIONS', 'READ_MESSAGE_HISTORY');
      if (!/^\p{Extended_Pictographic}\P{ASCII}*$/u.test(emoji)) fail(400, 10014, 'Unknown Emoji');
      messages.react(messages.get(m), users.bot, emoji);
      reactions.push({ channel_id: id, message_id: m, emoji, time: Date.now() });
    },
  };

  return {
    routes,
    controls: {
      botMessages,
      typing,
      startTyping({ channelId = world.channelIds.general, user = 'alice' } = {}) {
        const event = { channel_id: channelId, guild_id: world.guildId, user_id: world.userOf(user).id };
        gateway.dispatch('TYPING_START', { ...event, timestamp: Math.floor(Date.now() / 1000) }, INTENT.TYPING);
      },
      reactions,
      /** Adds a text channel and returns its id. */
      createChannel(name: string): string {
        const channel = world.addChannel({ type: CHANNEL.TEXT, name });
        gateway.dispatch('CHANNEL_CREATE', channel, INTENT.GUILDS);
        return channel.id;
      },
      /** Adds a thread, or a post in a forum, and returns its id. */
      /** A thread that is started from a message has that message's id. */
      createThread: (
        parentId: string,
        { isPrivate = false, root }: { isPrivate?: boolean; root?: Json } = {},
      ): string =>
        openThread(world.channelOf(parentId), 'a thread', isPrivate ? CHANNEL.PRIVATE_THREAD : CHANNEL.THREAD, root?.id)
          .id,
      /** Adds a private thread that the bot is not in: it hears nothing of it, but commands can be used there. */
      createUnseenThread: (parentId: string): string =>
        Object.assign(world.addThread(world.channelOf(parentId), 'a thread', CHANNEL.PRIVATE_THREAD), { unseen: true })
          .id,
      deleteChannel(id: string) {
        const { type, guild_id, parent_id } = world.channelOf(id);
        world.channels.delete(id);
        const event = isThread({ type }) ? 'THREAD_DELETE' : 'CHANNEL_DELETE';
        gateway.dispatch(event, { id, type, guild_id, parent_id }, INTENT.GUILDS);
      },
      /** Takes View Channel from the @everyone role, and so hides every channel. */
      closeServer() {
        const role = world.roles.everyone;
        role.permissions = String(BigInt(role.permissions) & ~PERMISSION.VIEW_CHANNEL);
        gateway.dispatch('GUILD_ROLE_UPDATE', { guild_id: world.guildId, role }, INTENT.GUILDS);
      },
      /** Changes a channel's raw fields, such as `nsfw` or `permission_overwrites`. */
      updateChannel: (id: string, fields: Json) =>
        gateway.dispatch('CHANNEL_UPDATE', Object.assign(world.channelOf(id), fields), INTENT.GUILDS),

      /** Adds a role to the server, gives it to some people, and returns its id. */
      addRole(name: string, permissions: Permission[], holders: Who[] = []): string {
        const role = { ...world.roles.manager, id: world.newId(), name, permissions: String(bitsOf(permissions)) };
        Object.assign(world.roles, { [name]: role });
        world.guild.roles.push(role);
        for (const who of holders) world.member(world.userOf(who)).roles.push(role.id);
        gateway.dispatch('GUILD_ROLE_CREATE', { guild_id: world.guildId, role }, INTENT.GUILDS);
        return role.id;
      },

      /** Adds someone who is in no server with the bot. */
      addStranger(name: string): Json {
        const user = { ...users.alice, id: world.newId(), username: name };
        Object.assign(users, { [name]: user });
        return user;
      },

      setLocked(threadId: string, locked: boolean) {
        world.channelOf(threadId).thread_metadata.locked = locked;
        gateway.dispatch('THREAD_UPDATE', world.channelOf(threadId), INTENT.GUILDS);
      },
      /** Replaces what the bot is denied in a channel. With no names it is denied nothing. */
      deny: (channelId: string, ...names: Permission[]) => overwrite(channelId, world.appId, 1, names),
      /** Hides a channel from @everyone. The bot still sees it. */
      makePrivate(channelId: string) {
        overwrite(channelId, world.roles.bot.id, 0, [], PERMISSION.VIEW_CHANNEL);
        overwrite(channelId, world.guildId, 0, ['VIEW_CHANNEL']);
      },
    },
  };
}
