import type { Core } from '../core.js';
import { messageOf } from '../domain/errors.js';
import { channelKey, type Place } from '../domain/place.js';

/** With more messages than this waiting, a space's channels queue behind those of quieter spaces. */
const BUSY_SPACE = 8;

/** Each platform has its own queue, so a worker takes only the turns that it can post. */
export function turnQueue(platform: string): string {
  return `turns-${platform}`;
}

/** Asks a worker to attend to a channel. It never fails: if the queue is down, the sweep finds the channel later. */
export async function wake(core: Core, place: Place): Promise<void> {
  const { platform, space } = place;
  if (core.platform(platform).inProcess) return;
  try {
    const waiting = await core.store.messages.count({ state: 'pending', platform, space }, BUSY_SPACE + 1);
    await core.jobs.add(turnQueue(platform), channelKey(place), { backlog: waiting > BUSY_SPACE });
  } catch (error) {
    core.monitor.event('dependencyDown', { cause: messageOf(error) });
  }
}
