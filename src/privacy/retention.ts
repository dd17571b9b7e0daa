import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Core } from '../core.js';
import { Room } from '../domain/channel.js';
import { DAY } from '../domain/time.js';
import { eraseMemory, expireMemory } from '../memory/erase.js';
import { loadSpace, retentionOf } from '../records/spaces.js';
import { discardSummary } from '../records/summaries.js';
import { drain } from '../store/pages.js';
import type { Store } from '../store/store.js';

/** How long talk that does not involve the cast is kept as context. */
const AMBIENT_KEPT_FOR = DAY;

/** Hops along an index, so that the cost is per space and not per channel. */
export async function* spacesInUse(store: Store): AsyncGenerator<string> {
  for (let space = ''; ; ) {
    const [channel] = await store.channels.find({ space: { gt: space } }, { orderBy: ['space'], limit: 1 });
    if (!channel) return;
    space = channel.space;
    yield space;
  }
}

/** A mark records how far this has got, so that a channel is cleared once and not at every run. */
async function clearIdleRooms(store: Store, space: string, cutoff: number): Promise<number> {
  const id = `rooms-cleared/${space}`;
  const clearedUntil = (await store.marks.get(id))?.at ?? 0;
  if (cutoff <= clearedUntil) return 0;
  const idle = { space, seenUntil: { gt: clearedUntil, lte: cutoff } };
  const cleared = await store.channels.update(idle, { room: Room.parse({}) });
  if (cleared > 0) await store.marks.put({ id, at: cutoff, expiresAt: null });
  return cleared;
}

async function expireSpace(store: Store, space: string, cutoff: number): Promise<number> {
  const old = { space, storedAt: { lt: cutoff } };
  return total([
    await store.turns.delete(old),
    await drain(store.messages, old, async (messages) => {
      for (const id of new Set(messages.flatMap(({ conversation }) => conversation ?? []))) {
        await discardSummary(store, id);
      }
    }),
    await eraseMemory(store, old),
    await store.posts.delete(old),
    await store.citations.delete(old),
    await store.feedback.delete(old),
    await store.experiences.delete(old),
    await drain(store.conversations, old, (conversations) =>
      store.feedback.delete({ conversation: { in: conversations.map(({ id }) => id) } }),
    ),
    await clearIdleRooms(store, space, cutoff),
  ]);
}

function total(counts: number[]): number {
  return counts.reduce((sum, count) => sum + count, 0);
}

/** Deletes whatever is past its time. Each query reads only what has expired. */
export async function expire({ store, policy, clock, monitor }: Core): Promise<void> {
  const now = clock.now();
  const stale = { lt: now - AMBIENT_KEPT_FOR };
  const counts = [
    await store.messages.delete({ conversation: null, storedAt: stale, state: 'done' }),
    await store.turns.delete({ answered: false, storedAt: stale }),
    await expireMemory(store, now),
  ];
  for await (const space of spacesInUse(store)) {
    const retentionDays = retentionOf(policy, await loadSpace(store, space));
    if (retentionDays !== null) counts.push(await expireSpace(store, space, now - retentionDays * DAY));
    await letOthersRun();
  }
  await store.tallies.delete({ expiresAt: { lte: now } });
  await store.marks.delete({ expiresAt: { lte: now } });
  await store.passes.delete({ expiresAt: { lte: now } });

  const rows = total(counts);
  if (rows === 0) return;
  await store.database.scrub();
  monitor.event('expired', { rows });
}
