/** A token far less likely than the best is never drawn. */
const LEAST_RELATIVE_CHANCE = 0.1;
/** Taken off a token's logit for each time that the answer has used it. Small models loop without it. */
const REPETITION_PENALTY = 0.4;

export function sample(logits: Float32Array, answer: number[], temperature: number, random: () => number): number {
  const scores = logits.slice();
  for (const token of answer) scores[token] = (scores[token] as number) - REPETITION_PENALTY;
  const best = scores.reduce((a, b) => Math.max(a, b));
  if (temperature === 0) return scores.indexOf(best);

  const floor = best + Math.log(LEAST_RELATIVE_CHANCE);
  const candidates: { token: number; weight: number }[] = [];
  scores.forEach((score, token) => {
    if (score >= floor) candidates.push({ token, weight: Math.exp((score - best) / temperature) });
  });
  let left = random() * candidates.reduce((sum, { weight }) => sum + weight, 0);
  for (const { token, weight } of candidates) {
    left -= weight;
    if (left < 0) return token;
  }
  return scores.indexOf(best);
}
