import { modelFolder } from '../infra/local-model/cache.js';
import { type SharedEmbedder, shareEmbedder } from '../model/embedder.js';
import type { Progress } from '../ports/model.js';
import type { Monitor } from '../ports/monitor.js';
import { createSignalReader, type SignalReader } from '../routing/signals/reader.js';
import { isInstalled } from '../util/package.js';
import { createEmbedder } from './models.js';
import type { Settings } from './settings.js';

const NO_RUNTIME =
  'Local embeddings need one more package: run "npm install onnxruntime-node", with -g if Coterie is global, or set COTERIE_EMBEDDINGS=off.';

interface OpenSignals {
  reader: SignalReader;
  embedder: SharedEmbedder | undefined;
  close(): Promise<void>;
}

export async function openSignals(settings: Settings, monitor: Monitor, progress: Progress): Promise<OpenSignals> {
  // That cannot change while the process runs, so it is said once and not tried again.
  const lacksRuntime = settings.COTERIE_EMBEDDINGS === 'local' && !isInstalled('onnxruntime-node');
  if (lacksRuntime) monitor.event('wordsOnly', { cause: NO_RUNTIME });
  const own = lacksRuntime ? undefined : await createEmbedder(settings, progress);
  const embedder = own && shareEmbedder(own);
  const reader = createSignalReader({
    embedder,
    monitor,
    cacheDirectory: modelFolder(settings.COTERIE_MODELS_DIR, 'signals'),
  });
  return { reader, embedder, close: async () => embedder?.close() };
}
