import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { estimateTokens, trimToTokens } from '../../src/text/tokens.js';

describe('estimateTokens', () => {
  // The counts are those of the tokeniser of HuggingFaceTB/SmolLM2-1.7B-Instruct.
  it.each([
    ['我想辞职去开一家咖啡店，但是担心存款不够用。你觉得我应该先做什么准备？', 69],
    ['仕事を辞めてカフェを開きたいのですが、貯金が足りるか心配です。', 57],
    ['직장을 그만두고 카페를 열고 싶은데 저축이 부족할까 봐 걱정돼요.', 77],
    ['Я хочу уволиться и открыть кофейню, но боюсь, что сбережений не хватит. С чего начать?', 70],
    ['أريد أن أترك عملي وأفتح مقهى، لكنني أخشى ألا تكفي مدخراتي.', 62],
    ['Ich möchte kündigen und ein Café eröffnen, aber ich fürchte, meine Ersparnisse reichen nicht.', 40],
    ['Saya ingin berhenti bekerja dan membuka kedai kopi, tetapi takut tabungan tidak cukup.', 35],
    ['4111 2938 1029 3.14159265 2026-03-02', 36],
    ['🎉🎉😀👩‍👩‍👧‍👦🇵🇹❤️🫠🧑🏽‍🚀', 51],
    ['WHY IS NOBODY ANSWERING MY QUESTION ABOUT THE MORTGAGE', 22],
  ])('is near the real count for %j', (text, real) => {
    expect(estimateTokens(text) / real).toBeGreaterThan(0.8);
    expect(estimateTokens(text) / real).toBeLessThan(1.4);
  });
});

describe('trimToTokens', () => {
  const paste = `Minutes follow. ${'The board met and talked. '.repeat(500)}Aris, summarise this`;

  it('keeps the start and the end, and uses the room', () => {
    const trimmed = trimToTokens(paste, 200);
    expect(trimmed).toMatch(/^Minutes follow\. .+ \[…\] .+Aris, summarise this$/);
    expect(estimateTokens(trimmed)).toBeGreaterThan(190);
  });

  it('keeps only the start when there is little room', () => {
    expect(trimToTokens(paste, 20)).toMatch(/^Minutes follow\. .+ \[…\]$/);
    expect(trimToTokens(paste, 0)).toBe('');
  });

  it('always fits, changes only what does not, and cuts no character in half', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme', size: 'medium' }), fc.nat(150), (text, tokens) => {
        const trimmed = trimToTokens(text, tokens);
        expect(estimateTokens(trimmed)).toBeLessThanOrEqual(tokens);
        expect(trimmed === text).toBe(estimateTokens(text) <= tokens);
        expect(trimmed).not.toMatch(/\p{Surrogate}/u);
      }),
      { seed: 1 },
    );
  });
});
