import type { Cast } from '../domain/cast.js';
import { allFlagsBut } from '../domain/channel.js';
import { FEATURES } from '../features/list.js';
import { modelFolder } from '../infra/local-model/cache.js';
import type { SharedEmbedder } from '../model/embedder.js';
import { shareEmbedder } from '../model/embedder.js';
import type { Progress } from '../ports/model.js';
import type { Monitor } from '../ports/monitor.js';
import type { SignalReader } from '../routing/signals/reader.js';
import { createSignalReader } from '../routing/signals/reader.js';
import { dryRun } from '../turn/dry-run.js';
import { createEmbedder, whyNoEmbedder } from './models.js';
import type { Settings } from './settings.js';

interface OpenSignals {
  reader: SignalReader;
  embedder: SharedEmbedder | undefined;
  close(): Promise<void>;
}

export async function openSignals(settings: Settings, monitor: Monitor, progress: Progress): Promise<OpenSignals> {
  // That cannot change while the process runs, so it is said once and not tried again.
  const cause = whyNoEmbedder(settings);
  if (cause) monitor.event('wordsOnly', { cause });
  const own = cause ? undefined : await createEmbedder(settings, progress);
  const embedder = own && shareEmbedder(own);
  const reader = createSignalReader({
    embedder,
    monitor,
    cacheDirectory: modelFolder(settings.COTERIE_MODELS_DIR, 'signals'),
  });
  return { reader, embedder, close: async () => embedder?.close() };
}

/** V8 compiles a pattern on its first use and again on its second, and separately for text beyond Latin-1. */
const REHEARSAL = ['Where do I begin?', 'What comes after that?', 'Where do I begin? 🙂', 'What comes after that? 🙂'];

/** Loads what routing needs and runs it, so that the first person to write does not wait for its patterns to compile. */
export async function warmUp(signals: SignalReader, cast: Cast): Promise<void> {
  await signals.prepare(cast);
  const settings = { mode: 'dedicated', pacing: 'instant', flags: allFlagsBut(['meaning']) } as const;
  const decide = dryRun({ features: FEATURES, cast, settings, signals, hasRouter: false, random: Math.random });
  for (const text of REHEARSAL) await decide({ author: { id: 'someone', name: 'Someone' }, text, at: 0 });
}
