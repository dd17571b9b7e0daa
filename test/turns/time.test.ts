import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/domain/time.js';
import { periodIn } from '../../src/features/memory/search/period.js';
import { describeZone, startOfDay, timeZoneNamed } from '../../src/text/zones.js';
import { setStage, virtualClock } from '../support/stage.js';

const TUESDAY_NOON = Date.parse('2026-03-03T12:00:00Z');

test.each([
  ['europe/lisbon', 'Europe/Lisbon, UTC'],
  [' New York ', 'America/New_York, UTC-05:00'],
  ['Asia/Kolkata', 'Asia/Kolkata, UTC+05:30'],
  ['UTC+14', 'UTC+14:00'],
  ['gmt-03:00', 'UTC-03:00'],
  ['utc', 'UTC'],
])('the zone %s is %s', (typed, described) => {
  expect(describeZone(TUESDAY_NOON, timeZoneNamed(typed)!)).toBe(described);
});

test.each(['IST', 'Mars/Olympus', 'UTC+25', ''])('"%s" is no zone', (typed) => {
  expect(timeZoneNamed(typed)).toBeUndefined();
});

test('a day on which the clocks change is as long as it really is', () => {
  const monday = Date.parse('2026-03-30T10:00:00Z');
  expect(startOfDay(monday, 'Europe/Berlin') - startOfDay(monday, 'Europe/Berlin', 1)).toBe(23 * HOUR);
});

test('"yesterday" in recall is the space\'s', () => {
  const from = Date.parse('2026-03-02T10:00:00Z');
  expect(periodIn('yesterday', TUESDAY_NOON, TUESDAY_NOON, 'Pacific/Kiritimati')).toEqual({ from, to: from + DAY });
});

test("a prompt has the time in the space's zone, also for a greeting", async () => {
  const { run, say, lastPrompt } = await setStage({ clock: virtualClock(TUESDAY_NOON) });
  expect((await run('space timezone:Nowhere', { by: 'Admin' })).text).toContain('is not a time zone');
  expect((await run('space timezone:Pacific/Kiritimati', { by: 'Admin' })).text).toContain('where it is 02:00');
  await say('good morning Kofi!');
  expect(lastPrompt()).toContain('Wednesday 4 Mar 2026, and the time is 02:00 (Pacific/Kiritimati, UTC+14:00)');
});

test("a person's own zone comes before the space's", async () => {
  const platform = { localeOf: async () => ({ timeZone: 'Asia/Tokyo' }) };
  const { run, say, lastPrompt } = await setStage({ clock: virtualClock(TUESDAY_NOON), platform });
  await run('space timezone New York', { by: 'Admin' });
  await say('Kofi, what time is it?');
  expect(lastPrompt()).toContain('21:00 (Asia/Tokyo');
});
