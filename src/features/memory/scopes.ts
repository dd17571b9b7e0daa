import type { Place } from '../../domain/place.js';
import { channelKey, parentKey } from '../../domain/place.js';
import type { Audience } from '../../privacy/audience.js';
import { isShared } from '../../privacy/audience.js';

/** For the channels that only some members can read. */
export function restrictedScope(space: string): string {
  return `${space}#restricted`;
}

/** Where what is said in a place is filed. Kept apart, a search in an open channel never has to sift the rest. */
export function scopeOf(place: Place): string {
  if (!isShared(place)) return channelKey(place);
  return place.readers || place.adult ? restrictedScope(place.space) : place.space;
}

/** The scopes that may hold something for an audience. */
export function scopesFor({ place, channel }: Audience): string[] {
  const scopes = new Set([place.space, ...[place, channel.place, ...channel.formerPlaces].map(scopeOf)]);
  if (place.readers || place.adult) scopes.add(restrictedScope(place.space));
  if (channel.wasPrivate) scopes.add(channel.id);
  const parent = parentKey(place);
  if (parent && !isShared(place)) scopes.add(parent);
  return [...scopes];
}
