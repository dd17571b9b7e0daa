import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import { messageOf } from '../domain/errors.js';
import { channelKey, type Place } from '../domain/place.js';
import type { Store } from '../store/store.js';
import { oncePer } from '../util/memo.js';

/** With more messages than this waiting, a space's channels queue behind those of quieter spaces. */
const BUSY_SPACE = 8;
const SPACES_WATCHED = 10_000;

/** Each platform has its own queue, so a worker takes only the turns that it can post. */
export function turnQueue(platform: string): string {
  return `turns-${platform}`;
}

/** For each space, how many more messages can arrive before it could be busy. Counting is put off until then. */
const headroomOf = oncePer((_: Store) => new LRUCache<string, number>({ max: SPACES_WATCHED }));

/** It never fails: in doubt, the space is not busy. */
async function isBusy({ store }: Core, { platform, space }: Place, arrival: boolean): Promise<boolean> {
  const headroom = headroomOf(store);
  const known = arrival ? (headroom.get(space) ?? BUSY_SPACE) : 0;
  const count = (): Promise<number> =>
    store.messages.count({ state: 'pending', platform, space }, BUSY_SPACE + 1).catch(() => 0);
  const left = known > 0 ? known - 1 : BUSY_SPACE - (await count());
  headroom.set(space, left);
  return left < 0;
}

/**
 * Asks a worker to attend to a channel, on the `arrival` of a message or for one that is left over. It never fails: if
 * the queue is down, the sweep finds the channel later.
 */
export async function enqueueChannel(
  core: Core,
  place: Place,
  { arrival = false }: { arrival?: boolean } = {},
): Promise<void> {
  if (core.platform(place.platform).inProcess) return;
  try {
    await core.jobs.add(turnQueue(place.platform), channelKey(place), { backlog: await isBusy(core, place, arrival) });
  } catch (error) {
    core.monitor.event('dependencyDown', { cause: messageOf(error) });
  }
}
