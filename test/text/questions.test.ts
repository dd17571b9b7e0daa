import { describe, expect, it } from 'vitest';
import { asksQuestion, withoutClosingQuestions } from '../../src/text/segments.js';

describe('questions', () => {
  it.each([
    'Why?',
    '**Really?!** Go on.',
    '你觉得呢？',
    'لماذا؟',
    '¿Vienes',
    'Τι κάνεις;',
    "It's late, isn't it?",
    'Seen https://example.com/a?',
    'Did she say "no"?',
  ])('finds one in %j', (text) => expect(asksQuestion(text)).toBe(true));

  it.each([
    'Go; then rest.',
    'Use `a ? b : c` here.',
    '```js\nok ? 1 : 2\n```',
    'See https://example.com/?q=1 today.',
    'Read [Why move?](https://example.com).',
    'Ask her "Why now? Why me?" and wait.',
    "Ask yourself 'what's the worst case?' tonight.",
    '> why me?\nBecause you can.',
  ])('finds none in %j, and leaves it alone', (text) => {
    expect(asksQuestion(text)).toBe(false);
    expect(withoutClosingQuestions(text)).toBe(text);
  });

  it.each([
    ['Save first. How much is rent? And food?', 'Save first.'],
    ['Save first.\n\nHow much?', 'Save first.'],
    ['Ask "Why?" Then wait. Will you?', 'Ask "Why?" Then wait.'],
    ['*She sits.* Have you asked Dr. Ito?', '*She sits.*'],
    ['先存钱。你觉得呢？', '先存钱。'],
    ['Why? How?', ''],
  ])('takes those at the end out of %j', (text, expected) => expect(withoutClosingQuestions(text)).toBe(expected));

  it.each(['The catch? Rent.', 'Ask them:\n1. Why now?\n2. Why me?', 'Like this?\n```js\nok ? 1 : 2\n```'])(
    'leaves those that are part of %j',
    (text) => expect(withoutClosingQuestions(text)).toBe(text),
  );
});
