import { expect, test } from 'vitest';
import { requestedStyle } from '../../src/routing/english/phrases.js';

test.each([
  ["let's brainstorm", 'brainstorm'],
  ['Maya, brainstorm with me', 'brainstorm'],
  ['can we do some brainstorming?', 'brainstorm'],
  ['switch to brainstorm mode', 'brainstorm'],
  ['deep dive please', 'deep-dive'],
  ['Could you give me a deep dive on the costs?', 'deep-dive'],
  ["I'd like to dig deeper", 'deep-dive'],
  ['guide me with questions', 'guided-discovery'],
  ['our brainstorm went badly', undefined],
  ['Deep dives bore me', undefined],
  ["I don't want to brainstorm", undefined],
])('%j asks for the style %s', (text, style) => {
  expect(requestedStyle(text)).toBe(style);
});
