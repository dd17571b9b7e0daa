import { openStoreAlone } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { FEATURES } from '../features/list.js';
import { systemClock } from '../ports/clock.js';
import { eraseSpace } from '../privacy/eraser.js';
import { isKnownSpace } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { counted, listed } from '../text/format.js';

async function contentsOf(store: Store, space: string): Promise<string> {
  return listed([
    counted(await store.messages.count({ space }), 'message'),
    counted(await store.channels.count({ space }), 'channel'),
    'all that was remembered, learned and set there',
  ]);
}

async function eraseFrom(store: Store, space: string, confirmed: boolean): Promise<string> {
  if (!(await isKnownSpace(store, space))) {
    throw new UsageError(
      `${store.database.label} holds nothing of ${JSON.stringify(space)}. A space is local, discord:SERVER_ID, discord:dm:USER_ID or slack:WORKSPACE_ID.`,
    );
  }
  const contents = await contentsOf(store, space);
  if (!confirmed) return `This would erase from ${space}: ${contents}. It cannot be undone. To do it, add --yes.`;
  await eraseSpace({ store, clock: systemClock, features: FEATURES }, space);
  return `Erased from ${space}: ${contents}. Backups keep what they held.`;
}

export async function erase(settings: Settings, space: string, { yes = false }: { yes?: boolean }): Promise<void> {
  const store = await openStoreAlone(settings);
  console.log(await eraseFrom(store, space, yes).finally(store.database.close));
}
