import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { channel as channelCommand, MODE_MEANING } from '../../../commands/channel.js';
import type { Core } from '../../core/core.js';
import { type Channel, type ChannelSettings, FLAGS, type Flag, type Mode, PACINGS } from '../../domain/channel.js';
import { channelKey, LOCAL_SPACE, type Place, parentKey } from '../../domain/place.js';
import { HOUR, MINUTE, SECOND } from '../../domain/time.js';
import { isShownTo } from '../../privacy/audience.js';
import { settingsOf } from '../../store/channels.js';
import { channelContext, endpoint, HttpError, runCommand, type Session } from '../endpoint.js';

const TIMEOUT_MS = 2 * SECOND;

/** A name that arrives after the timeout is still cached, for the next time that the page is opened. */
const names = new LRUCache<string, string, { core: Core; place: Place }>({
  max: 5000,
  ttl: HOUR,
  allowStale: true,
  ignoreFetchAbort: true,
  allowStaleOnFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { core, place }, options }) {
    try {
      return (await core.platform(place.platform).channelName?.(place)) ?? place.id;
    } catch {
      options.ttl = MINUTE;
      return place.id;
    }
  },
});

/** What people call a channel or, for a thread, its parent. Its id stands in when the platform does not say. */
export async function channelName(core: Core, { thread, ...rest }: Place): Promise<string> {
  const place = { ...rest, id: thread?.parent ?? rest.id };
  if (place.space === LOCAL_SPACE) return place.id;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return (await names.fetch(channelKey(place), { context: { core, place }, signal })) ?? place.id;
}

const LOOKED_AT = 300;
const LISTED = 40;

export interface ChannelView extends ChannelSettings {
  id: string;
  name: string;
  cast: string;
  /** 0 if nobody has written there. */
  lastAt: number;
}

export interface ChannelsView {
  channels: ChannelView[];
  modes: Record<Mode, string>;
  pacings: readonly string[];
  casts: string[];
  flags: Record<Flag, string>;
}

/**
 * Threads are not listed, nor channels that this admin cannot read. The local space's channels are all the operator's.
 */
function isListed({ actor }: Session, { place, space }: Channel): boolean {
  return !place.thread && (isShownTo(actor, place) || space === LOCAL_SPACE);
}

async function recentChannels(session: Session): Promise<Channel[]> {
  const {
    core: { store },
    space,
  } = session;
  const latest = { orderBy: ['seenUntil'], descending: true, limit: LOOKED_AT } as const;
  const recent = await store.channels.find({ space: space.id }, latest);
  const parentIds = new Set(recent.flatMap(({ place }) => parentKey(place) ?? []));
  const parents = await store.channels.find({ id: { in: [...parentIds] } });
  const unique = new Map([...recent, ...parents].map((channel) => [channel.id, channel]));
  return [...unique.values()].filter((channel) => isListed(session, channel)).slice(0, LISTED);
}

export const channels = endpoint(z.object({}), async (session): Promise<ChannelsView> => {
  const { core } = session;
  const views = (await recentChannels(session)).map(async (channel) => ({
    id: channel.place.id,
    name: await channelName(core, channel.place),
    cast: core.casts.original(channel.cast).id,
    lastAt: channel.seenUntil,
    ...settingsOf(core.policy, channel),
  }));
  const casts = core.casts.all().map(({ id }) => id);
  return { casts, channels: await Promise.all(views), modes: MODE_MEANING, pacings: PACINGS, flags: FLAGS };
});

export const changeChannel = endpoint(
  z.object({ channel: z.string(), changes: z.record(z.string(), z.string()) }),
  async (session, { channel: id, changes }) => {
    const channel = await session.core.store.channels.get(channelKey({ space: session.space.id, id }));
    if (channel?.space !== session.space.id || !isListed(session, channel))
      throw new HttpError(404, 'There is no such channel here.');
    await runCommand(await channelContext(session, channel.place), channelCommand, changes);
    return {};
  },
);
