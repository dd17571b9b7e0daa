import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_CONTENT, MAX_POST_LENGTH, signedContentOf } from '../../adapters/discord/out/posts.js';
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
