import open from 'open';
import { startWebOnly } from '../app/bot.js';
import { serveSimulated } from '../app/dashboard.js';
import { dashboardUrl, type Settings } from '../app/settings.js';
import { LOCAL_SPACE } from '../domain/place.js';
import { issueLink } from '../store/dashboard-tokens.js';
import { operator } from './dashboard.js';
import { progressBar } from './kit/progress.js';
import { SMALL_MODEL } from './kit/small-model.js';
import { runUntilStopped } from './start.js';

async function offer(link: string, inBrowser: boolean): Promise<void> {
  console.log(link);
  console.error('That link signs in one browser, once. Ctrl-C stops the server.');
  // Where there is no browser to open, the printed link is enough.
  if (inBrowser && process.stdout.isTTY) await open(link).catch(() => undefined);
}

export async function web(settings: Settings, options: { name: string; open: boolean }): Promise<void> {
  const actor = operator(options.name);
  const bot = await startWebOnly(settings, progressBar());
  const { core } = bot.app;
  if (core.model.small) console.error(SMALL_MODEL);
  const link = await issueLink(
    core,
    dashboardUrl({ ...settings, PORT: bot.port ?? settings.PORT }),
    LOCAL_SPACE,
    actor,
  );
  await Promise.all([runUntilStopped(bot), offer(`${link}/chat`, options.open)]);
}

/** Shows the results of a simulation until Ctrl-C. */
export async function showSimulated(folder: string, cast: string | undefined): Promise<void> {
  const server = await serveSimulated(folder, cast);
  const link = await issueLink(server.core, server.url, LOCAL_SPACE, operator('Operator'));
  await Promise.all([runUntilStopped(server), offer(link, true)]);
}
