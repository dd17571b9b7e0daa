import { setImmediate as letOthersRun } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Core } from '../../../core/core.js';
import { HOUR, MINUTE, SECOND } from '../../../domain/time.js';
import { rowsOf } from '../../../store/pages.js';
import type { Store } from '../../../store/store.js';
import { createLanes } from '../../../util/async.js';
import { oncePer } from '../../../util/memo.js';
import type { Memory } from '../schemas.js';
import { STAMP_RATE } from '../schemas.js';
import { bytesOf, dropEntry, emptyIndex, putEntry, type ScopeIndex } from './scope-index.js';

/** A scope's older memories are kept, and not searched. */
const MOST_MEMORIES = 100_000;
/** Over all scopes. The one used longest ago gives way, and is built again when it is next needed. */
const MOST_BYTES = 80 * 1024 * 1024;
const EMPTY_BYTES = 2000;
/** A write can land after one with a later stamp, so this often, the stamps of this long before are read again. */
const LOOK_BACK = { every: SECOND * STAMP_RATE, by: 2 * SECOND * STAMP_RATE };
/** An erased entry is never recalled, because each hit is read from the store. So there is no hurry to drop it. */
const ERASURES_EVERY = MINUTE * STAMP_RATE;
const ROWS_AT_A_TIME = 100;

interface Followed {
  index: ScopeIndex;
  /** The highest stamp read. */
  seen: number;
  lookedBackAt: number;
  erasuresReadAt: number;
}

/** The index of a scope, with all that the store held of it at the time of the call; `afterErasure`, with nothing else. */
type IndexOf = (scope: string, options?: { afterErasure: boolean }) => Promise<ScopeIndex>;

/** The order from which a scope has no more memories than an index takes. */
async function firstOrder({ memories }: Store, scope: string): Promise<number> {
  const fits = async (gte: number): Promise<boolean> =>
    (await memories.count({ scope, order: { gte } }, MOST_MEMORIES + 1)) <= MOST_MEMORIES;
  if (await fits(0)) return 0;
  const [last] = await memories.find({ scope }, { orderBy: ['order'], descending: true, limit: 1 });
  let [low, high] = [0, last?.order ?? 0];
  while (high - low > 1) {
    const middle = low + Math.floor((high - low) / 2);
    [low, high] = (await fits(middle)) ? [low, middle] : [middle, high];
    await letOthersRun();
  }
  return high;
}

function isWorn({ entries, byId }: ScopeIndex): boolean {
  return entries.length > 1.2 * Math.min(MOST_MEMORIES, byId.size + 1000);
}

/** Keeps an index of each scope that is in use, and brings it up to date from the store whenever it is asked for. */
export function createIndexes(store: Store, embedder: string | undefined): IndexOf {
  const held = new LRUCache<string, Followed>({ maxSize: MOST_BYTES, ttl: HOUR, ttlAutopurge: true });
  const lanes = createLanes();

  async function putAll(index: ScopeIndex, rows: AsyncIterable<Memory> | Memory[]): Promise<number> {
    let [count, highest] = [0, 0];
    for await (const memory of rows) {
      putEntry(index, memory, embedder);
      highest = Math.max(highest, memory.stamp);
      if (++count % ROWS_AT_A_TIME === 0) await letOthersRun();
    }
    return highest;
  }

  async function build(scope: string, now: number): Promise<Followed> {
    const index = emptyIndex();
    const order = { gte: await firstOrder(store, scope) };
    await putAll(index, rowsOf(store.memories, { scope, order }, ['order']));
    return { index, seen: now - 1, lookedBackAt: now, erasuresReadAt: now };
  }

  async function dropErased(scope: string, index: ScopeIndex, since: number): Promise<void> {
    for (const { memories: ids } of await store.erasures.find({ scope, stamp: { gt: since - LOOK_BACK.by } })) {
      // An id may have been used again since.
      const kept = new Set(await store.memories.distinct('id', { id: { in: ids }, scope }));
      for (const id of ids) if (!kept.has(id)) dropEntry(index, id);
      await letOthersRun();
    }
  }

  async function follow(scope: string, before: Followed, now: number, afterErasure: boolean): Promise<Followed> {
    const { index, seen, lookedBackAt, erasuresReadAt } = before;
    const looksBack = Math.abs(now - lookedBackAt) > LOOK_BACK.every;
    const since = looksBack ? Math.min(lookedBackAt, now) - LOOK_BACK.by : seen;
    const highest = await putAll(index, rowsOf(store.memories, { scope, stamp: { gt: since } }, ['stamp', 'order']));
    const readsErasures = afterErasure || Math.abs(now - erasuresReadAt) > ERASURES_EVERY;
    if (readsErasures) await dropErased(scope, index, Math.min(erasuresReadAt, now));
    return {
      index,
      seen: Math.max(highest, seen),
      lookedBackAt: looksBack ? now : lookedBackAt,
      erasuresReadAt: readsErasures ? now : erasuresReadAt,
    };
  }

  async function refresh(scope: string, afterErasure: boolean): Promise<ScopeIndex> {
    const now = Date.now() * STAMP_RATE;
    const before = held.get(scope);
    const followed =
      before && !isWorn(before.index) ? await follow(scope, before, now, afterErasure) : await build(scope, now);
    held.set(scope, followed, {
      size: Math.min(MOST_BYTES - 100 * EMPTY_BYTES, EMPTY_BYTES + bytesOf(followed.index)),
    });
    return followed.index;
  }

  return (scope, { afterErasure } = { afterErasure: false }) => lanes.run(scope, () => refresh(scope, afterErasure));
}

const indexesOf = oncePer(({ store, embedder }: Core) => createIndexes(store, embedder?.id));

/** This process's index of a scope, brought up to date. */
export function indexOf(core: Core, scope: string, options?: { afterErasure: boolean }): Promise<ScopeIndex> {
  return indexesOf(core)(scope, options);
}
