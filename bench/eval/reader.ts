import type { Signals } from '../../src/domain/decision.js';
import type { Embedder } from '../../src/ports/model.js';
import { analyseWords } from '../../src/routing/english/signals.js';
import { addMeaning } from '../../src/routing/signals/meaning.js';
import type { SignalReader } from '../../src/routing/signals/reader.js';
import { castModelLoader } from '../../src/routing/signals/reader.js';

/**
 * Reads signals for one cast as a live turn does, but with no deadline and no falling back on words: on a busy machine, or
 * with a broken embedder, those would pass off words alone as the figures with embeddings.
 */
export function strictReader(embedder: Embedder | undefined, cacheDirectory: string): SignalReader {
  const loadCastModel = embedder && castModelLoader(embedder, cacheDirectory);
  const known = new Map<string, Signals>();
  return {
    prepare: async (cast) => void (await loadCastModel?.(cast)),
    async read(text, cast) {
      const remembered = known.get(text);
      if (remembered) return remembered;
      const analysis = analyseWords(text, cast);
      const signals = loadCastModel ? await addMeaning(analysis, cast, await loadCastModel(cast)) : analysis.signals;
      known.set(text, signals);
      return signals;
    },
  };
}
