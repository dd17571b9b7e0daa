import { withoutNames } from '../../cast/names.js';
import type { Core } from '../../core/core.js';
import type { JobKind } from '../../core/feature.js';
import type { Cast } from '../../domain/cast.js';
import { CoterieError, messageOf, UnavailableError } from '../../domain/errors.js';
import { MINUTE } from '../../domain/time.js';
import type { Condition, Keyed, Table, Where } from '../../ports/database.js';
import type { Embedder } from '../../ports/model.js';
import { createCooldown } from '../../util/async.js';
import type { Memory } from './schemas.js';
import { nextStamp } from './schemas.js';
import { packVector } from './search/vectors.js';

/** What is embedded of a message. For one of ordinary length, routing has embedded the same text already. */
export function gistOf(text: string, cast: Cast): string {
  return withoutNames(text.replace(/\s+/g, ' '), cast).trim();
}

const KEY = 'all';
/** Small, because a live message may be waiting for the same embedder, and a shutdown for the job. */
const BATCH = 32;
const REST = MINUTE;

/** Rows that are given their vectors in the background. Until then they are found by words. */
interface Embedding<Row extends Keyed> {
  queue: string;
  table: Table<Row>;
  batch: number;
  fill(rows: Row[]): Promise<void>;
}

export function vectorJobs<Row extends Keyed & { embedder: string | null }>(
  { jobs, monitor }: Core,
  { id }: Embedder,
  { queue, table, batch, fill }: Embedding<Row>,
): JobKind {
  const cooldown = createCooldown(REST);
  /** Those that have no vector yet, or one from another embedder. */
  async function awaiting(limit: number): Promise<Row[]> {
    const rowsWith = (embedder: Condition<string>): Promise<Row[]> =>
      table.find({ embedder } as object as Where<Row>, { limit });
    const before = await rowsWith({ lt: id });
    return before.length > 0 ? before : rowsWith({ gt: id });
  }
  return {
    queue,
    concurrency: 1,
    async run() {
      const rows = await awaiting(batch);
      try {
        await fill(rows);
      } catch (error) {
        if (!(error instanceof CoterieError) || error instanceof UnavailableError) throw error;
        monitor.event('memoryWordsOnly', { cause: messageOf(error) });
        return cooldown.begin();
      }
      // The sweep finds the rest if the queue is closed or down.
      if (rows.length === batch) await jobs.add(queue, KEY, { backlog: true }).catch(() => undefined);
    },
    due: async () => (!cooldown.lasts() && (await awaiting(1)).length > 0 ? [KEY] : []),
    setAside: async () => cooldown.begin(),
    // It is due again by itself, once the rest is over.
    async restore() {},
  };
}

/** The packed vector of each. */
export async function vectorsOf({ casts }: Core, embedder: Embedder, memories: Memory[]): Promise<string[]> {
  const cast = casts.original(null);
  return (await embedder.embed(memories.map(({ text }) => gistOf(text, cast)))).map(packVector);
}

export function embeddingJobs(core: Core, embedder: Embedder): JobKind {
  const table = core.store.memories;
  async function fill(memories: Memory[]): Promise<void> {
    const vectors = await vectorsOf(core, embedder, memories);
    // Only where the stamp is unchanged, so that what was edited or erased meanwhile gets nothing.
    for (const [index, { id, stamp }] of memories.entries())
      await table.patch({ id, stamp }, { embedder: embedder.id, vector: vectors[index], stamp: nextStamp() });
  }
  return vectorJobs(core, embedder, { queue: 'vectors', table, batch: BATCH, fill });
}
