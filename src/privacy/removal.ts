import type { Core } from '../core/core.js';
import { DAY, HOUR } from '../domain/time.js';
import { spacesInUse } from '../store/spaces.js';
import { eraseSpace } from './eraser.js';

/** Long enough for a removal by mistake to be noticed, and undone with nothing lost. */
export const ERASED_AFTER_DAYS = 30;

function removalKey(space: string): string {
  return `removed/${space}`;
}

/** Starts the time after which a space that has removed the bot is erased. */
export async function markRemoved({ store, clock, monitor }: Core, space: string): Promise<void> {
  if ((await store.channels.count({ space }, 1)) === 0) return;
  if (!(await store.marks.insert({ id: removalKey(space), at: clock.now(), expiresAt: null }))) return;
  monitor.alert(
    `removed/${space}`,
    `The bot is no longer in ${space}. Its data is erased in ${ERASED_AFTER_DAYS} days, unless the bot is added again.`,
  );
}

export async function markPresent({ store }: Core, space: string): Promise<void> {
  await store.marks.delete({ id: removalKey(space) });
}

/** For removals that happened while nothing was listening. */
export async function markRemovedWhere(
  core: Core,
  platform: string,
  hasLeft: (space: string) => boolean,
): Promise<void> {
  for await (const space of spacesInUse(core.store)) {
    if (space.startsWith(`${platform}:`) && hasLeft(space)) await markRemoved(core, space);
  }
}

export async function eraseRemovedSpaces(core: Core): Promise<void> {
  const { store, clock, monitor } = core;
  const now = clock.now();
  for await (const space of spacesInUse(store)) {
    const mark = await store.marks.get(removalKey(space));
    if (!mark || now - mark.at < ERASED_AFTER_DAYS * DAY) continue;
    // Talk since then shows that the bot came back, though nothing said so.
    const cameBack = (await store.channels.count({ space, seenUntil: { gt: mark.at + HOUR } }, 1)) > 0;
    if (!cameBack) {
      await eraseSpace(core, space);
      await store.channels.delete({ space });
      monitor.event('spaceErased', { space });
    }
    await markPresent(core, space);
  }
}
