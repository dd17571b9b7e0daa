import open from 'open';
import { terminalPerson } from '../../adapters/terminal/platform.js';
import { policyOf } from '../app/app.js';
import { startWebOnly } from '../app/bot.js';
import { serveSimulated } from '../app/dashboard.js';
import { dashboardUrl, type Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { type Actor, LOCAL_SPACE } from '../domain/place.js';
import { systemClock } from '../ports/clock.js';
import { servesSpace } from '../store/channels.js';
import { issueLink, LINK_MINUTES, lastOperatorName, rememberOperator } from '../store/dashboard-tokens.js';
import { progressBar, SMALL_MODEL_WARNING } from './shared/output.js';
import { withSpace } from './shared/space.js';
import { runUntilStopped } from './start.js';

/**
 * The command line's user can read the database, so they are an admin. Their id is the one that the terminal chat uses.
 */
function operator(name: string): Actor {
  return { ...terminalPerson(name), managesSpace: true, roles: [] };
}

export async function dashboard(settings: Settings, options: { space: string; name?: string }): Promise<void> {
  const { space, name } = options;
  await withSpace(settings, space, async (store) => {
    if (!servesSpace(policyOf(settings), space)) {
      throw new UsageError(`${space} is not served. Check COTERIE_SPACES and COTERIE_DMS.`);
    }
    const keeper = { store, clock: systemClock };
    const actor =
      space === LOCAL_SPACE
        ? operator(name ?? (await lastOperatorName(keeper)) ?? 'User')
        : { ...operator(name ?? 'Operator'), id: 'operator' };
    if (space === LOCAL_SPACE) await rememberOperator(keeper, actor);
    console.log(await issueLink(keeper, dashboardUrl(settings), space, actor));
    console.error(`It works once, within ${LINK_MINUTES} minutes, while "coterie start" or "coterie web" is running.`);
  });
}

async function offerLink(link: string, inBrowser: boolean): Promise<void> {
  console.log(link);
  console.error('That link signs in one browser, once. Ctrl-C stops the server.');
  // Where there is no browser to open, the printed link is enough.
  if (inBrowser && process.stdout.isTTY) await open(link).catch(() => undefined);
}

export async function web(settings: Settings, options: { name: string; open: boolean }): Promise<void> {
  const actor = operator(options.name);
  const bot = await startWebOnly(settings, progressBar());
  const { core } = bot.app;
  await rememberOperator(core, actor);
  if (core.model.small) console.error(SMALL_MODEL_WARNING);
  const link = await issueLink(
    core,
    dashboardUrl({ ...settings, PORT: bot.port ?? settings.PORT }),
    LOCAL_SPACE,
    actor,
  );
  await Promise.all([runUntilStopped(bot), offerLink(`${link}/chat`, options.open)]);
}

/** Shows the results of a simulation until Ctrl-C. */
export async function showSimulated(folder: string, cast: string | undefined): Promise<void> {
  const server = await serveSimulated(folder, cast);
  const link = await issueLink(server.core, server.url, LOCAL_SPACE, operator('Operator'));
  await Promise.all([runUntilStopped(server), offerLink(link, true)]);
}
