import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import { channelKey, LOCAL_SPACE, type Place } from '../domain/place.js';
import { HOUR, MINUTE, SECOND } from '../domain/time.js';

const PATIENCE_MS = 2 * SECOND;

/** A name that is late is still kept, for the next time that the page is opened. */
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
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return (await names.fetch(channelKey(place), { context: { core, place }, signal })) ?? place.id;
}
