import type { Core } from '../../core/core.js';
import { pruneCast } from '../../store/casts.js';
import { reviseSpace } from '../../store/spaces.js';
import { endConversationsOfCast } from '../../turn/conversation.js';

/**
 * Deletes a space's own cast, with its versions. Where the operator has a cast of that name, that one is back in force.
 * Otherwise its channels get the default, and what was kept for it goes too.
 */
export async function deleteCast(core: Core, spaceId: string, id: string): Promise<void> {
  const { store } = core;
  const key = { space: spaceId, cast: id };
  const space = await reviseSpace(store, spaceId, ({ casts }) => ({ casts: casts.filter((cast) => cast.id !== id) }));
  await store.castVersions.delete(key);
  await pruneCast(store, space, id);
  if (!core.casts.idsIn(space).includes(id)) {
    for (const channel of await store.channels.distinct('id', key)) await endConversationsOfCast(core, channel);
    await store.channels.update(key, { cast: null });
    for (const feature of core.features) await feature.eraseCast?.(core, key);
  }
  await store.database.scrub();
}
