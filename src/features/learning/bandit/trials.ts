import { add } from '../numbers.js';
import { effectsOf } from './effects.js';
import type { Bounds, Plan, Prospects } from './plans.js';
import { type Features, predict, remembering, type Weights } from './regression.js';
import type { Case } from './rewards.js';

/** For each trial, how far it strays from the likeliest weights towards a draw. At 1 it is plain Thompson sampling. */
export const BOLDNESS = [0.6, 0.7, 0.8, 0.9, 1, 1, 1.1, 1.2];
/** In points of a rating: what a trial must promise over the likeliest plan, and over ordinary routing. */
const WORTH = { straying: 0.15, trying: 0.15 };
const ORDINARY_SAMPLE = 10;

/** Where trials are chosen: for one archetype in one category. */
export interface Setting {
  likeliest: Weights;
  prospectsBy(weights: Weights): Prospects;
  bounds: Bounds;
  /** The best by the likeliest weights. */
  plan: Plan;
  ordinary: Features;
}

/** What ordinary routing has lately done, on average. */
export function ordinaryEffects(category: string, cases: readonly Case[]): Features {
  const samples = cases
    .filter(({ arm }) => arm === 'control')
    .slice(-ORDINARY_SAMPLE)
    .map(({ turns }) => turns.filter(({ by }) => by === 'routing'))
    .filter(({ length }) => length > 0);
  const effects = new Map<string, number>();
  for (const turns of samples) {
    for (const [effect, amount] of effectsOf(category, turns)) add(effects, effect, amount / samples.length);
  }
  return effects;
}

/** Thompson sampling: each trial is the best plan if things were as one draw has them. Null is ordinary routing. */
export function trialsFrom(draws: readonly Weights[], setting: Setting): (Plan | null)[] {
  const { likeliest, prospectsBy, bounds, plan, ordinary } = setting;
  return draws.map((drawn, index) => {
    const boldness = BOLDNESS[index] ?? 1;
    const weights: Weights = remembering((effect) => (1 - boldness) * likeliest(effect) + boldness * drawn(effect));
    const { bestWithin, worthOf } = prospectsBy(weights);
    const bold = bestWithin(bounds);
    const tried = worthOf(bold) - worthOf(plan) >= WORTH.straying ? bold : plan;
    return worthOf(tried) - predict(weights, ordinary) >= WORTH.trying ? tried : null;
  });
}
