import type { Place } from '../domain/place.js';
import type { Space } from '../domain/space.js';
import { SECOND } from '../domain/time.js';
import type { Translate } from '../text/messages.js';
import { supportedLanguage, translator } from '../text/messages.js';
import { MACHINE_ZONE } from '../text/zones.js';
import { ifWithin } from '../util/async.js';
import type { Core } from './core.js';

const PATIENCE = SECOND;

/** The clock and the language for one person in one place. */
export interface Locale {
  /** Such as `Europe/Lisbon`. */
  timeZone: string;
  /** One of `LANGUAGES`. */
  language: string;
  t: Translate;
}

/** A person's own zone comes before the space's, and the space's language before the platform's. */
export async function localeOf(
  core: Pick<Core, 'findPlatform'>,
  space: Space,
  place: Place,
  person: string,
): Promise<Locale> {
  const platform = core.findPlatform(place.platform);
  const known =
    platform?.localeOf && (await ifWithin(PATIENCE, platform.localeOf(place, person)).catch(() => undefined));
  const language = supportedLanguage(space.language ?? known?.language) ?? 'en';
  return {
    timeZone: known?.timeZone ?? space.timeZone ?? (platform?.inProcess ? MACHINE_ZONE : 'UTC'),
    language,
    t: translator(language),
  };
}
