import { DAY } from '../../../domain/time.js';
import { fromWallTime, wallTime } from '../../../text/zones.js';

export interface Period {
  from: number;
  to: number;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tues wednes thurs fri satur'.split(' ');
const MONTH = 'january|february|march|april|may|june|july|august|september|october|november|december';
const SHORT_MONTH = `${MONTH}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`;
const DAY_OF_MONTH = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?';
const YEAR = '(?<year>(?:19|20)\\d\\d)';

/** The most exact first. */
const CALENDAR = [
  `${YEAR}-(?<month>\\d\\d)-(?<day>\\d\\d)`,
  `${DAY_OF_MONTH} (?:of )?(?<month>${SHORT_MONTH})\\b(?:,? ?${YEAR})?`,
  `(?<month>${SHORT_MONTH}) ${DAY_OF_MONTH}\\b(?:,? ?${YEAR})?`,
  `(?<month>${SHORT_MONTH}),? (?:of )?${YEAR}`,
  `(?:in|of|during|last) (?<month>${MONTH})`,
  YEAR,
].map((pattern) => new RegExp(`\\b${pattern}\\b`));

const UNITS: Record<string, number> = { day: 1, week: 7, month: 30 };
const COUNTS = 'a two three four five six'.split(' ');
const AGO = new RegExp(`\\b(?:last (week|month)|(\\d{1,2}|${COUNTS.join('|')}) (day|week|month)s? ago)\\b`);
const WEEKDAY = new RegExp(`\\b(?:on|last) (${WEEKDAYS.join('|')})day\\b`);

function onCalendar({ year, month, day }: Record<string, string | undefined>, latest: number): Period {
  const number = month ? Number(month) - 1 || Math.max(0, MONTHS.indexOf(month.slice(0, 3))) : 0;
  const startIn = (inYear: number): number => Date.UTC(inYear, number, Number(day ?? 1));
  const thisYear = new Date(latest).getUTCFullYear();
  const inYear = year ? Number(year) : thisYear - Number(startIn(thisYear) > latest);
  const from = startIn(inYear);
  return { from, to: day ? from + DAY : Date.UTC(inYear, month ? number + 1 : 12) };
}

function beforeNow(text: string, now: number): Period | undefined {
  const today = Math.floor(now / DAY) * DAY;
  const daysAgo = (days: number, spread = 0): Period => ({
    from: today - (days + spread) * DAY,
    to: today - (days - spread - 1) * DAY,
  });
  if (/\b(?:yesterday|last night)\b/.test(text)) return daysAgo(1);
  const weekday = WEEKDAY.exec(text)?.[1];
  if (weekday) return daysAgo(((new Date(now).getUTCDay() - WEEKDAYS.indexOf(weekday) + 6) % 7) + 1);
  const [, last, count = 'a', unit = last] = AGO.exec(text) ?? [];
  const days = UNITS[unit ?? ''];
  return days ? daysAgo(days * (Number(count) || COUNTS.indexOf(count) + 1), Math.floor(days / 2)) : undefined;
}

/** The time that a question names, in that zone. A date with no year is the last such before the `latest` memory. */
export function periodIn(question: string, now: number, latest: number, zone = 'UTC'): Period | undefined {
  const text = question.toLowerCase();
  const date = CALENDAR.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
  const wall = date ? onCalendar(date, wallTime(Math.max(0, latest), zone)) : beforeNow(text, wallTime(now, zone));
  return wall && { from: fromWallTime(wall.from, zone), to: fromWallTime(wall.to, zone) };
}

const TELLS_TIME = new RegExp(
  `\\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:\\w+ )?(?:night|week|weekend|month|year|spring|summer|autumn|fall|winter)|(?:last|next) (?:mon|tues?|wed|thu|fri|sat|sun)|(?:${WEEKDAYS.join('|')})day|in (?:${MONTH})|years?|months?|weeks?|the other day|${YEAR})\\b`,
  'i',
);

export function tellsTime(text: string): boolean {
  return TELLS_TIME.test(text);
}

export function asksTime(question: string): boolean {
  return /^\W{0,3}when\b|\bwhen (?:did|was|is|will|does|do)\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b/i.test(
    question,
  );
}
