import { UsageError } from '../../domain/errors.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import type { Store } from '../../store/store.js';

const SPACE = /^[a-z][a-z\d-]*:[^\s/]+$/;

/** Refuses what cannot be a space's id, and warns of one that may be mistyped. */
export async function checkSpace(store: Store, space: string): Promise<void> {
  if (space === LOCAL_SPACE) return;
  if (!SPACE.test(space)) throw new UsageError('--space must be local, discord:SERVER_ID or slack:WORKSPACE_ID.');
  if ((await store.channels.count({ space }, 1)) > 0) return;
  console.error(`Nothing has been said in ${space} so far. If the bot is in use there, check --space.`);
}
