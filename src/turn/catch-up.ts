import type { Core } from '../core/core.js';
import { PlatformError, UnavailableError } from '../domain/errors.js';
import type { Place } from '../domain/place.js';
import { DAY, MINUTE, SECOND } from '../domain/time.js';
import { loadChannel, serves } from '../store/channels.js';
import type { Backoff } from '../util/async.js';
import { retry } from '../util/async.js';

const RECENT = 7 * DAY;

function firstListenKey(platform: string): string {
  return `listening/${platform}`;
}

/** What was said before Coterie first listened on a platform was not missed. */
export async function markListening({ store, clock }: Core, platform: string): Promise<void> {
  await store.marks.insert({ id: firstListenKey(platform), at: clock.now(), expiresAt: null });
}

export async function missedSince(core: Core, place: Place): Promise<number | undefined> {
  const { store, policy, clock } = core;
  if (policy.catchUpMs === 0 || !serves(policy, place)) return undefined;
  const [{ channel, parent, settings }, firstListen] = await Promise.all([
    loadChannel(core, place),
    store.marks.get(firstListenKey(place.platform)),
  ]);
  if (!firstListen || settings.mode === 'off') return undefined;
  const oldest = clock.now() - policy.catchUpMs;
  return Math.max(oldest, firstListen.at, channel.seenUntil, channel.modeSetAt, parent?.modeSetAt ?? 0);
}

export async function recentPlaces({ store, clock }: Core, platform: string, limit: number): Promise<Place[]> {
  const recent = { platform, seenUntil: { gt: clock.now() - RECENT } };
  const channels = await store.channels.find(recent, { orderBy: ['seenUntil'], descending: true, limit });
  return channels.map(({ place }) => place);
}

/** A channel whose history never loads must not stay deaf for ever. */
const PLATFORM_PATIENCE = 5 * MINUTE;

/**
 * For catching up: once a live message is saved, what was missed before it is out of reach.
 * So this tries again while the database is down or the platform is failing, until the listener stops.
 */
export function retryUntilStopped<Result>(stopping: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  let platformFailedAt: number | undefined;
  const backoff: Backoff = (error, _attempt, elapsedMs) => {
    if (error instanceof UnavailableError) return SECOND;
    if (!(error instanceof PlatformError) || error.outcome !== 'unsure') return undefined;
    platformFailedAt ??= elapsedMs;
    return elapsedMs - platformFailedAt > PLATFORM_PATIENCE ? undefined : SECOND;
  };
  return retry(work, backoff, { signal: stopping });
}
