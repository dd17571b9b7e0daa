// The one rule of audience: a thing is recalled in a channel only if everyone who can read that channel
// could read where it was said.

import type { Core } from '../core/core.js';
import type { Channel } from '../domain/channel.js';
import { messageOf } from '../domain/errors.js';
import type { Actor, Place, Readers } from '../domain/place.js';
import { channelKey, parentKey } from '../domain/place.js';
import type { Store } from '../store/store.js';

/** Whoever will read a reply or a command's answer. */
export interface Audience {
  place: Place;
  /** Some of them may not be members of the space, so nothing from another channel is recalled. */
  outsiders: boolean;
  /** As it is stored. */
  channel: Channel;
}

/** What a remembered thing says of where it was said. */
export interface Provenance {
  channel: string;
  readersVersion: number;
  /** If this is the channel, it was private at the time. */
  scope?: string;
}

function canRead(readers: Readers, roles: readonly string[], person = ''): boolean {
  const holdsAny = (listed: readonly string[] = []): boolean => roles.some((role) => listed.includes(role));
  if (readers.allowedPeople.includes(person)) return true;
  if (readers.deniedPeople.includes(person)) return false;
  if (holdsAny(readers.allowedRoles)) return true;
  return !holdsAny(readers.deniedRoles) && (readers.everyone || holdsAny(readers.serverRoles));
}

/** Whether everyone who can read `inner` can read `outer`, whatever roles people hold. */
function includes(outer: Readers, inner: Readers): boolean {
  // Whoever is in one and not the other would be so with two roles: one that lets them in, and one that keeps them out.
  const [waysIn, waysOut] = [
    ['', ...inner.allowedRoles, ...(inner.serverRoles ?? [])],
    ['', ...outer.deniedRoles],
  ];
  const openToAnyRole = outer.everyone && outer.deniedRoles.length === 0;
  return (
    waysIn.every((a) => waysOut.every((b) => !canRead(inner, [a, b]) || canRead(outer, [a, b]))) &&
    inner.allowedPeople.every((id) => outer.allowedPeople.includes(id) || openToAnyRole) &&
    outer.deniedPeople.every((id) => inner.deniedPeople.includes(id))
  );
}

/** Whether what is said there could be recalled in any other channel. */
export function isShared({ kind, readers, sealed, unknown }: Place): boolean {
  return !sealed && !unknown && (kind === 'public' || (kind === 'private' && readers !== undefined));
}

function reaches(origin: Place | undefined, here: Place): boolean {
  if (!origin || !isShared(origin) || (origin.adult && !here.adult)) return false;
  return !origin.readers || (here.readers !== undefined && includes(origin.readers, here.readers));
}

/** Undefined if it is not known, or was too many changes ago. */
export function placeAt({ place, formerPlaces, readersVersion }: Channel, version: number): Place | undefined {
  return version < 0 ? undefined : [...formerPlaces, place][formerPlaces.length - (readersVersion - version)];
}

/** Whoever reads a thread can read its channel. */
export function isHome(place: Place, channel: string): boolean {
  return channel === channelKey(place) || channel === parentKey(place);
}

/** It must be within the origin's readers both as they were then and as they are now. */
export function mayRecall({ place, outsiders }: Audience, said: Provenance, origin: Channel | undefined): boolean {
  if (said.channel === channelKey(place)) return true;
  if (!origin) return false;
  const [then, now] = [placeAt(origin, said.readersVersion), origin.place];
  if (isHome(place, said.channel) && then === now) return !now.sealed;
  return !outsiders && said.scope !== said.channel && reaches(then, place) && reaches(now, place);
}

/** The channels that these rows come from, other than the audience's own. */
export async function originsOf(
  store: Store,
  { place }: Audience,
  rows: Pick<Provenance, 'channel'>[],
): Promise<Map<string, Channel>> {
  const ids = [...new Set(rows.map(({ channel }) => channel))].filter((id) => id !== channelKey(place));
  const channels = ids.length > 0 ? await store.channels.find({ id: { in: ids } }) : [];
  return new Map(channels.map((channel) => [channel.id, channel]));
}

export async function recallable<Row extends Provenance>(
  store: Store,
  audience: Audience,
  rows: Row[],
): Promise<Row[]> {
  const origins = await originsOf(store, audience, rows);
  return rows.filter((row) => mayRecall(audience, row, origins.get(row.channel)));
}

/** Who reads what is said to a person in a place. What cannot be looked up gets the narrowest scope. */
export async function audienceOf(core: Core, channel: Channel, place: Place, person?: string): Promise<Audience> {
  const platform = core.findPlatform(place.platform);
  const [now = place, guests] = await Promise.all([
    platform?.describe?.(place),
    platform?.hasGuests?.(place, person),
  ]).catch((error) => {
    core.monitor.event('platformProblem', { platform: place.platform, cause: messageOf(error) });
    return [place, true] as const;
  });
  const outsiders = Boolean(guests || place.unknown) || now.kind === 'external';
  return { place: now, outsiders, channel };
}

/** False where the platform does not say who reads the place. */
export function isReadableBy(actor: Actor, { kind, readers }: Place): boolean {
  return readers ? Boolean(actor.readsAll) || canRead(readers, actor.roles, actor.id) : kind === 'public';
}

/** Whether an admin's dashboard may show a channel's talk: it is open to all, or to a role, and they can read it. */
export function isShownTo(actor: Actor, place: Place | undefined): boolean {
  return place !== undefined && isOpenToRoles(place) && isReadableBy(actor, place);
}

/** That a few named people have a channel, and when they use it, is their business. */
export function isOpenToRoles({ kind, readers, sealed }: Place): boolean {
  if (kind === 'public') return true;
  return !sealed && readers !== undefined && readers.allowedRoles.length + (readers.serverRoles?.length ?? 0) > 0;
}
