import { modelFolder } from '../infra/local-model/cache.js';
import { type SharedEmbedder, shareEmbedder } from '../memory/embedder.js';
import type { Progress } from '../ports/model.js';
import type { Monitor } from '../ports/monitor.js';
import { createSignalReader, type SignalReader } from '../routing/signals/reader.js';
import { createEmbedder } from './models.js';
import type { Settings } from './settings.js';

export interface OpenSignals {
  reader: SignalReader;
  embedder: SharedEmbedder | undefined;
  close(): Promise<void>;
}

export async function openSignals(settings: Settings, monitor: Monitor, progress: Progress): Promise<OpenSignals> {
  const own = await createEmbedder(settings, progress);
  const embedder = own && shareEmbedder(own);
  const reader = createSignalReader({
    embedder,
    monitor,
    cacheDirectory: modelFolder(settings.COTERIE_MODELS_DIR, 'signals'),
  });
  return { reader, embedder, close: async () => embedder?.close() };
}
