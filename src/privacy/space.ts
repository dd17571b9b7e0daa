import { z } from 'zod';
import type { Channel } from '../domain/channel.js';
import { MODES, newChannel } from '../domain/channel.js';
import { Space } from '../domain/space.js';
import { eraseMemory } from '../memory/erase.js';
import { knowledgeChanged } from '../records/knowledge.js';
import { UNANSWERED } from '../records/messages.js';
import { eraseMembers, reviseSpace } from '../records/spaces.js';
import { transitionsKey } from '../records/transitions.js';
import type { Store, TableName } from '../store/store.js';
import { markErasedUntil } from './tombstones.js';

/** As in `forgetPerson`, the order matters to a turn in progress. */
const SAID: TableName[] = ['turns', 'messages', 'conversations', 'posts', 'citations', 'feedback'];
const LEARNED: TableName[] = [
  'reviews',
  'experiences',
  'learningDays',
  'insights',
  'playbookVersions',
  'playbooks',
  'archetypes',
  'knowledgeEdits',
];
const SET_UP: TableName[] = ['passes', 'cards'];

const SpaceRow = z.object({ id: z.string(), space: z.string() });

async function empty({ database }: Store, space: string, tables: TableName[]): Promise<void> {
  for (const name of tables) await database.table(name, SpaceRow.parse).delete({ space });
}

/** False for an id that is mistyped. A space that was erased stays known, so that erasing can be repeated. */
export async function isKnownSpace({ database, spaces }: Store, space: string): Promise<boolean> {
  const tables: TableName[] = [...SAID, ...LEARNED, ...SET_UP, 'channels', 'members', 'memories', 'notes'];
  const counts = tables.map((name) => database.table(name, SpaceRow.parse).count({ space }, 1));
  return (await Promise.all([spaces.count({ id: space }, 1), ...counts])).some((count) => count > 0);
}

async function eraseTalk(store: Store, space: string): Promise<void> {
  await store.messages.delete({ space, state: UNANSWERED });
  await empty(store, space, SAID);
  await eraseMemory(store, { space });
  await eraseMembers(store, { space });
}

/** Where the cast was told not to listen, it must not begin to. */
async function eraseChannels(store: Store, space: string): Promise<void> {
  const off = await store.channels.find({ space, mode: 'off' });
  await store.channels.put(
    ...off.map(({ place, modeSetAt }): Channel => ({ ...newChannel(place), mode: 'off', modeSetAt })),
  );
  await store.channels.delete({ space, mode: { in: [null, ...MODES.filter((mode) => mode !== 'off')] } });
}

/**
 * Erases all that was said, learned and set in a space, but for opt-outs and which channels are off.
 * If it is cut off, it can be run again.
 */
export async function eraseSpace(store: Store, space: string, now: number): Promise<void> {
  await markErasedUntil(store, { within: space }, { space }, { until: now, now });
  await eraseTalk(store, space);
  await empty(store, space, LEARNED);
  await store.tallies.delete({ id: transitionsKey(space) });
  await knowledgeChanged(store, space);

  // Revised, not deleted: running processes know their copies of its cast by the revision.
  const { id: _, ...defaults } = Space.parse({ id: space });
  await reviseSpace(store, space, () => defaults);
  await empty(store, space, SET_UP);
  // Last, because if this were cut off, retention would find the space by them.
  await eraseChannels(store, space);
  // What was said meanwhile has lost its channel, whose turns are counted from one again.
  await eraseTalk(store, space);
  await store.database.scrub();
}
