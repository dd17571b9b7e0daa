import type { Core } from '../core/core.js';
import { ChannelState } from '../domain/channel.js';
import { DAY } from '../domain/time.js';
import { loadSpace, retentionOf, spacesInUse } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { eraseOlderThan } from './eraser.js';

/** How long talk that does not involve the cast is kept as context. */
const AMBIENT_KEPT_FOR = DAY;

/** A mark records how far this has got, so that a channel is cleared once and not at every run. */
async function clearIdleChannels(store: Store, space: string, cutoff: number): Promise<number> {
  const id = `rooms-cleared/${space}`;
  const clearedUntil = (await store.marks.get(id))?.at ?? 0;
  if (cutoff <= clearedUntil) return 0;
  const idle = { space, seenUntil: { gt: clearedUntil, lte: cutoff } };
  const cleared = await store.channels.update(idle, { room: ChannelState.parse({}) });
  if (cleared > 0) await store.marks.put({ id, at: cutoff, expiresAt: null });
  return cleared;
}

/** Deletes whatever is past its time. Each query reads only what has expired. */
export async function expire(core: Core): Promise<void> {
  const { store, policy, clock, monitor } = core;
  const now = clock.now();
  const stale = { lt: now - AMBIENT_KEPT_FOR };
  let rows = await store.messages.delete({ conversation: null, storedAt: stale, state: 'done' });
  rows += await store.turns.delete({ answered: false, storedAt: stale });
  for await (const space of spacesInUse(store)) {
    const days = retentionOf(policy, await loadSpace(store, space));
    if (days === null) continue;
    rows += await eraseOlderThan(core, space, now - days * DAY);
    rows += await clearIdleChannels(store, space, now - days * DAY);
  }
  for (const feature of core.features) rows += (await feature.hourly?.(core)) ?? 0;
  await store.tallies.delete({ expiresAt: { lte: now } });
  await store.marks.delete({ expiresAt: { lte: now } });
  await store.passes.delete({ expiresAt: { lte: now } });

  if (rows === 0) return;
  await store.database.scrub();
  monitor.event('expired', { rows });
}
