import type { ConversationsInfoResponse } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import type { Actor, Place } from '../../src/domain/place.js';
import { HOUR, MINUTE, SECOND } from '../../src/domain/time.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Api } from './api.js';
import { report } from './logger.js';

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
}

/** Who and what Slack's ids stand for. Where Slack will not say, the answer is the one that grants least. */
export interface Directory {
  /** Only a person's first message waits for Slack. An hour-old answer is renewed behind the next. */
  profile(userId: string): Promise<Pick<Profile, 'name' | 'isBot'>>;
  /** With their rights as they are now. Undefined for a bot. */
  actor(userId: string): Promise<Actor | undefined>;
  /** Notes what a message event says of its channel, which saves a lookup. */
  learn(channelId: string, type: string | undefined, external: boolean | undefined): void;
  channel(channelId: string): Promise<Place>;
  /** Unlike `channel`, it fails for one that the app cannot see. */
  locate(channelId: string): Promise<Place>;
  /** One that Slack can no longer be asked about. */
  deleted(channelId: string): Promise<Place>;
}

function kindOf({
  is_im,
  is_mpim,
  is_private,
  is_ext_shared,
}: NonNullable<ConversationsInfoResponse['channel']>): Place['kind'] {
  if (is_im) return 'dm';
  if (is_ext_shared) return 'external';
  return is_private === false && !is_mpim ? 'public' : 'private';
}

export function createDirectory(api: Api, monitor: Monitor): Directory {
  const profiles = new LRUCache<string, Profile>({ max: 5000, ttl: HOUR, allowStale: true });
  const kinds = new LRUCache<string, Place['kind']>({ max: 5000, ttl: MINUTE });
  const groups = new LRUCache<'all', { id?: string; users?: string[] }[]>({
    max: 1,
    ttl: GROUPS_TTL_MS,
    fetchMethod: async () =>
      (await api.call((slack) => slack.usergroups.list({ include_users: true }), BRIEFLY)).usergroups ?? [],
  });

  async function lookUpProfile(id: string): Promise<Profile> {
    try {
      const { teamId } = await api.identity();
      const { user = {} } = await api.call((slack) => slack.users.info({ user: id }), BRIEFLY);
      // In a channel shared with another organisation, its admins are not ours.
      const ours = user.team_id === teamId || Boolean(user.enterprise_user?.teams?.includes(teamId));
      const profile = {
        name: user.profile?.display_name || user.real_name || user.name || id,
        isBot: Boolean(user.is_bot) || id === 'USLACKBOT',
        managesSpace: ours && Boolean(user.is_admin || user.is_owner),
      };
      profiles.set(id, profile);
      return profile;
    } catch (error) {
      report(monitor, 'looking up a person', error);
      return { name: id, isBot: false, ...profiles.get(id), managesSpace: false };
    }
  }

  async function groupsOf(userId: string): Promise<string[]> {
    try {
      if (!(await api.identity()).scopes?.includes('usergroups:read')) return [];
      const all = (await groups.fetch('all')) ?? [];
      return all.flatMap(({ id, users }) => (id && users?.includes(userId) ? [id] : []));
    } catch (error) {
      report(monitor, 'listing user groups', error);
      return [];
    }
  }

  async function lookUpKind(id: string): Promise<Place['kind']> {
    const { channel = {} } = await api.call((slack) => slack.conversations.info({ channel: id }), BRIEFLY);
    const kind = kindOf(channel);
    kinds.set(id, kind);
    return kind;
  }

  async function toPlace(id: string, kind: Place['kind']): Promise<Place> {
    return { platform: 'slack', space: `slack:${(await api.identity()).teamId}`, id, kind };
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

    async actor(id: string): Promise<Actor | undefined> {
      const [{ name, isBot, managesSpace }, roles] = await Promise.all([lookUpProfile(id), groupsOf(id)]);
      return isBot ? undefined : { id, name, managesSpace, roles };
    },

    learn(id, type, external): void {
      const kind = KINDS.get(type);
      if (kind) kinds.set(id, external && kind !== 'dm' ? 'external' : kind);
    },

    async channel(id: string): Promise<Place> {
      const kind =
        kinds.get(id) ??
        (await lookUpKind(id).catch((error: unknown) => {
          report(monitor, 'looking up a channel', error);
          return id.startsWith('D') ? 'dm' : 'private';
        }));
      return toPlace(id, kind);
    },

    locate: async (id) => toPlace(id, await lookUpKind(id)),
    deleted: (id) => toPlace(id, 'private'),
  };
}
