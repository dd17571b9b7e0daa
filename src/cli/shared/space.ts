import { openStoreAlone } from '../../app/backend.js';
import type { Settings } from '../../app/settings.js';
import { UsageError } from '../../domain/errors.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import type { Store } from '../../store/store.js';

const SPACE = /^[a-z][a-z\d-]*:[^\s/]+$/;

/** Runs `work` on the store alone. It refuses what cannot be a space's id, and warns of one that may be mistyped. */
export async function withSpace(
  settings: Settings,
  space: string,
  work: (store: Store) => Promise<void>,
): Promise<void> {
  const store = await openStoreAlone(settings);
  try {
    if (space !== LOCAL_SPACE && !SPACE.test(space)) {
      throw new UsageError('--space must be local, discord:SERVER_ID or slack:WORKSPACE_ID.');
    }
    if (space !== LOCAL_SPACE && (await store.channels.count({ space }, 1)) === 0) {
      console.error(`Nothing has been said in ${space} so far. If the bot is in use there, check --space.`);
    }
    await work(store);
  } finally {
    await store.database.close();
  }
}
