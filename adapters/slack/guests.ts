import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { MINUTE, SECOND } from '../../src/domain/time.js';
import type { Platform } from '../../src/ports/platform.js';
import { within } from '../../src/util/async.js';
import type { Api } from './api.js';
import { addressOf } from './places.js';

/** Someone is waiting for a reply, which can do without other channels' memories. */
const PATIENCE = 2 * SECOND;
const AT_ONCE = { patienceMs: 0 };
/** Listing a large workspace takes many calls, so its list is kept longer. Whoever asks, or is new, is looked up afresh. */
const LIST_TTL = { perMember: 0.5 * SECOND, least: 10 * SECOND, most: 10 * MINUTE };
const MOST_NEWCOMERS = 20;

const User = z.object({
  id: z.string(),
  team_id: z.string().optional(),
  enterprise_user: z.object({ teams: z.array(z.string()).default([]) }).optional(),
  is_bot: z.boolean().optional(),
  is_restricted: z.boolean().optional(),
  is_ultra_restricted: z.boolean().optional(),
  is_stranger: z.boolean().optional(),
});

/** In a channel that is shared with another organisation or workspace, some people are not this one's. */
export function belongsTo(teamId: string, user: { team_id?: string; enterprise_user?: { teams?: string[] } }): boolean {
  return user.team_id === teamId || Boolean(user.enterprise_user?.teams?.includes(teamId));
}

function isGuest(teamId: string, user: z.infer<typeof User>): boolean {
  if (user.is_bot) return false;
  return Boolean(user.is_restricted || user.is_ultra_restricted || user.is_stranger) || !belongsTo(teamId, user);
}

/** Guests, and people from other organisations, cannot open the workspace's public channels. */
export function createGuestCheck(api: Api): NonNullable<Platform['hasGuests']> {
  const workspace = new LRUCache<string, Map<string, boolean>>({
    max: 1,
    ttl: LIST_TTL.least,
    async fetchMethod(teamId, _stale, { options }) {
      const pages = await api.pages((slack, cursor) => slack.users.list({ cursor, limit: 1000 }), {
        patienceMs: 5 * MINUTE,
      });
      const users = z.array(User).parse(pages.flatMap(({ members = [] }) => members));
      options.ttl = Math.min(LIST_TTL.most, LIST_TTL.least + LIST_TTL.perMember * users.length);
      return new Map(users.map((user) => [user.id, isGuest(teamId, user)]));
    },
  });

  async function anyGuestAmong(teamId: string, ids: string[]): Promise<boolean> {
    const answers = await Promise.all(ids.map((user) => api.call((slack) => slack.users.info({ user }), AT_ONCE)));
    const guests = answers.map(({ user }) => User.parse(user)).filter((user) => isGuest(teamId, user));
    for (const { id } of guests) workspace.get(teamId)?.set(id, true);
    return guests.length > 0;
  }

  async function anyGuestIn(teamId: string, channel: string): Promise<boolean> {
    const [pages, known] = await Promise.all([
      api.pages((slack, cursor) => slack.conversations.members({ channel, cursor, limit: 1000 }), AT_ONCE),
      workspace.forceFetch(teamId),
    ]);
    const members = pages.flatMap((page) => page.members ?? []);
    const newcomers = members.filter((id) => !known.has(id));
    return members.some((id) => known.get(id)) || newcomers.length > MOST_NEWCOMERS || anyGuestAmong(teamId, newcomers);
  }

  return async (place, personId) => {
    const { teamId } = await api.identity();
    const alone = place.kind === 'dm' && personId;
    const checks = [
      anyGuestAmong(teamId, personId ? [personId] : []),
      !alone && anyGuestIn(teamId, addressOf(place).channel),
    ];
    return (await within(PATIENCE, Promise.all(checks))).includes(true);
  };
}
