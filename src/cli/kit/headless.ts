import { createApp } from '../../app/app.js';
import { shelfOf } from '../../app/casts.js';
import type { Settings } from '../../app/settings.js';
import type { Core } from '../../core.js';
import { createMonitor } from '../../infra/monitor/monitor.js';
import { progressBar } from './progress.js';

/** Runs `work` on the core, with no platform and no jobs. */
export async function withCore(settings: Settings, work: (core: Core) => Promise<void>): Promise<void> {
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'warn', format: 'plain' });
  const app = await createApp({
    settings,
    shelf: await shelfOf(settings),
    platforms: [],
    monitor,
    progress: progressBar(),
  });
  await work(app.core).finally(app.close);
}
