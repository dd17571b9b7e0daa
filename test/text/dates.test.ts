import { expect, test } from 'vitest';
import { parseTime } from '../../src/text/dates.js';

test.each([
  '2026-03-14T15:30:00Z',
  '2026-03-14t15:30:00.000z',
  ' 2026-03-14 15:30 ',
  '2026/3/14 3:30 pm',
  '2026-03-14T16:30:00+01:00',
  '2026-03-14 10:30:00 -0500',
  '2026-03-14 15:30:00 UTC',
  '14/03/2026 15:30',
  '3/14/2026, 3:30:00 PM',
  '14.03.2026 15:30',
  'March 14th, 2026 at 3:30 PM',
  '14 Mar 2026 15:30',
  'Sat, 14 Mar 2026 16:30:00 +0100',
  '1773502200',
  '1773502200000',
])('%j is the same moment', (spelled) => {
  expect(parseTime(spelled)).toBe(Date.UTC(2026, 2, 14, 15, 30));
});

test('a date whose day and month could be swapped is refused, with the remedy', () => {
  expect(() => parseTime('03/02/2026')).toThrow(/year first/);
});

test.each(['yesterday', '2026-02-30', '2026-03-14 25:00', 'March 14', '42', '14/13/2026'])(
  '%j is not a time',
  (spelled) => {
    expect(() => parseTime(spelled)).toThrow(/is not a time/);
  },
);
