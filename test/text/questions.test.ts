import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asksQuestion, withoutQuestions } from '../../src/text/segments.js';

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
    expect(withoutQuestions(text)).toBe(text);
  });

  it.each([
    ['Save first. How much is rent? Then go.', 'Save first. Then go.'],
    ['Save first. How much?\n\nWhen?\n\nThen go.', 'Save first.\n\nThen go.'],
    ['Ask "Why?" Then wait. Will you?', 'Ask "Why?" Then wait.'],
    ['Have you asked Dr. Ito? She knows.', 'She knows.'],
    ['先存钱。你觉得呢？', '先存钱。'],
    ['Like this?\n```js\nok ? 1 : 2\n```', '```js\nok ? 1 : 2\n```'],
    ['Why? How?', ''],
  ])('takes them out of %j', (text, expected) => expect(withoutQuestions(text)).toBe(expected));

  it('keeps exactly the statements of a text of any length', () => {
    const sentence = fc.constantFrom(
      'Rent is high.',
      'Will you go?',
      'Say "why not?" to her.',
      'Do it!',
      'Is 3.5 enough?',
    );
    fc.assert(
      fc.property(fc.array(sentence, { maxLength: 300, size: 'max' }), (sentences) => {
        expect(withoutQuestions(sentences.join(' '))).toBe(sentences.filter((text) => !text.endsWith('?')).join(' '));
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
