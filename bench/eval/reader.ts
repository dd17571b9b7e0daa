import type { Signals } from '../../src/domain/decision.js';
import type { Embedder } from '../../src/ports/model.js';
import { readWords } from '../../src/routing/english/signals.js';
import { addMeaning } from '../../src/routing/signals/meaning.js';
import type { SignalReader } from '../../src/routing/signals/reader.js';
import { understandingOf } from '../../src/routing/signals/reader.js';

/**
 * Reads for one cast as a live turn does, but with no deadline and no falling back on words: on a busy machine, or
 * with a broken embedder, those would pass off words alone as the figures with embeddings.
 */
export function patientReader(embedder: Embedder | undefined, cacheDirectory: string): SignalReader {
  const understand = embedder && understandingOf(embedder, cacheDirectory);
  const known = new Map<string, Signals>();
  return {
    prepare: async (cast) => void (await understand?.(cast)),
    async read(text, cast) {
      const remembered = known.get(text);
      if (remembered) return remembered;
      const reading = readWords(text, cast);
      const signals = understand ? await addMeaning(reading, cast, await understand(cast)) : reading.signals;
      known.set(text, signals);
      return signals;
    },
  };
}
