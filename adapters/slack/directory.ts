import type { ConversationsInfoResponse } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import type { Actor, Place } from '../../src/domain/place.js';
import { HOUR, MINUTE, SECOND } from '../../src/domain/time.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { ListedChannel } from '../../src/ports/platform.js';
import { timeZoneNamed } from '../../src/text/zones.js';
import type { Api, CallOptions } from './api.js';
import { failedWith, report } from './api.js';
import { belongsTo } from './guests.js';
import type { MessageEvent } from './payloads.js';
import { File } from './payloads.js';
import { timeOf, workspaceSpace } from './places.js';

/** Someone is waiting for each of these lookups, so a long rate limit is treated as a failure. */
const BRIEFLY = { patienceMs: 2 * SECOND };
/** Slack allows about 20 listings of user groups a minute. */
const GROUPS_TTL_MS = 15 * SECOND;

const KINDS = new Map<string | undefined, Place['kind']>([
  ['channel', 'public'],
  ['group', 'private'],
  ['mpim', 'private'],
  ['im', 'dm'],
]);

interface Profile {
  name: string;
  isBot: boolean;
  managesSpace: boolean;
  timeZone?: string;
  /** The workspace's, unless they have chosen another. */
  locale?: string;
  /** Slack would not say who this is. */
  unknown?: boolean;
}

/** Who and what Slack's ids stand for. Where Slack will not say, the answer is the one that grants least. */
export interface Directory {
  /** Only a person's first message waits for Slack. An hour-old answer is renewed behind the next. */
  profile(userId: string): Promise<Omit<Profile, 'managesSpace'>>;
  /** What a mention of a user group or a public channel reads as. */
  nameOf(id: string): Promise<string | undefined>;
  /** With all that the event left out. */
  file(file: File): Promise<File>;
  /** With their rights as they are now. Undefined for a bot. */
  actor(userId: string): Promise<Actor | undefined>;
  /** Notes what a message event says of its channel, which saves a lookup, and of the time. */
  learn(event: MessageEvent, external: boolean | undefined): void;
  /** By Slack's clock, as far as events have shown it, since a command says nothing of when it was given. */
  now(): number;
  space(): Promise<string>;
  /** A command says nothing of its channel either, and no event announces Slack Connect, so it asks for a `fresh` answer. */
  channel(channelId: string, options?: { fresh: boolean }): Promise<Place>;
  /** Unlike `channel`, it fails for one that Slack will not describe. */
  locate(channelId: string, options?: CallOptions): Promise<Place>;
  heading(channelId: string): Promise<{ name?: string; topic?: string }>;
  /** The workspace's public channels. */
  listChannels(): Promise<ListedChannel[]>;
  /** One that Slack can no longer be asked about. */
  deleted(channelId: string): Promise<Place>;
}

function kindOf({
  is_im,
  is_mpim,
  is_private,
  is_ext_shared,
  is_pending_ext_shared,
}: Partial<
  Record<'is_im' | 'is_mpim' | 'is_private' | 'is_ext_shared' | 'is_pending_ext_shared', boolean>
>): Place['kind'] {
  if (is_im) return 'dm';
  if (is_ext_shared || is_pending_ext_shared) return 'external';
  return is_private === false && !is_mpim ? 'public' : 'private';
}

export function createDirectory(api: Api, monitor: Monitor): Directory {
  const profiles = new LRUCache<string, Profile>({ max: 5000, ttl: HOUR, allowStale: true });
  const kinds = new LRUCache<string, Place['kind']>({ max: 5000, ttl: MINUTE });
  const describing = new Map<string, Promise<ConversationsInfoResponse>>();
  const groups = new LRUCache<'all', { id?: string; handle?: string; users?: string[] }[]>({
    max: 1,
    ttl: GROUPS_TTL_MS,
    fetchMethod: async () =>
      (await api.call((slack) => slack.usergroups.list({ include_users: true }), BRIEFLY)).usergroups ?? [],
  });

  const names = new LRUCache<string, { name?: string }>({ max: 5000, ttl: 10 * MINUTE, fetchMethod: lookUpName });

  async function lookUpName(id: string): Promise<{ name?: string }> {
    try {
      if (id.startsWith('S')) return { name: (await allGroups()).find((group) => group.id === id)?.handle };
      const { channel = {} } = await api.call((slack) => slack.conversations.info({ channel: id }), BRIEFLY);
      // A private channel's name is hidden from those outside it.
      return { name: channel.is_private ? undefined : channel.name };
    } catch (error) {
      if (!failedWith(error, 'channel_not_found')) report(monitor, 'looking up a name', error);
      return {};
    }
  }

  async function allGroups(): Promise<{ id?: string; handle?: string; users?: string[] }[]> {
    const mayList = (await api.identity()).scopes?.includes('usergroups:read');
    return (mayList && (await groups.fetch('all'))) || [];
  }

  async function lookUpProfile(id: string): Promise<Profile> {
    try {
      const { teamId } = await api.identity();
      const { user = {} } = await api.call((slack) => slack.users.info({ user: id, include_locale: true }), BRIEFLY);

      const profile = {
        name: user.profile?.display_name || user.real_name || user.name || id,
        isBot: Boolean(user.is_bot) || id === 'USLACKBOT',
        managesSpace: belongsTo(teamId, user) && Boolean(user.is_admin || user.is_owner),
        // A profile that says UTC has no zone of its own.
        timeZone: user.tz === 'UTC' ? undefined : timeZoneNamed(user.tz ?? ''),
        locale: (user as { locale?: string }).locale,
      };
      profiles.set(id, profile);
      return profile;
    } catch (error) {
      report(monitor, 'looking up a person', error);
      return { ...(profiles.get(id) ?? { name: id, isBot: false, unknown: true }), managesSpace: false };
    }
  }

  async function groupsOf(userId: string): Promise<string[]> {
    try {
      return (await allGroups()).flatMap(({ id, users }) => (id && users?.includes(userId) ? [id] : []));
    } catch (error) {
      report(monitor, 'listing user groups', error);
      return [];
    }
  }

  /** A turn asks who reads a channel and what it is called at the same moment, and one request answers both. */
  function describe(id: string, options: CallOptions): Promise<ConversationsInfoResponse> {
    const key = `${id}/${options.patienceMs}`;
    const asking =
      describing.get(key) ??
      api.call((slack) => slack.conversations.info({ channel: id }), options).finally(() => describing.delete(key));
    describing.set(key, asking);
    return asking;
  }

  async function lookUpKind(id: string, options: CallOptions = BRIEFLY): Promise<Place['kind']> {
    const { channel = {} } = await describe(id, options);
    const kind = kindOf(channel);
    kinds.set(id, kind);
    return kind;
  }

  const space = async (): Promise<string> => workspaceSpace((await api.identity()).teamId);
  /** Slack's time less the monotonic clock's. An event takes time to arrive, so the highest seen is the truest. */
  let clockOffset: number | undefined;

  async function toPlace(id: string, kind: Place['kind']): Promise<Place> {
    return { platform: 'slack', space: await space(), id, kind };
  }

  return {
    async profile(id: string): Promise<Profile> {
      const known = profiles.get(id);
      if (known && !profiles.has(id)) {
        profiles.set(id, known);
        void lookUpProfile(id);
      }
      return known ?? lookUpProfile(id);
    },

    nameOf: async (id) => (await names.fetch(id))?.name,

    async file(file: File): Promise<File> {
      const { id, file_access } = file;
      if (!id || file_access !== 'check_file_info') return file;
      try {
        return File.parse((await api.call((slack) => slack.files.info({ file: id }), BRIEFLY)).file);
      } catch (error) {
        report(monitor, 'looking up a file', error);
        return file;
      }
    },

    async actor(id: string): Promise<Actor | undefined> {
      const [{ name, isBot, managesSpace }, roles] = await Promise.all([lookUpProfile(id), groupsOf(id)]);
      return isBot ? undefined : { id, name, managesSpace, roles };
    },

    learn({ channel, channel_type, ts }, external): void {
      clockOffset = Math.max(clockOffset ?? 0, timeOf(ts) + 1 - performance.now());
      const kind = KINDS.get(channel_type);
      const shared = external ?? kinds.peek(channel, { allowStale: true }) === 'external';
      if (kind) kinds.set(channel, shared && kind !== 'dm' ? 'external' : kind);
    },

    now: () => (clockOffset === undefined ? Date.now() : Math.floor(clockOffset + performance.now())),
    space,

    async channel(id: string, { fresh } = { fresh: false }): Promise<Place> {
      try {
        return await toPlace(id, (!fresh && kinds.get(id)) || (await lookUpKind(id)));
      } catch (error) {
        report(monitor, 'looking up a channel', error);
        return id.startsWith('D') ? toPlace(id, 'dm') : { ...(await toPlace(id, 'private')), unknown: true };
      }
    },

    async listChannels(): Promise<ListedChannel[]> {
      const pages = await api.pages(
        (slack, cursor) => slack.conversations.list({ cursor, limit: 1000, exclude_archived: true }),
        BRIEFLY,
      );
      const listed = pages
        .flatMap(({ channels = [] }) => channels)
        .map(async ({ id = '', name = id, is_member, ...flags }) => ({
          place: await toPlace(id, kindOf(flags)),
          name,
          problem: is_member === false ? 'The app is not in this channel. Add it there with /invite.' : undefined,
        }));
      return Promise.all(listed);
    },

    async heading(id: string): Promise<{ name?: string; topic?: string }> {
      const { channel = {} } = await describe(id, { patienceMs: 0 });
      return channel.is_mpim ? {} : { name: channel.name, topic: channel.topic?.value || channel.purpose?.value };
    },

    locate: async (id, options) => toPlace(id, await lookUpKind(id, options)),
    deleted: (id) => toPlace(id, 'private'),
  };
}
