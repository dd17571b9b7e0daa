/** What the model has worked out about `tokens`: each layer's keys and values, one position after another. */
export interface Prefix {
  tokens: number[];
  pasts: Float32Array[];
}

/** The last token never counts, because it has to be run for its logits. */
function sharedLength(prefix: Prefix, tokens: number[]): number {
  return tokens.findIndex((token, index) => token !== prefix.tokens[index] || index === tokens.length - 1);
}

/**
 * Reading the prompt is most of the wait, and personas take turns, so several recent prompts are kept, up to
 * `maxTokens` in all. The function returned gives the one to go on from, cut back to what it shares with `tokens`.
 */
export function createPrefixCache(maxTokens: number, allocate: () => Float32Array[]): (tokens: number[]) => Prefix {
  let recent: Prefix[] = [];

  return (tokens) => {
    // A prompt that shares only its opening words is another persona's, and worth more to that persona.
    const [related] = recent
      .filter((prefix) => sharedLength(prefix, tokens) >= Math.min(prefix.tokens.length / 2, 64))
      .sort((a, b) => sharedLength(b, tokens) - sharedLength(a, tokens));
    const chosen = related ?? { tokens: [], pasts: allocate() };
    chosen.tokens.length = sharedLength(chosen, tokens);

    let room = maxTokens - tokens.length;
    const kept = recent.filter((prefix) => {
      if (prefix === chosen) return false;
      room -= prefix.tokens.length;
      return room >= 0;
    });
    recent = [chosen, ...kept];
    return chosen;
  };
}
