// Clocks and calendars in a time zone.

import { LRUCache } from 'lru-cache';
import { DAY, HOUR, MINUTE } from '../domain/time.js';

export const MACHINE_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC';

/** Making a formatter costs far more than using one. */
const offsetFormats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (timeZone) => new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }),
});

/** `UTC+05:30`, or `UTC` */
function offsetName(at: number, zone: string): string {
  return `UTC${/[+-]\d\d:\d\d/.exec(offsetFormats.memo(zone).format(at))?.[0] ?? ''}`.replace('+00:00', '');
}

/** The time whose date and hour in UTC are those on the wall in that zone. */
export function wallTime(at: number, zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(offsetName(at, zone)) ?? [];
  return at + (sign === '-' ? -1 : 1) * (+hours * HOUR + +minutes * MINUTE);
}

/** The reverse of `wallTime`. The second step corrects for a change of the clocks in between. */
export function fromWallTime(wall: number, zone: string): number {
  const guess = 2 * wall - wallTime(wall, zone);
  return guess + wall - wallTime(guess, zone);
}

/** When the day began there, or the one so many days before it. */
export function startOfDay(at: number, zone: string, daysBefore = 0): number {
  return fromWallTime((Math.floor(wallTime(at, zone) / DAY) - daysBefore) * DAY, zone);
}

/** `14:05` */
export function clockTime(at: number, zone: string): string {
  return new Date(wallTime(at, zone)).toISOString().slice(11, 16);
}

/** `Europe/Lisbon, UTC+01:00` */
export function describeZone(at: number, zone: string): string {
  return zone === 'UTC' || zone.startsWith('Etc/') ? offsetName(at, zone) : `${zone}, ${offsetName(at, zone)}`;
}

const WHOLE_HOURS = /^(?:UTC|GMT)?_?([+-])0?(\d{1,2})(?::?00)?$/i;

/** A zone as people type it: `europe/lisbon`, `New York` or `UTC+2`. An abbreviation such as `IST` may mean several. */
export function timeZoneNamed(typed: string): string | undefined {
  const name = typed.trim().replace(/\s+/g, '_');
  if (/^(UTC|GMT)$/i.test(name)) return 'UTC';
  const [, sign, hours] = WHOLE_HOURS.exec(name) ?? [];
  const city = Intl.supportedValuesOf('timeZone').find((zone) => zone.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  // The signs of these zones are reversed.
  const timeZone = sign ? `Etc/GMT${sign === '+' ? '-' : '+'}${hours}` : (city ?? name);
  if (!timeZone.includes('/')) return undefined;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Intl answers with old names, such as Europe/Kiev for Europe/Kyiv.
    return known.toLowerCase() === timeZone.toLowerCase() || sign ? known : timeZone;
  } catch {
    return undefined;
  }
}
