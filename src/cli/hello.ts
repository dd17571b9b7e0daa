import colours from 'picocolors';
import { submit, terminalPlace, terminalPlatform } from '../../adapters/terminal/platform.js';
import { textScreen } from '../../adapters/terminal/screens.js';
import { createApp } from '../app/app.js';
import { loadCastRegistry } from '../app/casts.js';
import type { Settings } from '../app/settings.js';
import { channelKey } from '../domain/place.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { takePendingTurns } from '../turn/worker.js';
import { inScratchFolder } from '../util/scratch.js';
import { progressBar } from './shared/output.js';

/** One real turn with the chosen cast and model, on a store that is then thrown away. No reply is a failure. */
export async function sayHello(settings: Settings): Promise<void> {
  const registry = await loadCastRegistry(settings);
  const screen = textScreen({ print: console.log, status() {} });
  await inScratchFolder('hello', async (folder) => {
    const scratch = { COTERIE_DATA_DIR: folder, MONGODB_URI: undefined, REDIS_URL: undefined };
    const { core, inbox, close } = await createApp({
      settings: { ...settings, ...scratch, COTERIE_EMBEDDINGS: 'off', COTERIE_PACING: 'instant' },
      registry,
      platforms: [terminalPlatform(screen)],
      monitor: createMonitor({ level: 'error', format: 'plain' }),
      progress: progressBar(),
    });
    try {
      await core.model.prepare();
      const text = `${registry.all()[0].personas[0]?.name}, hello! What should I know about you all?`;
      console.log(`\n${colours.bold('›')} ${text}\n`);
      await submit(inbox, screen, { text, author: 'User', at: Date.now() });
      await takePendingTurns(core, channelKey(terminalPlace()), { waitForBursts: false });
      if (!(await core.store.messages.find({})).some(({ persona }) => persona)) process.exitCode = 1;
    } finally {
      await close();
    }
  });
}
