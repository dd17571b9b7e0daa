import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { repeats } from '../../src/text/repeats.js';

describe('repeats', () => {
  it.each([
    ['**Good luck!**', 'good luck'],
    ['🎉', '🎉'],
    ['Save six months of rent before you quit.', 'Honestly, save six months of rent before you quit. Then go.'],
    [
      'I think you should talk to your manager before you decide anything.',
      'You should talk to your manager before you decide anything.',
    ],
    ['Сначала накопи денег на полгода, а потом увольняйся.', 'Сначала накопи денег на полгода, потом увольняйся!'],
    ['你应该先存够半年的生活费再辞职。', '我觉得你应该先存够半年的生活费，再辞职。'],
  ])('%j repeats %j', (text, earlier) => expect(repeats(text, earlier)).toBe(true));

  it.each([
    ['Yes.', 'Yes, but not this year.'],
    ['Save 3 months of rent before you quit the job.', 'Save 6 months of rent before you quit the job.'],
    [
      'Save three months of rent before you quit the job you have.',
      'Save six months of rent before you quit the job you have.',
    ],
    ['You should talk to Priya about it this week.', 'You should talk to Marek about it this week.'],
    ['That is a really good question. Count the cost.', 'That is a really good question. Follow your heart.'],
    ['I think you should not take the job they offered.', 'I think you should take the job they offered.'],
    ['Start small. Then ask the bank what a loan would cost you.', 'Start small.'],
    ['你应该先存够三个月的生活费。', '你应该先存够六个月的生活费。'],
    ['', ''],
  ])('%j does not repeat %j', (text, earlier) => expect(repeats(text, earlier)).toBe(false));

  it('finds that any text repeats itself', () => {
    const text = fc.string({ unit: 'grapheme', size: 'medium' }).filter((value) => value.trim() !== '');
    fc.assert(
      fc.property(text, (value) => repeats(value, value)),
      { seed: 1, numRuns: 300 },
    );
  });
});
