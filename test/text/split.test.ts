import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splitMessage } from '../../src/text/split.js';

const squeezed = (text: string) => text.replace(/\s/g, '');
const graphemes = (text: string) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

describe('splitMessage', () => {
  it.each([
    ['Fits.', 5, ['Fits.']],
    [' \n ', 2, []],
    ['One is here.\n\nTwo. Three is long.', 25, ['One is here.', 'Two. Three is long.']],
    ['One is here. Two is over there.', 25, ['One is here.', 'Two is over there.']],
    ['Go now. See Dr. Ito today.', 20, ['Go now.', 'See Dr. Ito today.']],
    ['one two three four', 13, ['one two three', 'four']],
    ['今天很好。明天更好。', 8, ['今天很好。', '明天更好。']],
    ['🇵🇹🇵🇹🇵🇹', 7, ['🇵🇹', '🇵🇹', '🇵🇹']],
    ['Run this now.\n```js\na();\n\nb();\n```', 25, ['Run this now.', '```js\na();\n\nb();\n```']],
  ])('splits %j at %i', (text, limit, parts) => {
    expect(splitMessage(text, limit)).toEqual(parts);
  });

  it('fences each part of a long code block again, with its language and indentation', () => {
    const rows = Array.from({ length: 150 }, (_, row) => `  SELECT total FROM orders_${row};`);
    const [first, ...parts] = splitMessage(`Here it is.\n\`\`\`sql\n${rows.join('\n')}\n\`\`\``, 2000);
    const fenced = [first!.replace(/^Here it is\.\n?/, ''), ...parts].filter(Boolean);
    expect(first).toMatch(/^Here it is\./);
    expect(fenced).toHaveLength(3);
    expect(fenced.flatMap((part) => /^```sql\n([^`]+)\n```$/.exec(part)![1]!.split('\n'))).toEqual(rows);
  });

  it('loses nothing, fits, and keeps graphemes whole', () => {
    const piece = fc.constantFrom(
      'word',
      ' ',
      '. ',
      'Next',
      '\n',
      '\n\n',
      '👩‍👩‍👧',
      'e\u0301',
      '🇵🇹',
      '好。',
      'x'.repeat(30),
    );
    fc.assert(
      fc.property(fc.array(piece, { size: 'medium' }), fc.integer({ min: 8, max: 80 }), (pieces, limit) => {
        const text = pieces.join('');
        const parts = splitMessage(text, limit);
        for (const part of parts) expect(part.length <= limit && part.trim() !== '').toBe(true);
        expect(parts.flatMap(graphemes).filter(squeezed)).toEqual(graphemes(text).filter(squeezed));
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it('balances the fences in every part', () => {
    const code = fc.array(fc.constantFrom('a = 1', '', '    b()', 'c'.repeat(70)), { minLength: 1 });
    const block = fc.oneof(
      fc.constantFrom('Some words. More.', ''),
      code.map((lines) => `\`\`\`py\n${lines.join('\n')}\n\`\`\``),
    );
    const content = (text: string) => squeezed(text.replace(/```(py)?/g, ''));
    fc.assert(
      fc.property(fc.array(block), fc.integer({ min: 24, max: 120 }), (blocks, limit) => {
        const parts = splitMessage(blocks.join('\n'), limit);
        for (const part of parts) {
          expect(part.length).toBeLessThanOrEqual(limit);
          expect(part.match(/^```py$/gm)?.length).toBe(part.match(/^```$/gm)?.length);
        }
        expect(content(parts.join('\n'))).toBe(content(blocks.join('\n')));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('cuts a grapheme only when it is longer than the limit', () => {
    const pile = `a${'\u0301'.repeat(24)}`;
    expect(splitMessage(pile, 10).map((part) => part.length)).toEqual([10, 10, 5]);
  });
});
