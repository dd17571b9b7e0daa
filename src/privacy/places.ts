import { isDeepStrictEqual } from 'node:util';
import { type Channel, newChannel, Room } from '../domain/channel.js';
import { READERS_UNKNOWN } from '../domain/message.js';
import { channelKey, type Place } from '../domain/place.js';
import { eraseMemory } from '../memory/erase.js';
import { threadsOf } from '../records/channels.js';
import { UNANSWERED } from '../records/messages.js';
import type { Store } from '../store/store.js';
import { isShared } from './audience.js';
import { eraseCiting } from './echoes.js';
import { reviseRoom } from './traces.js';

const FORMER_PLACES_KEPT = 20;

/** The server's roles are left out: a role that it lets in can read what was said before, in every channel alike. */
function ownRules({ kind, readers, adult = false, sealed = false, unknown = false }: Place): unknown {
  return { kind, adult, sealed, unknown, readers: readers && { ...readers, serverRoles: readers.serverRoles && [] } };
}

/** Brings a stored channel up to date with who can read it, and remembers who could before. */
async function follow(store: Store, channel: Channel, place: Place): Promise<Channel> {
  const same = isDeepStrictEqual(ownRules(channel.place), ownRules(place));
  if (place.unknown || (same && isDeepStrictEqual(channel.place.readers?.serverRoles, place.readers?.serverRoles)))
    return channel;
  const { id, readersVersion, formerPlaces, wasPrivate } = channel;
  const history = {
    readersVersion: readersVersion + 1,
    formerPlaces: [...formerPlaces, channel.place].slice(-FORMER_PLACES_KEPT),
    wasPrivate: wasPrivate || !isShared(channel.place),
  };
  const changed = await store.channels.patch({ id, readersVersion }, { place, ...(!same && history) });
  const latest = changed ? undefined : await store.channels.get(id);
  return latest ? follow(store, latest, place) : (changed ?? channel);
}

/** Follows a change in who can read some channels. Their threads change with them. */
export async function changePlaces(store: Store, places: Place[]): Promise<void> {
  const byId = new Map(places.map((place) => [channelKey(place), place]));
  const ids = { in: [...byId.keys()] };
  for (const channel of await store.channels.find({ id: ids }))
    await follow(store, channel, byId.get(channel.id) ?? channel.place);
  for (const thread of await store.channels.find({ parent: ids })) {
    const parent = byId.get(thread.parent ?? '');
    if (parent && !parent.unknown) await follow(store, thread, asThreadOf(parent, thread.place));
  }
}

/** A private thread stays one, whatever its channel becomes. If it is not, its next message says so. */
function asThreadOf(parent: Place, thread: Place): Place {
  const inherited = { ...parent, id: thread.id, thread: thread.thread };
  const staysPrivate = thread.kind === 'private' && !isShared(thread) && isShared(parent);
  return staysPrivate ? { ...inherited, kind: 'private', sealed: true } : inherited;
}

/** Saves a channel as an event or a command describes it. Returns the `readersVersion` of what is said there now. */
export async function savePlace(store: Store, place: Place, stored: Channel | undefined): Promise<number> {
  const channel =
    stored ??
    ((await store.channels.insert(newChannel(place)))
      ? newChannel(place)
      : await store.channels.get(channelKey(place)));
  if (!channel || place.unknown) return READERS_UNKNOWN;
  const current = await follow(store, channel, place);
  if (current !== channel && !place.thread) await changePlaces(store, [place]);
  return current.readersVersion;
}

/** In the order of `resetChannel`, for the same reason. What learning took from it holds no text, and stays. */
async function eraseChannel(store: Store, { id: channel, space }: Channel): Promise<void> {
  // The row stays, so that a late event or catching up stores nothing there again.
  await store.channels.patch({ id: channel }, { mode: 'off', seenUntil: 0 });
  await store.messages.delete({ channel, state: UNANSWERED });
  await store.turns.delete({ channel });
  await store.messages.delete({ channel });
  for (const conversation of await store.conversations.distinct('id', { channel })) {
    await eraseMemory(store, { conversation });
    await store.citations.delete({ conversation });
    await store.feedback.delete({ conversation });
    await store.conversations.delete({ id: conversation });
  }
  await store.notes.delete({ space, channel });
  await eraseCiting(store, { space, sourceChannel: channel });
  await reviseRoom(store, channel, () => Room.parse({}));
}

/** Erases what was said in a channel or thread that has been deleted, and in its threads. */
export async function removePlace(store: Store, place: Place): Promise<void> {
  const id = channelKey(place);
  const channels = [...(await threadsOf(store, id)), ...(await store.channels.find({ id }))];
  for (const channel of channels) await eraseChannel(store, channel);
  if (channels.length > 0) await store.database.scrub();
}
