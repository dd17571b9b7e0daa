import { CoterieError, messageOf } from '../../domain/errors.js';
import type { Embedder, Progress } from '../../ports/model.js';
import { createCooldown } from '../../util/async.js';
import { modelFolder } from './cache.js';
import { createModelProcess } from './model-process.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
/** About the 256 tokens that the model was trained on. */
const MAX_CHARACTERS = 1200;
/** After a failure, callers are refused at once for this long, so that no message waits for a hub that is down. */
const REST_MS = 5 * 60_000;

export function createLocalEmbedder(options: { directory?: string; progress: Progress }): Embedder {
  const child = createModelProcess<string[], Float32Array[]>(
    'embedder-process.js',
    [MODEL, modelFolder(options.directory, MODEL)],
    options.progress,
  );
  const cooldown = createCooldown(REST_MS);
  let failure: CoterieError | undefined;

  return {
    id: `local:${MODEL}`,
    async embed(texts) {
      if (texts.length === 0) return [];
      if (cooldown.lasts()) throw failure;
      try {
        return await child.call(texts.map((text) => text.slice(0, MAX_CHARACTERS)));
      } catch (cause) {
        failure = new CoterieError(
          `Embeddings are unavailable. ${messageOf(cause)} To match by words alone, set COTERIE_EMBEDDINGS=off.`,
        );
        cooldown.begin();
        throw failure;
      }
    },
    close: child.close,
  };
}
