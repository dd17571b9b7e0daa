import type { Core } from '../../core.js';
import type { Place } from '../../domain/place.js';
import { DAY } from '../../domain/time.js';
import { loadChannel, serves } from '../../records/channels.js';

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
  const [{ channel, parent, conduct }, firstListen] = await Promise.all([
    loadChannel(core, place),
    store.marks.get(firstListenKey(place.platform)),
  ]);
  if (!firstListen || conduct.mode === 'off') return undefined;
  const oldest = clock.now() - policy.catchUpMs;
  return Math.max(oldest, firstListen.at, channel.seenUntil, channel.modeSetAt, parent?.modeSetAt ?? 0);
}

export async function recentPlaces({ store, clock }: Core, platform: string, limit: number): Promise<Place[]> {
  const recent = { platform, seenUntil: { gt: clock.now() - RECENT } };
  const channels = await store.channels.find(recent, { orderBy: ['seenUntil'], descending: true, limit });
  return channels.map(({ place }) => place);
}
