import { type Gateway, INTENT } from './gateway.js';
import { checkMessage, fail, type Json, type Upload } from './rules.js';
import { now, type Who, type World } from './world.js';

export const EPHEMERAL = 64;

/** A message or its id. */
export type Which = string | Json;

/** The messages of every channel, and the events that changes to them raise. */
export function createMessages(world: World, gateway: Gateway, origin: string) {
  const store = new Map<string, Json>();
  const histories = new Map<string, Json[]>();
  const uploads = new Map<string, Buffer>();
  const edits: Json[] = [];

  const get = (which: Which) =>
    store.get(typeof which === 'string' ? which : which?.id) ?? fail(404, 10008, 'Unknown Message');
  const history = (channelId: string) => (histories.get(channelId) ?? []).filter(({ id }) => store.has(id));

  function announce(event: string, data: Json) {
    if (!(data.flags & EPHEMERAL)) gateway.dispatch(event, data, data.guild_id ? INTENT.MESSAGES : INTENT.DMS);
  }

  function attach(file: Upload) {
    const id = world.newId();
    const url = `${origin}/attachments/${id}/${encodeURIComponent(file.name)}`;
    const data = file.data ?? Buffer.from(file.text);
    uploads.set(id, data);
    return { id, filename: file.name, size: data.length, url, proxy_url: url };
  }

  /** A reply pings the author of the message that it answers. */
  const mentionsIn = (content: string, parent?: Json) =>
    Object.values(world.users)
      .filter((user) => new RegExp(`<@!?${user.id}>`).test(content) || user === parent?.author)
      .map((user) => ({ ...user, member: { ...world.member(user), user: undefined } }));

  function create(channel: Json, author: Json, body: Json, files: Upload[] = [], extra: Json = {}) {
    const content = (body.content ?? '').trim();
    const parent = store.get(body.message_reference?.message_id);
    const message: Json = {
      id: world.newId(),
      type: parent ? 19 : 0,
      channel_id: channel.id,
      channel_type: channel.type,
      guild_id: channel.guild_id,
      author,
      content,
      timestamp: now(),
      edited_timestamp: null,
      flags: body.flags ?? 0,
      embeds: [],
      components: body.components ?? [],
      attachments: files.map(attach),
      mentions: mentionsIn(content, parent),
      mention_roles: [],
      mention_everyone: false,
      ...(channel.guild_id && !extra.webhook_id && { member: { ...world.member(author), user: undefined } }),
      ...(parent && {
        message_reference: { type: 0, message_id: parent.id, channel_id: channel.id, guild_id: channel.guild_id },
        referenced_message: { ...parent, referenced_message: undefined },
      }),
      ...extra,
    };
    store.set(message.id, message);
    if (!(message.flags & EPHEMERAL)) {
      if (!histories.has(channel.id)) histories.set(channel.id, []);
      histories.get(channel.id)!.push(message);
      channel.last_message_id = message.id;
    }
    // The echo goes out before the HTTP response: the awkward order.
    announce('MESSAGE_CREATE', message);
    return message;
  }

  function edit(message: Json, body: Json, files: Upload[] = []) {
    checkMessage(body, files, { editing: true });
    message.content = body.content ?? message.content;
    message.components = body.components ?? message.components;
    message.mentions = mentionsIn(message.content);
    message.attachments = [...message.attachments, ...files.map(attach)];
    message.edited_timestamp = now();
    announce('MESSAGE_UPDATE', message);
    return message;
  }

  function remove({ id, channel_id, guild_id }: Json) {
    store.delete(id);
    announce('MESSAGE_DELETE', { id, channel_id, guild_id });
  }

  function react({ id, channel_id, guild_id }: Json, user: Json, name: string, removed = false) {
    const member = guild_id && !removed ? world.member(user) : undefined;
    gateway.dispatch(
      removed ? 'MESSAGE_REACTION_REMOVE' : 'MESSAGE_REACTION_ADD',
      { user_id: user.id, message_id: id, channel_id, guild_id, emoji: { id: null, name }, type: 0, member },
      guild_id ? INTENT.REACTIONS : INTENT.DM_REACTIONS,
    );
  }

  interface Saying {
    channelId?: string;
    /** Another bot says it. */
    bot?: boolean;
    user?: Who;
    content?: string;
    replyTo?: Which;
    forward?: Which;
    dm?: boolean;
    type?: number;
    embeds?: Json[];
    files?: Upload[];
  }

  function say({ channelId = world.channelIds.general, bot, user, content, replyTo, dm, ...rest }: Saying) {
    const author = world.userOf(user ?? (bot ? 'otherBot' : 'alice'));
    const channel = dm ? world.dmWith(author) : world.channelOf(channelId);
    const forwarded = rest.forward && get(rest.forward);
    return create(
      channel,
      author,
      { content, message_reference: replyTo && { message_id: get(replyTo).id } },
      rest.files,
      {
        ...(rest.embeds && { embeds: rest.embeds }),
        ...(rest.type !== undefined && { type: rest.type }),
        ...(forwarded && {
          message_reference: { type: 1, message_id: forwarded.id, channel_id: forwarded.channel_id },
          message_snapshots: [{ message: { ...forwarded, id: undefined, author: undefined, member: undefined } }],
        }),
      },
    );
  }

  return {
    get,
    history,
    uploads,
    attach,
    create,
    edit,
    editAsApp(message: Json, body: Json, files: Json[] = []) {
      const edited = edit(message, body, files);
      edits.push({ ...body, files, id: message.id, channel_id: message.channel_id, time: Date.now() });
      return edited;
    },
    remove,
    react,
    controls: {
      say,
      /** The bot's edits of its own posts. */
      edits,
      /** What is in a channel now, oldest first. */
      history,
      edit: (message: Which, content: string) => edit(get(message), { content }),
      removeFiles: (message: Which) => edit(Object.assign(get(message), { attachments: [] }), {}),
      /** Discord adds a link preview, which is an update and no edit. */
      unfurl: (message: Which) => announce('MESSAGE_UPDATE', { ...get(message), embeds: [{ type: 'link' }] }),
      remove: (message: Which) => remove(get(message)),
      removeMany(messages: Json[]) {
        for (const { id } of messages) store.delete(id);
        const { channel_id, guild_id } = messages[0]!;
        announce('MESSAGE_DELETE_BULK', { ids: messages.map(({ id }) => id), channel_id, guild_id });
      },
      react: (reaction: { message: Which; emoji: string; user?: Who; removed?: boolean }) =>
        react(get(reaction.message), world.userOf(reaction.user ?? 'alice'), reaction.emoji, reaction.removed),
    },
  };
}

export type Messages = ReturnType<typeof createMessages>;
