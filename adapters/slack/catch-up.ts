import type { Place } from '../../src/domain/place.js';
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

  async function read(place: Place): Promise<void> {
    const since = await inbox.missedSince(place);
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
    if (!places.delete(place.id)) return;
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
      return new Map((await inbox.recentPlaces('slack', RECENT_PLACES)).map((place) => [place.id, place]));
    } catch (error) {
      report(monitor, 'catching up', error);
      return new Map();
    }
  }

  return {
    before,
    async start(): Promise<void> {
      unread = recent();
      for (const place of (await unread).values()) await lanes(addressOf(place).channel, () => before(place));
    },
    stop(): void {
      unread = Promise.resolve(new Map());
    },
  };
}
