import { DAY } from '../domain/time.js';

const DATE = new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', month: 'short', year: 'numeric' });
const WEEKDAY = new Intl.DateTimeFormat('en', { timeZone: 'UTC', weekday: 'long' });

export function weekdayAndDate(at: number): string {
  return `${WEEKDAY.format(at)} ${DATE.format(at)}`;
}

export function when(at: number, now: number): string {
  const days = Math.floor(now / DAY) - Math.floor(at / DAY);
  if (days === 0 || days === 1) return days ? 'yesterday' : 'today';
  return days > 0 && days < 7 ? weekdayAndDate(at) : DATE.format(at);
}

export function sinceLast(at: number, now: number): string {
  if (now - at < DAY) return 'earlier, less than a day ago';
  return now - at < 7 * DAY ? `on ${WEEKDAY.format(at)}` : 'a while ago';
}
