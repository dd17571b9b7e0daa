import { createAdapters } from '../app/adapters.js';
import { createApp } from '../app/app.js';
import { loadCastRegistry } from '../app/casts.js';
import type { Settings } from '../app/settings.js';
import { CoterieError } from '../domain/errors.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { retrySetAside } from '../jobs/runner.js';

export async function retry(settings: Settings): Promise<void> {
  const monitor = createMonitor({ level: 'error', format: 'plain' });
  const registry = await loadCastRegistry(settings);
  const platforms = (await createAdapters(settings, registry.all()[0], monitor)).map(({ platform }) => platform);
  const app = await createApp({ settings, registry, platforms, monitor });
  try {
    const retried = await retrySetAside(app.core, app.jobKinds);
    const left = await app.core.store.failures.count({ setAside: true });
    console.log(
      retried > 0
        ? `Jobs queued again: ${retried}. A running bot takes them within seconds.`
        : 'No job was queued again.',
    );
    if (left > 0)
      throw new CoterieError(
        `Jobs left, because their platform has no token here: ${left}. Use the bot's own settings.`,
      );
  } finally {
    await app.close();
  }
}
