import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Embedder } from '../ports/model.js';
import { createCooldown, ifWithin } from '../util/async.js';

const KEPT = { max: 500, ttl: 5 * MINUTE };
/** An embedder that failed or was late is not waited for again so soon. */
const REST = 15 * SECOND;

/** Lets routing, recall and remembering embed a message once between them. */
export interface SharedEmbedder extends Embedder {
  /** The vector, if it has been made lately. */
  peek(text: string): Float32Array | undefined;
  /** Undefined if the embedder fails, or takes longer than `ms`. */
  within(ms: number, text: string): Promise<Float32Array | undefined>;
}

export function shareEmbedder(embedder: Embedder): SharedEmbedder {
  const made = new LRUCache<string, { vector: Promise<Float32Array>; ready?: Float32Array }>(KEPT);
  const keyOf = (text: string): string => createHash('sha256').update(text).digest('base64');
  const cooldown = createCooldown(REST);

  async function embed(texts: string[]): Promise<Float32Array[]> {
    const known = texts.map((text) => made.get(keyOf(text))?.vector);
    const wanted = texts.filter((_, index) => !known[index]);
    const batch = wanted.length > 0 ? embedder.embed(wanted) : Promise.resolve([]);
    let next = 0;
    const begin = (key: string, place: number): Promise<Float32Array> => {
      const entry: NonNullable<ReturnType<typeof made.get>> = {
        vector: batch.then((vectors) => {
          entry.ready = vectors[place] ?? new Float32Array();
          return entry.ready;
        }),
      };
      entry.vector.catch(() => made.delete(key));
      made.set(key, entry);
      return entry.vector;
    };
    return Promise.all(texts.map((text, index) => known[index] ?? begin(keyOf(text), next++)));
  }

  const peek = (text: string): Float32Array | undefined => made.get(keyOf(text))?.ready;

  return {
    id: embedder.id,
    embed,
    peek,
    async within(ms, text) {
      if (cooldown.lasts()) return peek(text);
      const [vector] = (await ifWithin(ms, embed([text])).catch(() => undefined)) ?? [];
      if (!vector) cooldown.begin();
      return vector;
    },
    close: () => embedder.close(),
  };
}
