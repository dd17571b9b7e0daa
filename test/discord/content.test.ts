import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentOf, MAX_CONTENT, MAX_POST_LENGTH, signedContentOf } from '../../adapters/discord/out/posts.js';
import { persona, post } from './rig.js';

test('the longest post fits behind any name', () => {
  const name = fc.string({
    unit: fc.constantFrom('_', '*', '`', '|', '~', '\\', '😀', 'a'),
    minLength: 1,
    maxLength: 100,
    size: 'max',
  });
  const property = fc.property(name, fc.constantFrom('reply', 'action'), (name, kind) => {
    const content = signedContentOf(post('a'.repeat(MAX_POST_LENGTH), { kind, persona: persona({ name }) }));
    expect(content.length).toBeLessThanOrEqual(MAX_CONTENT);
  });
  fc.assert(property, {
    seed: 1,
    examples: [
      ['_'.repeat(100), 'action'],
      ['😀'.repeat(100), 'reply'],
    ],
  });
});

test.each([
  [
    'So:\n| Plan | Cost |\n|:--|--:|\n| Stall | 40 |\n| Shop | 900 |\nPick.',
    'So:\n```\nPlan   Cost\nStall  40\nShop   900\n```\nPick.',
  ],
  ['Plan | Cost\n--- | ---\n**屋台** | `4`\n店 | 9', '**Plan**\n- **屋台** · Cost: `4`\n- **店** · Cost: 9'],
  ['| Stall | 40 |\n| Shop | 900 |', '```\nStall  40\nShop   900\n```'],
])('the table in %j is made readable', (table, shown) => expect(contentOf(post(table))).toBe(shown));

test.each(['a | b\nc | d', '||one||\n||two||', '```\n| a | b |\n|---|---|\n```'])('%j is no table', (text) => {
  expect(contentOf(post(text))).toBe(text);
});

test('a table that fills a post keeps every cell, and still fits', () => {
  const content = contentOf(post(`| A | ${'long '.repeat(12)}|\n|-|-|${'\n| x | y |'.repeat(170)}`));
  expect(content.match(/x · y/g)).toHaveLength(170);
  expect(content.length).toBeLessThanOrEqual(MAX_POST_LENGTH);
});
