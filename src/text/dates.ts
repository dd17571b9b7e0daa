import { UsageError } from '../domain/errors.js';
import { DAY } from '../domain/time.js';
import { wallTime } from './zones.js';

const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(.*)$/;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4})(.*)$/;
const TIME =
  /^(?:[T, ]+(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d+))?)? ?([AP]M)? ?(?:Z|UTC|GMT)? ?(?:([+-])(\d{2}):?(\d{2})?)?)?$/;
const MONTH_NAME = /\b(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)/;
const ZONE = /(\b(UTC|GMT|[ECMP][SD]T)|\dZ|[ \d][+-]\d{2}:?\d{2})( \(.*\))?$/;
const LONGEST = 80;
/** In seconds this is the year 5138, and in milliseconds 1973. */
const SECONDS_OR_MILLISECONDS = 1e11;

function fromParts(year: string, month: string, day: string, time: string): number {
  const match = TIME.exec(time);
  if (!match) return Number.NaN;
  const [, hours = '0', minutes = '0', seconds = '0', fraction = '0', half, sign, zoneHours = '0', zoneMinutes = '0'] =
    match;
  const hour = half ? (+hours % 12) + (half === 'PM' ? 12 : 0) : +hours;
  const date = new Date(Date.UTC(+year, +month - 1, +day, hour, +minutes, +seconds, 1000 * +`0.${fraction}`));
  const exists = date.getUTCMonth() === +month - 1 && date.getUTCDate() === +day && +minutes < 60;
  return exists ? date.getTime() - (sign === '-' ? -1 : 1) * (60 * +zoneHours + +zoneMinutes) * 60_000 : Number.NaN;
}

function fromText(text: string): number {
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return Math.round(+text < SECONDS_OR_MILLISECONDS ? +text * 1000 : +text);
  const [, year, month = '', day = '', time = ''] = YEAR_FIRST.exec(text) ?? [];
  if (year) return fromParts(year, month, day, time);

  const [, first, separator, second = '', lastYear = '', lastTime = ''] = YEAR_LAST.exec(text) ?? [];
  if (first) {
    const dayFirst = separator === '.' || +first > 12 || +first === +second;
    if (!dayFirst && +second <= 12)
      throw new UsageError(`"${text}" could have the day or the month first. Write the year first, as in 2026-03-02.`);
    return dayFirst ? fromParts(lastYear, second, first, lastTime) : fromParts(lastYear, first, second, lastTime);
  }
  const spelled = text.replace(/(\d)(ST|ND|RD|TH)\b/, '$1').replace(' AT ', ' ');
  return MONTH_NAME.test(text) && /\d{4}/.test(text)
    ? Date.parse(ZONE.test(text) ? spelled : `${spelled} UTC`)
    : Number.NaN;
}

/** A time as people and programs spell it, in milliseconds. With no zone it is UTC, so a replay is the same anywhere. */
export function parseTime(spelled: string): number {
  const text = spelled.trim().slice(0, LONGEST);
  const time = fromText(text.toUpperCase());
  if (Number.isNaN(time))
    throw new UsageError(`${JSON.stringify(text)} is not a time. Write it as in 2026-03-02T09:00:00Z.`);
  return time;
}

const DATE = new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', month: 'short', year: 'numeric' });
const WEEKDAY = new Intl.DateTimeFormat('en', { timeZone: 'UTC', weekday: 'long' });

export function weekdayAndDate(at: number, zone: string): string {
  const wall = wallTime(at, zone);
  return `${WEEKDAY.format(wall)} ${DATE.format(wall)}`;
}

/** `Tue 3 Mar 2026, 09:00 GMT+1`, for a person to read. */
export function dateAndTime(at: number, timeZone: string, language: string): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' } as const;
  const time = { hour: '2-digit', minute: '2-digit', timeZoneName: 'short', timeZone } as const;
  return new Date(at).toLocaleString(language === 'en' ? 'en-GB' : language, { ...day, ...time });
}

export function when(at: number, now: number, zone: string): string {
  const days = Math.floor(wallTime(now, zone) / DAY) - Math.floor(wallTime(at, zone) / DAY);
  if (days === 0 || days === 1) return days ? 'yesterday' : 'today';
  return days > 0 && days < 7 ? weekdayAndDate(at, zone) : DATE.format(wallTime(at, zone));
}

export function sinceLast(at: number, now: number, zone: string): string {
  if (now - at < DAY) return 'earlier, less than a day ago';
  return now - at < 7 * DAY ? `on ${WEEKDAY.format(wallTime(at, zone))}` : 'a while ago';
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
