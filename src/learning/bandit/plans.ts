import type { Tone } from '../../domain/cast.js';
import type { PlaybookStep, Script } from '../../domain/knowledge.js';
import { best, mean } from '../numbers.js';
import { type Answer, type Audience, effectsOf, type Scales } from './effects.js';
import { predict, type Weights } from './regression.js';

export type Plan = Pick<Script, 'steps' | 'avoidRoles'>;

/** How many of a person's turns learning looks at, and plans for. */
export const TURNS_PLANNED = 8;
/** Celebration is for good news, not a manner. */
const TONES_TRIED: Tone[] = ['balanced', 'gentle', 'direct', 'challenging'];
/** In points of a rating. */
const MARGIN = { tone: 0.1, avoid: 0.5 };

/** What one set of weights says of the ways to answer one audience. */
export interface Judge {
  valueOf(turns: readonly Answer[]): number;
  bestPlan(): Plan;
}

export function asAnswers(steps: readonly PlaybookStep[]): Answer[] {
  return steps.map((step) => ({ ...step, by: 'playbook' }));
}

export function judge(weights: Weights, audience: Audience, roles: readonly string[], scales: Scales): Judge {
  const worth = (role: string, tone: Tone, turn: number): number =>
    predict(weights, effectsOf(audience, [{ roles: [role], tone, by: 'playbook' }], scales, { from: turn }));

  return {
    valueOf: (turns) => predict(weights, effectsOf(audience, turns, scales)),
    bestPlan() {
      const appeal = (tone: Tone): number => worth('', tone, 0) + (tone === 'balanced' ? MARGIN.tone : 0);
      const tone = best(TONES_TRIED, appeal) ?? 'balanced';
      const turns = Array.from({ length: TURNS_PLANNED }, (_, turn) => turn);
      const table = roles.map((role) => ({ role, values: turns.map((turn) => worth(role, tone, turn)) }));
      const order = turns.flatMap((turn) => best(table, ({ values }) => values[turn] ?? 0)?.role ?? []);
      const usual = mean(table.map(({ values }) => mean(values)));
      const disliked = table.filter(({ role, values }) => mean(values) < usual - MARGIN.avoid && !order.includes(role));
      return { steps: order.map((role) => ({ roles: [role], tone })), avoidRoles: disliked.map(({ role }) => role) };
    },
  };
}
