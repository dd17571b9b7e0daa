import type { Core } from '../../core.js';
import { messageOf, UnavailableError } from '../../domain/errors.js';
import { channelKey, type Place } from '../../domain/place.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import { createLanes } from '../../lanes.js';

/** How long an event is held in memory while the store is down. */
const PATIENCE = 10 * MINUTE;

export type InOrder = (place: Place, save: () => Promise<void>) => Promise<void>;

async function persist(
  { clock, monitor }: Core,
  place: Place,
  save: () => Promise<void>,
  until: number,
): Promise<void> {
  for (;;) {
    try {
      return await save();
    } catch (error) {
      const cause = messageOf(error);
      if (!(error instanceof UnavailableError) || performance.now() > until) {
        monitor.event('messageLost', { platform: place.platform, channel: channelKey(place), cause });
        throw error;
      }
      monitor.alert('store', cause);
      await clock.sleep(SECOND);
    }
  }
}

/** Saves each channel's events in the order they came, and outlasts a restart of the database. */
export function inChannelOrder(core: Core): InOrder {
  const lanes = createLanes();
  return (place, save) => {
    // Someone at the terminal or in the web chat is told at once, and still has what they typed.
    const until = core.platform(place.platform).inProcess ? 0 : performance.now() + PATIENCE;
    return lanes.run(channelKey(place), () => persist(core, place, save, until));
  };
}
