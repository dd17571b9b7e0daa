// Reads and corrects what is known of one person's preferences. Like a note, each part is used only where everyone could
// read the channel that it came from.

import type { Core } from '../../../core/core.js';
import type { Channel } from '../../../domain/channel.js';
import { channelKey, type Place } from '../../../domain/place.js';
import { audienceOf, recallable } from '../../../privacy/audience.js';
import { savePlace } from '../../../privacy/places.js';
import { type Impression, knowledgeId, type Wish } from '../schemas.js';

/** A person is known by this many of the latest replies, so a turn's cost has a ceiling and old tastes fade. */
const REPLIES_READ = 120;

/** Impressions are oldest first. */
export interface PersonalRecord {
  impressions: Impression[];
  wishes: Wish[];
}

export const NO_RECORD: PersonalRecord = { impressions: [], wishes: [] };

/** One person with one cast, in one place. */
export interface Whose {
  place: Place;
  channel: Channel;
  cast: string;
  person: string;
}

/** Where nothing is `observed`, because learning is off, only what they set themselves counts. */
export async function loadRecord(core: Core, whose: Whose, observed: boolean): Promise<PersonalRecord> {
  const { store } = core;
  const { place, channel, cast, person } = whose;
  const where = { space: place.space, person, cast };
  const latest = { orderBy: ['storedAt'], descending: true, limit: REPLIES_READ } as const;
  const [impressions, wishes] = await Promise.all([
    observed ? store.impressions.find(where, latest) : [],
    store.wishes.find(where),
  ]);
  const elsewhere = [...impressions, ...wishes].filter((row) => row.channel !== channel.id);
  const allowed = new Set(
    elsewhere[0] && (await recallable(store, await audienceOf(core, channel, place, person), elsewhere)),
  );
  const isAllowed = (row: Impression | Wish): boolean => row.channel === channel.id || allowed.has(row);
  return {
    impressions: impressions.filter(isAllowed).sort((a, b) => a.storedAt - b.storedAt || a.turn - b.turn),
    // Taking a preference back gives nothing away, so it holds everywhere.
    wishes: wishes.filter((wish) => wish.withdrawn || isAllowed(wish)),
  };
}

export type Stated = Pick<Wish, 'kind' | 'value' | 'withdrawn'>;

/** Sets a preference, or takes one back together with all that had pointed to it. */
export async function saveWish({ store, clock }: Core, { place, cast, person }: Whose, stated: Stated): Promise<void> {
  const { space } = place;
  const { kind, value, withdrawn } = stated;
  const channel = channelKey(place);
  const readersVersion = await savePlace(store, place, undefined);
  const about = kind === 'avoided' ? { kind, value } : { kind };
  if (withdrawn) await store.wishes.delete({ space, person, cast, ...about });
  const id = knowledgeId({ space, cast }, [person, withdrawn ? '' : channel, ...Object.values(about)].join('/'));
  await store.wishes.put({ id, space, cast, person, channel, readersVersion, storedAt: clock.now(), ...stated });
}
