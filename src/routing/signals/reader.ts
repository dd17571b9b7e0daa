import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/signals.js';
import type { Embedder } from '../../ports/model.js';
import type { Monitor } from '../../ports/monitor.js';
import { signalsByWords } from './words.js';

export interface SignalReader {
  read(text: string, cast: Cast): Promise<Signals>;
  prepare(cast: Cast): Promise<void>;
}

export function createSignalReader(parts: {
  embedder: Embedder | undefined;
  monitor: Monitor;
  cacheDirectory?: string;
}): SignalReader {
  return {
    read: async (text, cast) => signalsByWords(text, cast),
    prepare: async () => parts.monitor.event('wordsOnly'),
  };
}
