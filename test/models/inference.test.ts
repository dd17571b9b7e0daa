import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLOCK_SIZE, quantise, widen } from '../../src/infra/local-model/convert/quantise.js';
import { createPrefixCache } from '../../src/infra/local-model/prefix-cache.js';
import { sample } from '../../src/infra/local-model/sample.js';

test('bfloat16 widens exactly', () => {
  expect([...widen(Uint16Array.of(0x3f80, 0xc020, 0))]).toEqual([1, -2.5, 0]);
});

test.each([4, 8] as const)('a weight in %i bits is within one step of the original', (bits) => {
  const zero = 2 ** (bits - 1);
  const weight = fc.integer({ min: -4000, max: 4000 }).map((value) => value / 1000);
  const blocks = fc.array(weight, { minLength: 2 * BLOCK_SIZE, maxLength: 2 * BLOCK_SIZE });
  const property = fc.property(blocks, (values) => {
    const weights = Float32Array.from([...values, ...new Array(BLOCK_SIZE).fill(0)]);
    const packed = quantise(weights, bits);
    const scales = new Float32Array(packed.buffer, (weights.length * bits) / 8);
    return weights.every((original, index) => {
      const scale = scales[Math.floor(index / BLOCK_SIZE)]!;
      const level = bits === 8 ? packed[index]! : (packed[index >> 1]! >> (4 * (index % 2))) % 16;
      return Math.abs((level - zero) * scale - original) <= 4.01 / zero;
    });
  });
  fc.assert(property, { seed: 1 });
});

test('sampling draws among the likely tokens only, and tires of one that it repeats', () => {
  const logits = Float32Array.of(0, 5, 4.5, 1);
  expect([0, 0.5, 0.999].map((draw) => sample(logits, [], 1, () => draw))).toEqual([1, 1, 2]);
  expect(sample(logits, [1], 0, Math.random)).toBe(1);
  expect(sample(logits, [1, 1], 0, Math.random)).toBe(2);
});

test("each persona's prompt is kept while there is room", () => {
  const prefixOf = createPrefixCache(350, () => []);
  const reused = (persona: number, question: number) => {
    const tokens = [1, 2, ...new Array(100).fill(persona), question, 3];
    const prefix = prefixOf(tokens);
    const { length } = prefix.tokens;
    expect(prefix.tokens).toEqual(tokens.slice(0, length));
    prefix.tokens = tokens;
    return length;
  };
  expect([reused(10, 4), reused(11, 4), reused(10, 5), reused(10, 5)]).toEqual([0, 0, 102, 103]);
  expect([reused(12, 4), reused(13, 4), reused(10, 6), reused(11, 4)]).toEqual([0, 0, 102, 0]);
});
