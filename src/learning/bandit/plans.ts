import type { Tone } from '../../domain/cast.js';
import type { PlaybookStep, Script } from '../../domain/knowledge.js';
import { best, mean } from '../numbers.js';
import { type Answer, type Audience, effectsOf } from './effects.js';
import { type Features, predict, type Weights } from './regression.js';

export type Plan = Pick<Script, 'steps' | 'avoidRoles'>;

/** How many of a person's turns learning looks at, and plans for. */
export const TURNS_PLANNED = 8;
/** Celebration is for good news, not a manner. */
const TONES_TRIED: Tone[] = ['balanced', 'gentle', 'direct', 'challenging'];
/** In points of a rating: what it takes to leave the balanced tone, to leave the best role for a turn, and to avoid one. */
const MARGIN = { tone: 0.05, order: 0.15, avoid: 0.5 };

export function effectsOfSteps(audience: Audience, steps: readonly PlaybookStep[]): Features {
  return effectsOf(
    audience,
    steps.map((step): Answer => ({ ...step, by: 'playbook' })),
  );
}

/** Gives the best plan for an audience: whom to favour and in what tone by `weights`, and when by `timing`. */
export function planner(audience: Audience, roles: readonly string[]): (weights: Weights, timing?: Weights) => Plan {
  const turns = Array.from({ length: TURNS_PLANNED }, (_, turn) => turn);
  const tones = TONES_TRIED.map((tone) => ({ tone, effects: effectsOfSteps(audience, [{ roles: [], tone }]) }));
  const options = roles.map((role) => ({
    role,
    effects: turns.map((turn) => effectsOf(audience, [{ roles: [role], tone: 'balanced', by: 'playbook' }], turn)),
  }));

  return (weights, timing = weights) => {
    const chosen = best(
      tones,
      ({ tone, effects }) => predict(weights, effects) + (tone === 'balanced' ? MARGIN.tone : 0),
    );
    const table = options.map(({ role, effects }) => {
      const overall = mean(effects.map((one) => predict(weights, one)));
      const byTurn = effects.map((one) => predict(timing, one));
      return { role, values: byTurn.map((value) => overall + value - mean(byTurn)) };
    });
    const favourite = best(table, ({ values }) => mean(values));
    const order = turns.flatMap(
      (turn) => best(table, (row) => (row.values[turn] ?? 0) + (row === favourite ? MARGIN.order : 0))?.role ?? [],
    );
    const usual = mean(table.map(({ values }) => mean(values)));
    const disliked = table.filter(({ role, values }) => mean(values) < usual - MARGIN.avoid && !order.includes(role));
    return {
      steps: order.map((role) => ({ roles: [role], tone: chosen?.tone ?? 'balanced' })),
      avoidRoles: disliked.map(({ role }) => role),
    };
  };
}
