// "The last hour", "since yesterday": how far back a message asks a persona to read. Being wrong costs only tokens.
// Each message file lists its language's cues, and Intl has the words for times.

import { DAY, HOUR, MINUTE } from '../domain/time.js';
import { LANGUAGES, messagesIn } from '../text/messages.js';
import { startOfDay, wallTime } from '../text/zones.js';

/** A request is at the start or the end of a long message. */
const READ_CHARACTERS = 200;
/** For "a few hours", or a number that is spelled out. */
const SEVERAL = 6;
const UNITS = { minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 31 * DAY };
/** Between them they have every plural form. */
const COUNTS = [1, 2, 5, 1.5];
/** Where words are not set apart by spaces, they may begin anywhere. */
const WORD_START = '(?<![\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}])';
const WORD_END = '(?![\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}])';
/** A Sunday. */
const WEEK_START = Date.UTC(2023, 0, 1);

interface Now {
  at: number;
  zone: string;
}

interface Period {
  pattern: RegExp;
  start(now: Now, found: RegExpExecArray): number;
}

function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

function anyOf(words: string[]): string {
  const escaped = words.map((word) =>
    folded(word)
      .trim()
      .replace(/[.*+?^${}()|[\]\\]/g, '\\$&'),
  );
  return `(?:${escaped
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .join('|')})`;
}

/** Any of the words, with a short ending. */
function wordPattern(words: string[]): RegExp {
  return new RegExp(`${WORD_START}${anyOf(words)}\\p{sc=Latin}{0,2}${WORD_END}`, 'u');
}

function unitPeriods(language: string, unit: string, length: number): Period[] {
  const names = (unitDisplay: 'long' | 'short' | 'narrow'): string[] => {
    const format = new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay });
    return COUNTS.map((count) => format.formatToParts(count).find(({ type }) => type === 'unit')?.value ?? '');
  };
  const [one = '', ...many] = names('long');
  const start = ({ at, zone }: Now, count: number): number =>
    length < DAY ? at - count * length : startOfDay(at, zone, (count * length) / DAY);
  const anyName = anyOf([one, ...many, ...names('short'), ...names('narrow')]);
  return [
    {
      pattern: new RegExp(`(\\d{1,3}) ?${anyName}s?${WORD_END}`, 'u'),
      start: (now, [, count]) => start(now, Number(count)),
    },
    {
      pattern: wordPattern([one, ...many]),
      start: (now, [word]) => start(now, word === folded(one) ? 1 : length < HOUR ? 60 : SEVERAL),
    },
  ];
}

/** The most exact first. */
function periodsIn(language: string): Period[] {
  const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  const weekday = new Intl.DateTimeFormat(language, { weekday: 'long', timeZone: 'UTC' });
  const daysBack = (words: string[], days: (today: number) => number): Period => ({
    pattern: wordPattern(words),
    start: ({ at, zone }) => startOfDay(at, zone, days(new Date(wallTime(at, zone)).getUTCDay())),
  });
  return [
    ...[1, 0].map((days) => daysBack([relative.format(-days, 'day')], () => days)),
    ...[0, 1, 2, 3, 4, 5, 6].map((day) =>
      // Without its last letter, which changes with the case.
      daysBack(
        [
          weekday
            .format(WEEK_START + day * DAY)
            .split('-')[0]
            ?.slice(0, -1) ?? '',
        ],
        (today) => ((today - day + 6) % 7) + 1,
      ),
    ),
    ...Object.entries(UNITS).flatMap(([unit, length]) => unitPeriods(language, unit, length)),
    { pattern: wordPattern(listed(language, 'lookBack.partsOfDay')), start: ({ at }) => at - DAY },
  ];
}

function listed(language: string, key: 'lookBack.cues' | 'lookBack.partsOfDay'): string[] {
  return (messagesIn(language)[key] ?? messagesIn('en')[key] ?? '').split(',');
}

let grammars: { language: string; cue: RegExp; periods?: Period[] }[] | undefined;

/** The start of the time that a message asks about, if it does. */
export function lookBack(message: string, at: number, zone: string): number | undefined {
  grammars ??= LANGUAGES.filter((language) => 'lookBack.cues' in messagesIn(language)).map((language) => ({
    language,
    cue: new RegExp(`${WORD_START}${anyOf(listed(language, 'lookBack.cues'))}`, 'u'),
  }));
  const text = folded(`${message.slice(0, READ_CHARACTERS)}\n${message.slice(-READ_CHARACTERS)}`);
  for (const grammar of grammars.filter(({ cue }) => cue.test(text))) {
    grammar.periods ??= periodsIn(grammar.language);
    for (const { pattern, start } of grammar.periods) {
      const found = pattern.exec(text);
      if (found) return start({ at, zone }, found);
    }
  }
  return undefined;
}
