import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import { messageOf } from '../domain/errors.js';
import { LOCAL_SPACE, type Place } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import type { ListedChannel } from '../ports/platform.js';
import type { Services, Session } from './endpoint.js';

/** Short, because the list also says who can read each channel. */
const FRESH_FOR = 15 * SECOND;
const MOST_STORED = 2000;

export function createChannelCache(core: Core): Services['channelCache'] {
  return new LRUCache({
    max: 200,
    ttl: FRESH_FOR,
    fetchMethod: async (space) => core.findPlatform(space.split(':')[0] ?? '')?.listChannels?.(space),
  });
}

function storedName({ id, kind, space }: Place): string {
  if (space === LOCAL_SPACE) return id.replace(/^web:/, 'Web chat of ');
  return kind === 'dm' ? 'Direct message' : id;
}

export interface ChannelList {
  channels: ListedChannel[];
  /** Why these are only the channels that the store knows, by their ids. */
  problem?: string;
}

/** The space's channels without their threads, whoever may read them. */
export async function channelList({ core, space, channelCache }: Session): Promise<ChannelList> {
  let problem: string | undefined;
  try {
    const channels = space.id.includes(':dm:') ? undefined : await channelCache.fetch(space.id);
    if (channels) return { channels };
  } catch (error) {
    problem = `Channels that the cast has not seen are missing, and names too. ${messageOf(error)}`;
  }
  const stored = await core.store.channels.find({ space: space.id, parent: null }, { limit: MOST_STORED });
  return { problem, channels: stored.map(({ place }) => ({ place, name: storedName(place) })) };
}
