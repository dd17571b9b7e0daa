import { randomUUID } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { DAY, HOUR } from '../../domain/time.js';
import { systemClock } from '../../ports/clock.js';
import type { Where } from '../../ports/database.js';
import { claimOnce } from '../../store/bookkeeping.js';
import type { Store } from '../../store/store.js';
import { FADES_AFTER, FADING_KINDS } from './notes/notes.js';
import type { Memory, Note } from './schemas.js';
import { nextStamp, STAMP_RATE } from './schemas.js';

// Whatever writes memories or notes checks afterwards that their source still stands, and takes them back if not.
// So erasing always goes from source to copy (messages, then memories, then notes), and no race leaves one behind.

const BATCH = 500;
/** An edit is free, so what it can cost is bounded: this many memories are read for notes again, once an hour. */
const READ_AGAIN = 20;
/** Far longer than an index is held without being brought up to date. */
const ERASURES_KEPT_FOR = DAY;

/** Deletes memories in batches, and tells the indexes. */
async function deleteMemories(store: Store, where: Where<Memory>): Promise<number> {
  for (let count = 0; ; ) {
    const rows = await store.memories.find(where, { limit: BATCH });
    if (rows.length === 0) return count;
    count += await store.memories.delete({ id: { in: rows.map(({ id }) => id) } });
    const erasures = [...new Set(rows.map(({ scope }) => scope))].map((scope) => {
      const memories = rows.filter((row) => row.scope === scope).map(({ id }) => id);
      return { id: randomUUID(), scope, stamp: nextStamp(), memories };
    });
    await store.erasures.put(...erasures);
    await letOthersRun();
  }
}

/** Erases the memories and notes that match, and counts them. */
export async function eraseMemory(store: Store, where: Where<Memory> & Where<Note>): Promise<number> {
  const memories = await deleteMemories(store, where);
  return memories + (await store.notes.delete(where));
}

/** Erases the notes that a message states, and all that a model wrote after reading it. The latest of the rest is read again. */
export async function eraseNotesFrom(store: Store, { id, conversation, person, at }: Memory): Promise<void> {
  await store.notes.delete({ source: id });
  if (!conversation) return;
  const written = { source: conversation, person };
  if ((await store.notes.delete({ ...written, at: { gte: at } })) === 0) return;
  const [last] = await store.notes.find(written, { orderBy: ['at'], descending: true, limit: 1 });
  const unread = { conversation, noted: true, person, at: { gt: last?.at ?? -1 } };
  const latest = await store.memories.find(unread, { orderBy: ['order'], descending: true, limit: READ_AGAIN });
  await store.memories.update({ id: { in: latest.map((memory) => memory.id) } }, { noted: false });
  if (await claimOnce({ store, clock: systemClock }, `read-again/${conversation}`, Date.now() + HOUR)) {
    await store.conversations.patch({ id: conversation }, { notesDue: true });
  }
}

/** Erases the memory of one message, and what was drawn from it. */
export async function eraseMemoryOf(store: Store, id: string): Promise<void> {
  const memory = await store.memories.get(id);
  if (!memory) return;
  await eraseMemory(store, { id });
  await eraseNotesFrom(store, memory);
}

/** Deletes the notes that have faded, and the erasures that no index needs any more. */
export async function expireMemory(store: Store, now: number): Promise<number> {
  await store.erasures.delete({ stamp: { lt: (Date.now() - ERASURES_KEPT_FOR) * STAMP_RATE } });
  return store.notes.delete({ kind: { in: FADING_KINDS }, usedAt: { lt: now - FADES_AFTER } });
}
