import { type Channel, Room } from '../domain/channel.js';
import { channelKey, type Place } from '../domain/place.js';
import { confineMemory } from '../memory/confine.js';
import { eraseMemory } from '../memory/erase.js';
import { threadsOf } from '../records/channels.js';
import { UNANSWERED } from '../records/messages.js';
import { drain } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { reviseRoom } from './traces.js';

/** What was said in a channel while it was private stays there, whatever the channel becomes. */
async function reclassify(store: Store, { id, space, place }: Channel, kind: Place['kind']): Promise<void> {
  const hidden = kind !== 'public';
  // Before, in case this is cut off, and after, for a turn that finished in between.
  if (hidden) await confineMemory(store, space, id);
  await store.channels.patch({ id }, { place: { ...place, kind }, wasPrivate: !hidden });
  if (hidden) await confineMemory(store, space, id);
}

/** Follows a change in who can see a channel. Its public threads become private with it. */
export async function changePlace(store: Store, place: Place): Promise<void> {
  const id = channelKey(place);
  for (const thread of place.kind === 'public' ? [] : await threadsOf(store, id)) {
    if (thread.place.kind === 'public') await reclassify(store, thread, place.kind);
  }
  const channel = await store.channels.get(id);
  if (channel && channel.place.kind !== place.kind) await reclassify(store, channel, place.kind);
}

/** In the order of `resetChannel`, for the same reason. What learning took from it holds no text, and stays. */
async function eraseChannel(store: Store, { id: channel, space }: Channel): Promise<void> {
  // The row stays, so that a late event or catching up stores nothing there again.
  await store.channels.patch({ id: channel }, { mode: 'off', seenUntil: 0 });
  await store.messages.delete({ channel, state: UNANSWERED });
  await drain(store.turns, { channel });
  await drain(store.messages, { channel });
  for (const conversation of await store.conversations.distinct('id', { channel })) {
    await eraseMemory(store, { conversation });
    await store.feedback.delete({ conversation });
    await store.conversations.delete({ id: conversation });
  }
  await store.notes.delete({ space, channel });
  await reviseRoom(store, channel, () => Room.parse({}));
}

/** Erases what was said in a channel or thread that has been deleted, and in its threads. */
export async function removePlace(store: Store, place: Place): Promise<void> {
  const id = channelKey(place);
  for (const thread of await threadsOf(store, id)) await eraseChannel(store, thread);
  const channel = await store.channels.get(id);
  if (channel) await eraseChannel(store, channel);
}
