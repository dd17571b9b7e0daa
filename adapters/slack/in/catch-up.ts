import { setMaxListeners } from 'node:events';
import type { Place } from '../../../src/domain/place.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import { retryUntilStopped } from '../../../src/turn/catch-up.js';
import { failedWith, report } from '../api.js';
import type { Context } from '../context.js';
import { readHistory } from '../history.js';
import { addressOf } from '../places.js';
import { mentionedCommand, toIncoming } from './incoming.js';

const RECENT_PLACES = 36;
/** For this long Slack may send an event again, which would then land behind the messages that followed it. */
const REDELIVERY_TIME = 7 * MINUTE;
/** Live messages wait meanwhile, so only short rate limits are sat out. Giving up costs the order of every channel. */
const RATE_LIMIT_PATIENCE = { longestWaitMs: 5 * SECOND, patienceMs: 2 * MINUTE };

/** Reads what was said while nothing was listening, as far as Slack's limits allow. */
export interface CatchUp {
  /** Goes through the places in recent use, one at a time. */
  start(): Promise<void>;
  /**
   * Called in a channel's lane ahead of a live event: if its place is still to be read, reads it now. Rejects if it is
   * stopped first, so that the event waits for the next process.
   */
  before(place: Place): Promise<void>;
  stop(): void;
}

/** A time in which nothing was listening. */
interface Gap {
  endedAt: number;
  /** Resolves once the inbox knows of it. */
  announced: Promise<void>;
  recent: Promise<Place[]>;
  /** The ids of the places that need no more reading. */
  read: Set<string>;
  rateLimited: boolean;
}

async function wasInUse({ recent }: Gap, { id }: Place): Promise<boolean> {
  return (await recent).some((place) => place.id === id);
}

export function createCatchUp({ api, directory, inbox, lanes, botId, monitor }: Context): CatchUp {
  const stopping = new AbortController();
  const { signal } = stopping;
  // Every channel that is being caught up on may be waiting for it.
  setMaxListeners(0, signal);
  let latest: Gap | undefined;

  function giveUp(error: unknown): undefined {
    if (signal.aborted) throw error;
    report(monitor, 'catching up', error);
  }

  async function missedIn(gap: Gap, place: Place): ReturnType<typeof readHistory> {
    const since = await inbox.missedSince(place);
    if (since === undefined || gap.rateLimited) return [];
    // So it is on the first start. In a place that was in use, `since` may be by Slack's clock, and proves nothing.
    if (since >= gap.endedAt && !(await wasInUse(gap, place))) return [];
    return readHistory(api, place, { since }, RATE_LIMIT_PATIENCE).catch((error: unknown) => {
      if (!failedWith(error, 'ratelimited')) throw error;
      // What is left of the allowance is better spent checking whether a post landed.
      gap.rateLimited = true;
      report(monitor, 'catching up', error);
      return [];
    });
  }

  /** A public place may have been made private during the gap. If Slack will not say, it is taken to be as it was. */
  async function asItIsNow(place: Place): Promise<Place> {
    if (place.kind !== 'public') return place;
    const channel = await directory.locate(addressOf(place).channel).catch(() => undefined);
    if (!channel || channel.kind === 'public') return place;
    await inbox.changePlaces([channel]);
    return { ...place, kind: channel.kind };
  }

  async function read(gap: Gap, known: Place): Promise<void> {
    const missed = await missedIn(gap, known);
    const place = missed.length > 0 ? await asItIsNow(known) : known;
    let messages = 0;
    for (const message of missed) {
      // Commands are not stored, so there is no telling whether one has been run.
      if (mentionedCommand(message.text, botId) !== undefined) continue;
      const incoming = await toIncoming(message, place, botId, directory);
      if (!incoming) continue;
      await inbox.receive(incoming);
      messages += 1;
    }
    if (messages > 0) monitor.event('caughtUp', { platform: 'slack', messages });
  }

  async function isUnread(gap: Gap, place: Place): Promise<boolean> {
    const { id, thread } = place;
    if (gap.rateLimited || gap.read.has(id)) return false;
    const begunSince = Number(thread?.root) * SECOND > gap.endedAt;
    if (!begunSince && Date.now() < gap.endedAt + REDELIVERY_TIME) return true;
    return wasInUse(gap, place);
  }

  async function before(place: Place): Promise<void> {
    const gap = latest;
    await gap?.announced;
    if (!gap || !(await isUnread(gap, place))) return;
    await retryUntilStopped(signal, () => read(gap, place)).catch(giveUp);
    gap.read.add(place.id);
  }

  async function reconnect(): Promise<void> {
    const ours = await directory.space();
    // One Coterie serves one workspace, so any other in the store has been left.
    await inbox.reconnected('slack', (space) => space !== ours);
    await inbox.joined(ours);
  }

  async function recentPlaces(): Promise<Place[]> {
    return (await retryUntilStopped(signal, () => inbox.recentPlaces('slack', RECENT_PLACES)).catch(giveUp)) ?? [];
  }

  return {
    before,
    async start(): Promise<void> {
      const announced = retryUntilStopped(signal, reconnect).catch(giveUp);
      latest = {
        endedAt: Date.now(),
        announced,
        recent: announced.then(recentPlaces),
        read: new Set(),
        rateLimited: false,
      };
      for (const place of await latest.recent) {
        if (!signal.aborted) await lanes.run(addressOf(place).channel, () => before(place));
      }
    },
    stop: () => stopping.abort(),
  };
}
