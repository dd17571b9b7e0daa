import { terminalPerson } from '../../adapters/terminal/platform.js';
import { policyOf } from '../app/app.js';
import { openStoreAlone } from '../app/backend.js';
import { dashboardUrl, type Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { type Actor, LOCAL_SPACE } from '../domain/place.js';
import { systemClock } from '../ports/clock.js';
import { servesSpace } from '../store/channels.js';
import { issueLink, LINK_MINUTES } from '../store/dashboard-tokens.js';
import { checkSpace } from './kit/space.js';

/** Whoever has the command line has the database too. In the local space they are who they are in the terminal. */
export function operator(name: string): Actor {
  return { ...terminalPerson(name), managesSpace: true, roles: [] };
}

export async function dashboard(settings: Settings, options: { space: string; name?: string }): Promise<void> {
  const { space, name } = options;
  const actor = space === LOCAL_SPACE ? operator(name ?? 'User') : { ...operator(name ?? 'Operator'), id: 'operator' };
  const store = await openStoreAlone(settings);
  try {
    await checkSpace(store, space);
    if (!servesSpace(policyOf(settings), space)) {
      throw new UsageError(`${space} is not served. Check COTERIE_SPACES and COTERIE_DMS.`);
    }
    console.log(await issueLink({ store, clock: systemClock }, dashboardUrl(settings), space, actor));
    console.error(`It works once, within ${LINK_MINUTES} minutes, while "coterie start" or "coterie web" is running.`);
  } finally {
    await store.database.close();
  }
}
