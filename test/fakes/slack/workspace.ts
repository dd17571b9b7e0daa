export const BOT = { token: 'xoxb-fake', appToken: 'xapp-fake', signingSecret: 'fake-signing-secret' };
export const IDS = { teamId: 'T0FAKE', appId: 'A0FAKE', botId: 'B0FAKE' };

/** Anything that Slack sends or takes as JSON. */
export type Json = Record<string, any>;

export interface Channel {
  id: string;
  name: string;
  kind: 'channel' | 'group' | 'im' | 'mpim';
  is_member: boolean;
  topic?: { value: string };
  /** Shared with another organisation, by Slack Connect. */
  is_ext_shared?: boolean;
  /** By default, the workspace's full members. */
  members?: string[];
  messages: Json[];
}

/** The prefix of a channel's scopes and the suffix of its message event. */
export const FAMILY = { channel: 'channels', group: 'groups', im: 'im', mpim: 'mpim' };

export class SlackError extends Error {
  constructor(
    error: string,
    readonly extra: Json = {},
  ) {
    super(error);
  }
}

export function fail(error: string, extra?: Json): never {
  throw new SlackError(error, extra);
}

function makeUser(name: string, extra: Json = {}) {
  return {
    id: `U0${name.toUpperCase()}`,
    team_id: IDS.teamId,
    name,
    real_name: name,
    is_admin: false,
    is_owner: false,
    is_bot: false,
    profile: { display_name: name, real_name: name },
    ...extra,
  };
}
export type User = ReturnType<typeof makeUser>;
/** A key of `users`, an id or a user. */
export type Who = string | User;

/** One workspace. The bot is in every channel but #outside. */
export function createWorkspace() {
  const users = {
    admin: makeUser('admin', { is_admin: true, is_owner: true }),
    alice: makeUser('alice'),
    bob: makeUser('bob'),
    bot: makeUser('coterie', { is_bot: true }),
    otherBot: makeUser('otherbot', { is_bot: true }),
  };
  const channels = new Map<string, Channel>();
  let lastMicros = 0;
  let counter = 0;

  function addChannel(id: string, name: string, kind: Channel['kind'] = 'channel', is_member = true): Channel {
    const channel = { id, name, kind, is_member, messages: [] };
    channels.set(id, channel);
    return channel;
  }
  const channelOf = (id: string): Channel => channels.get(id) ?? fail('channel_not_found');

  addChannel('C0GENERAL', 'general');
  addChannel('C0RANDOM', 'random');
  addChannel('C0PRIVATE', 'private', 'group');
  addChannel('C0OUTSIDE', 'outside', 'channel', false);

  return {
    users,
    /** Adds a guest who is in those channels, and returns their id. */
    addGuest(name: string, channelIds: string[]): string {
      const guest = makeUser(name, { is_restricted: true });
      Object.assign(users, { [name]: guest });
      for (const id of channelIds) channelOf(id).members = [users.alice.id, users.bot.id, guest.id];
      return guest.id;
    },
    userGroups: [{ id: 'S0MODS', handle: 'mods', users: [users.bob.id] }],
    /** The contents of the files that people have shared, by id. */
    sharedFiles: new Map<string, { data: Buffer; mimetype: string; info: Json }>(),
    channels,
    addChannel,
    channelOf,
    removeChannel: (id: string): boolean => channels.delete(id),
    joined: (id: string): Channel => (channelOf(id).is_member ? channelOf(id) : fail('not_in_channel')),
    messageOf: (channel: string, ts: string): Json =>
      channelOf(channel).messages.find((message) => message.ts === ts) ?? fail('message_not_found'),
    userOf(who: Who): User {
      const key = typeof who === 'string' ? who : who.id;
      return (
        Object.entries(users).find(([name, user]) => key === name || key === user.id)?.[1] ?? fail('user_not_found')
      );
    },
    dmWith(user: User): Channel {
      const id = `D${user.id.slice(1)}`;
      return channels.get(id) ?? addChannel(id, 'directmessage', 'im');
    },
    newId: (prefix: string): string => `${prefix}${String(++counter).padStart(9, '0')}`,
    newTs(): string {
      lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
      return String(lastMicros).replace(/(\d{6})$/, '.$1');
    },
  };
}
export type Workspace = ReturnType<typeof createWorkspace>;

/** What the app has done, in order. */
export function createLog() {
  const list = (): Json[] => [];
  return {
    posts: list(),
    edits: list(),
    ephemerals: list(),
    /** Posts to a `response_url`. */
    responses: list(),
    reactions: list(),
    files: list(),
    views: list(),
    acks: list(),
    calls: list(),
    unknownMethods: [] as string[],
  };
}
export type Log = ReturnType<typeof createLog>;
