import { checkMessage, checkView } from './limits.js';
import type { Timeline } from './timeline.js';
import { type Channel, FAMILY, fail, IDS, type Json, type Log, type Workspace } from './workspace.js';

export interface World {
  origin: string;
  workspace: Workspace;
  timeline: Timeline;
  log: Log;
  scopes: readonly string[];
  historyCap: number;
  /** Files that the app has begun to upload, by id. */
  uploads: Map<string, Json>;
  /** When each trigger id stops opening modals. */
  triggers: Map<string, number>;
}

const SCOPE_BY_PREFIX = {
  'chat.': 'chat:write',
  'reactions.': 'reactions:write',
  'users.': 'users:read',
  'usergroups.': 'usergroups:read',
  'files.info': 'files:read',
  'files.': 'files:write',
  'conversations.open': 'im:write',
};

/** The Web API. Each method returns the fields that go beside `ok: true`. */
export function createMethods({ origin, workspace, timeline, log, scopes, historyCap, uploads, triggers }: World) {
  const { users, channelOf, joined, messageOf, userOf } = workspace;

  function needScope(needed: string): void {
    if (!scopes.includes(needed)) fail('missing_scope', { needed, provided: scopes.join(',') });
  }

  function describe({ id, name, topic, kind, is_member, is_ext_shared }: Channel): Json {
    const is_private = kind === 'group' || kind === 'mpim';
    return { id, name, topic, is_member, is_private, is_ext_shared, is_im: kind === 'im', is_mpim: kind === 'mpim' };
  }

  function page(args: Json, select: (messages: Json[]) => Json[]): Json {
    const channel = joined(args.channel);
    needScope(`${FAMILY[channel.kind]}:history`);
    const all = select(channel.messages).filter(
      ({ ts }) => Number(ts) > Number(args.oldest ?? 0) && Number(ts) < Number(args.latest ?? Infinity),
    );
    const start = Number(args.cursor || 0);
    const end = start + Math.min(Number(args.limit ?? 100), historyCap);
    const has_more = end < all.length;
    const trim = (message: Json): Json =>
      message.metadata && args.include_all_metadata !== 'true'
        ? { ...message, metadata: { event_type: message.metadata.event_type } }
        : message;
    const response_metadata = { next_cursor: has_more ? String(end) : '' };
    return { messages: all.slice(start, end).map(trim), has_more, response_metadata };
  }

  const ownReaction = ({ timestamp, name }: Json): Json | undefined =>
    log.reactions.find((reaction) => !reaction.removed && reaction.timestamp === timestamp && reaction.name === name);

  const methods: Record<string, (args: Json) => unknown> = {
    'auth.test': () => ({
      team: 'Test Workspace',
      team_id: IDS.teamId,
      user: users.bot.name,
      user_id: users.bot.id,
      bot_id: IDS.botId,
    }),
    'apps.connections.open': () => ({ url: `${origin.replace('http', 'ws')}/link` }),

    'chat.postMessage': (args) => {
      const channel = joined(args.channel);
      checkMessage(args);
      // Without the scope the post still succeeds, under the app's own name.
      const custom = scopes.includes('chat:write.customize') && Boolean(args.username);
      const { message } = timeline.add(channel, {
        ...(custom ? { subtype: 'bot_message', username: args.username } : { user: users.bot.id }),
        bot_id: IDS.botId,
        text: args.text?.slice(0, 40_000),
        blocks: args.blocks,
        thread_ts: args.thread_ts,
        metadata: args.metadata,
      });
      const { ts, text, username } = message;
      log.posts.push({ ...args, ts, text, username, icon_url: custom ? args.icon_url : undefined, time: Date.now() });
      return { channel: channel.id, ts, message };
    },
    'chat.postEphemeral': (args) => {
      joined(args.channel);
      userOf(args.user);
      checkMessage(args);
      log.ephemerals.push({ ...args, time: Date.now() });
      return { message_ts: workspace.newTs() };
    },
    'chat.update': (args) => {
      const { channel, ts, text, blocks } = args;
      if (messageOf(channel, ts).bot_id !== IDS.botId) fail('cant_update_message');
      checkMessage(args);
      if (Buffer.byteLength(text) > 4000) fail('msg_too_long');
      timeline.change(channelOf(channel), messageOf(channel, ts), { text, blocks });
      log.edits.push({ ...args, time: Date.now() });
      return { channel, ts };
    },
    'chat.delete': ({ channel, ts }) => {
      if (messageOf(channel, ts).bot_id !== IDS.botId) fail('cant_delete_message');
      timeline.remove(channelOf(channel), messageOf(channel, ts));
    },

    'reactions.add': ({ channel, timestamp, name }) => {
      if (!/^[a-z0-9_+'-]+$/.test(name ?? '')) fail('invalid_name');
      if (ownReaction({ timestamp, name })) fail('already_reacted');
      timeline.react('reaction_added', users.bot, name, channel, timestamp);
      log.reactions.push({ channel, timestamp, name, time: Date.now() });
    },
    'reactions.remove': (args) => {
      (ownReaction(args) ?? fail('no_reaction')).removed = true;
      timeline.react('reaction_removed', users.bot, args.name, args.channel, args.timestamp);
    },

    'users.info': ({ user }) => ({ user: userOf(user) }),
    'users.list': () => ({ members: Object.values(users) }),
    'conversations.members': ({ channel }) => ({
      members: channelOf(channel).members ?? [users.admin.id, users.alice.id, users.bob.id, users.bot.id],
    }),
    'usergroups.list': () => ({ usergroups: workspace.userGroups }),

    'conversations.info': ({ channel }) => {
      needScope(`${FAMILY[channelOf(channel).kind]}:read`);
      return { channel: describe(channelOf(channel)) };
    },
    'conversations.list': () => {
      needScope('channels:read');
      return { channels: [...workspace.channels.values()].filter(({ kind }) => kind === 'channel').map(describe) };
    },
    'conversations.open': (args) => ({ channel: describe(workspace.dmWith(userOf(args.users))) }),
    'conversations.history': (args) =>
      page(args, (all) => all.filter(({ ts, thread_ts = ts }) => thread_ts === ts).reverse()),
    'conversations.replies': (args) =>
      page(args, (all) => {
        if (!all.some(({ ts }) => ts === args.ts)) fail('thread_not_found');
        return all.filter(({ ts, thread_ts = ts }) => thread_ts === args.ts);
      }),

    'views.open': (args) => {
      if (Date.now() >= (triggers.get(args.trigger_id) ?? fail('invalid_trigger_id'))) fail('expired_trigger_id');
      checkView(args.view);
      triggers.delete(args.trigger_id);
      log.views.push(args);
      return { view: { ...args.view, id: workspace.newId('V') } };
    },

    'files.info': ({ file }) => ({ file: workspace.sharedFiles.get(file)?.info ?? fail('file_not_found') }),

    'files.delete': ({ file }) => {
      const at = log.files.findIndex(({ id }) => id === file);
      if (at < 0) fail('file_not_found');
      log.files.splice(at, 1);
      return {};
    },

    'files.getUploadURLExternal': ({ filename, length }) => {
      if (!filename || !(Number(length) > 0)) fail('invalid_arguments');
      const id = workspace.newId('F');
      uploads.set(id, { id, name: filename });
      return { file_id: id, upload_url: `${origin}/upload/${id}` };
    },
    'files.completeUploadExternal': ({ files, channel_id, thread_ts, initial_comment }) => {
      const channel = joined(channel_id);
      for (const { id, title } of files) {
        const file = uploads.get(id)?.data ? uploads.get(id)! : fail('file_not_found');
        uploads.delete(id);
        const text = file.data.toString();
        log.files.push({ ...file, title, text, channel: channel_id, thread_ts, initial_comment, time: Date.now() });
      }
      timeline.add(channel, {
        subtype: 'file_share',
        user: users.bot.id,
        text: initial_comment ?? '',
        files,
        thread_ts,
      });
      return { files };
    },
  };

  return (method: string, args: Json): Json => {
    if (!Object.hasOwn(methods, method)) {
      log.unknownMethods.push(method);
      fail('unknown_method');
    }
    for (const [prefix, scope] of Object.entries(SCOPE_BY_PREFIX)) if (method.startsWith(prefix)) needScope(scope);
    return methods[method]!(args) ?? {};
  };
}
