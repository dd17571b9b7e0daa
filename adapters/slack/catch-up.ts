import { UnavailableError } from '../../src/domain/errors.js';
import type { Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import type { Context } from './context.js';
import { failedWith } from './errors.js';
import { readHistory } from './history.js';
import { toIncoming } from './incoming.js';
import { report } from './logger.js';
import { addressOf } from './places.js';
import { mentionedCommand } from './wire-text.js';

const RECENT_PLACES = 36;

/** Reads what was said while nothing was listening, as far as Slack's limits allow. Nothing here rejects. */
export interface CatchUp {
  /** Goes through the places in recent use, one at a time. */
  start(): Promise<void>;
  /** Called in a channel's lane ahead of a live event: if its place is still to be read, reads it now. */
  before(place: Place): Promise<void>;
  stop(): void;
}

export function createCatchUp({ api, directory, inbox, lanes, botId, monitor }: Context): CatchUp {
  let unread = Promise.resolve(new Map<string, Place>());
  let stopped = false;

  /** Live messages cannot be saved while the database is down, so waiting for it holds nothing up. */
  async function patiently<Result>(ask: () => Promise<Result>): Promise<Result> {
    while (true) {
      try {
        return await ask();
      } catch (error) {
        if (stopped || !(error instanceof UnavailableError)) throw error;
        await api.sleep(SECOND);
      }
    }
  }

  async function read(place: Place): Promise<void> {
    const since = await patiently(() => inbox.missedSince(place));
    if (since === undefined) return;
    let messages = 0;
    for (const message of await readHistory(api, place, since, 0)) {
      // Commands are not stored, so there is no telling whether one has been run.
      if (mentionedCommand(message.text, botId) !== undefined) continue;
      const incoming = await toIncoming(message, place, botId, directory);
      if (!incoming) continue;
      await inbox.receive(incoming);
      messages += 1;
    }
    if (messages > 0) monitor.event('caughtUp', { platform: 'slack', messages });
  }

  async function before(place: Place): Promise<void> {
    const places = await unread;
    if (stopped || !places.delete(place.id)) return;
    try {
      await read(place);
    } catch (error) {
      report(monitor, 'catching up', error);
      // What is left of the allowance is better spent checking whether a post landed.
      if (failedWith(error, 'ratelimited')) places.clear();
    }
  }

  async function recent(): Promise<Map<string, Place>> {
    try {
      const places = await patiently(() => inbox.recentPlaces('slack', RECENT_PLACES));
      return new Map(places.map((place) => [place.id, place]));
    } catch (error) {
      report(monitor, 'catching up', error);
      return new Map();
    }
  }

  return {
    before,
    async start(): Promise<void> {
      unread = recent();
      for (const place of (await unread).values()) await lanes.run(addressOf(place).channel, () => before(place));
    },
    stop(): void {
      stopped = true;
    },
  };
}
