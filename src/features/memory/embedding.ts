import { withoutNames } from '../../cast/names.js';
import type { Core } from '../../core/core.js';
import type { JobKind } from '../../core/feature.js';
import type { Cast } from '../../domain/cast.js';
import { CoterieError, messageOf, UnavailableError } from '../../domain/errors.js';
import { MINUTE } from '../../domain/time.js';
import type { Embedder } from '../../ports/model.js';
import { createCooldown } from '../../util/async.js';
import type { Memory } from './schemas.js';
import { nextStamp } from './schemas.js';
import { packVector } from './search/vectors.js';

/** What is embedded of a message. For one of ordinary length, routing has embedded the same text already. */
export function gistOf(text: string, cast: Cast): string {
  return withoutNames(text.replace(/\s+/g, ' '), cast).trim();
}

const QUEUE = 'vectors';
const KEY = 'all';
/** Small, because a live message may be waiting for the same embedder, and a shutdown for the job. */
const BATCH = 32;
const REST = MINUTE;

/** Memories that have no vector yet, or one from another embedder. */
async function awaiting({ store }: Core, { id }: Embedder, limit: number): Promise<Memory[]> {
  const before = await store.memories.find({ embedder: { lt: id } }, { limit });
  return before.length > 0 ? before : store.memories.find({ embedder: { gt: id } }, { limit });
}

/** The packed vector of each. */
export async function vectorsOf({ casts }: Core, embedder: Embedder, memories: Memory[]): Promise<string[]> {
  const cast = casts.original(null);
  return (await embedder.embed(memories.map(({ text }) => gistOf(text, cast)))).map(packVector);
}

/** Gives memories their vectors in the background. Until then they are found by words. */
export function embeddingJobs(core: Core, embedder: Embedder): JobKind {
  const { store, jobs, monitor } = core;
  const cooldown = createCooldown(REST);
  return {
    queue: QUEUE,
    concurrency: 1,
    async run() {
      const memories = await awaiting(core, embedder, BATCH);
      try {
        const vectors = await vectorsOf(core, embedder, memories);
        // Only where the stamp is unchanged, so that what was edited or erased meanwhile gets nothing.
        for (const [index, { id, stamp }] of memories.entries()) {
          await store.memories.patch(
            { id, stamp },
            { embedder: embedder.id, vector: vectors[index], stamp: nextStamp() },
          );
        }
      } catch (error) {
        if (!(error instanceof CoterieError) || error instanceof UnavailableError) throw error;
        monitor.event('memoryWordsOnly', { cause: messageOf(error) });
        return cooldown.begin();
      }
      // The sweep finds the rest if the queue is closed or down.
      if (memories.length === BATCH) await jobs.add(QUEUE, KEY, { backlog: true }).catch(() => undefined);
    },
    due: async () => (!cooldown.lasts() && (await awaiting(core, embedder, 1)).length > 0 ? [KEY] : []),
    setAside: async () => cooldown.begin(),
    // It is due again by itself, once the rest is over.
    async restore() {},
  };
}
