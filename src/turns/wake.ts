import type { Core } from '../core.js';
import { messageOf } from '../domain/errors.js';
import { channelKey, type Place } from '../domain/place.js';

/** With more messages than this waiting, a space's channels queue behind those of quieter spaces. */
const BUSY_SPACE = 8;

/** Each platform has its own queue, so a worker takes only the turns that it can post. */
export function turnQueue(platform: string): string {
  return `turns-${platform}`;
}

/** It never fails: in doubt, the space is not busy. */
export function isBusy({ store }: Core, { platform, space }: Place): Promise<boolean> {
  return store.messages.count({ state: 'pending', platform, space }, BUSY_SPACE + 1).then(
    (waiting) => waiting > BUSY_SPACE,
    () => false,
  );
}

/** Asks a worker to attend to a channel. It never fails: if the queue is down, the sweep finds the channel later. */
export async function wake(core: Core, place: Place, busy?: boolean): Promise<void> {
  if (core.platform(place.platform).inProcess) return;
  try {
    await core.jobs.add(turnQueue(place.platform), channelKey(place), { backlog: busy ?? (await isBusy(core, place)) });
  } catch (error) {
    core.monitor.event('dependencyDown', { cause: messageOf(error) });
  }
}
