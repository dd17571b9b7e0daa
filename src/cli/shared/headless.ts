import { createAdapters } from '../../app/adapters.js';
import { createApp } from '../../app/app.js';
import { loadCastRegistry } from '../../app/casts.js';
import type { Settings } from '../../app/settings.js';
import type { Core } from '../../core/core.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import { createMonitor } from '../../infra/monitor/monitor.js';
import { progressBar } from './output.js';

/**
 * Runs `work` on the core, with no workers or listeners. Platforms are connected only to look up a space's channels.
 */
export async function withCore(
  settings: Settings,
  work: (core: Core) => Promise<void>,
  space: string = LOCAL_SPACE,
): Promise<void> {
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'warn', format: 'plain' });
  const registry = await loadCastRegistry(settings);
  const adapters = space === LOCAL_SPACE ? [] : await createAdapters(settings, registry.all()[0], monitor);
  const app = await createApp({
    settings,
    registry,
    platforms: adapters.map(({ platform }) => platform),
    monitor,
    progress: progressBar(),
  });
  await work(app.core)
    .finally(app.close)
    .finally(() => Promise.all(adapters.map((adapter) => adapter.close())));
}
