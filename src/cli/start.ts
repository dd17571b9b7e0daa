import { once } from 'node:events';
import { type Role, startBot } from '../app/bot.js';
import type { Settings } from '../app/settings.js';
import { SECOND } from '../domain/time.js';
import { within } from '../util/async.js';
import { progressBar, SMALL_MODEL_WARNING } from './shared/output.js';

/** Under the 30 s that orchestrators usually allow. A turn that is cut off is finished by the next process. */
const DRAIN_LIMIT = 25 * SECOND;

export async function runUntilStopped(server: { close(): Promise<void> }): Promise<void> {
  await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  await within(DRAIN_LIMIT, server.close()).catch(() => {});
}

export async function start(settings: Settings, role: Role): Promise<void> {
  const bot = await startBot(settings, role, progressBar());
  if (bot.app.core.model.small && role !== 'gateway' && process.stderr.isTTY) console.error(SMALL_MODEL_WARNING);
  await runUntilStopped(bot);
}
