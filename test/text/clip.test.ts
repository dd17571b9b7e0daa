import { expect, it } from 'vitest';
import { clip } from '../../src/text/format.js';

it.each([
  ['four', 4, 'four'],
  ['longer', 4, 'lon…'],
  ['a🇵🇹🇵🇹', 7, 'a🇵🇹…'],
])('clips %j to %i between graphemes', (text, limit, clipped) => {
  expect(clip(text, limit)).toBe(clipped);
});
