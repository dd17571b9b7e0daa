import { isDeepStrictEqual } from 'node:util';
import type { TurnContext } from '../core/turn.js';
import type { Channel } from '../domain/channel.js';
import { newChannel } from '../domain/channel.js';
import { READERS_UNKNOWN } from '../domain/message.js';
import { channelKey, type Place } from '../domain/place.js';
import type { Store } from '../store/store.js';
import type { Audience } from './audience.js';
import { audienceOf, isShared } from './audience.js';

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

/** Who will read a turn's replies. If the channel turns out not to be what its event said, the store follows that. */
export async function audienceOfTurn({ core, channel, burst, member }: TurnContext): Promise<Audience> {
  const unknown = burst.some(({ readersVersion }) => readersVersion === READERS_UNKNOWN);
  const audience = await audienceOf(
    core,
    channel,
    unknown ? { ...channel.place, unknown } : channel.place,
    member.person,
  );
  if (audience.place.kind !== channel.place.kind) {
    await core.store.messages.update({ id: { in: burst.map(({ id }) => id) } }, { readersVersion: READERS_UNKNOWN });
    await savePlace(core.store, audience.place, undefined);
  }
  return audience;
}
