import type { Script, Tone } from '../../../domain/cast.js';
import { add, best, mean, sum } from '../numbers.js';
import { effectsOfRole, GUIDED } from './effects.js';
import { predict, type Weights } from './regression.js';

export type Plan = Pick<Script, 'steps' | 'avoidRoles'>;

/** What a plan may use: tones, and for some roles the most turns. */
export interface Bounds {
  tones: readonly Tone[];
  turns: ReadonlyMap<string, number>;
}

/** How plans would do, were some weights true. */
export interface Prospects {
  bestWithin(bounds: Bounds): Plan;
  /** In points of a rating. Minus infinity for a plan with a role that the cast no longer has. */
  worthOf(plan: Plan): number;
}

/** How many of a person's turns learning looks at, and plans for. */
export const TURNS_PLANNED = 12;
/** A plan is judged by what it would do for a conversation of this many turns. */
const USUAL_TURNS = 6;
/** In points of a rating: what it takes to leave the balanced tone, to leave the best role for a turn, and to avoid one. */
const MARGIN = { tone: 0.05, order: 0.04, avoid: 0.5 };

/** What a role is worth at each turn, and if it had them all. */
interface Worth {
  role: string;
  byTurn: number[];
  overall: number;
}

const TURNS = Array.from({ length: TURNS_PLANNED }, (_, turn) => turn);

function bestPlan(worths: readonly Worth[], tone: Tone, mostTurns: Bounds['turns']): Plan {
  const given = new Map<string, number>();
  const steps = TURNS.flatMap((turn) => {
    const free = worths.filter(({ role }) => (given.get(role) ?? 0) < (mostTurns.get(role) ?? TURNS_PLANNED));
    const favourite = best(free, ({ overall }) => overall);
    const chosen = best(free, (one) => (one.byTurn[turn] ?? 0) + MARGIN.order * Number(one === favourite));
    if (chosen) add(given, chosen.role);
    return chosen ? { roles: [chosen.role], tone } : [];
  });
  const usual = mean(worths.map(({ overall }) => overall));
  const isUnwanted = ({ role, overall }: Worth): boolean =>
    !given.has(role) && (overall < usual - MARGIN.avoid || mostTurns.get(role) === 0);
  return { steps, avoidRoles: worths.filter(isUnwanted).map(({ role }) => role) };
}

export function prospectsIn(category: string, roles: readonly string[]): (weights: Weights) => Prospects {
  const options = roles.map((role) => ({
    role,
    effects: TURNS.map((turn) => effectsOfRole(role, category, turn, USUAL_TURNS)),
  }));

  return (weights) => {
    const worths = options.map(({ role, effects }): Worth => {
      const byTurn = effects.map((one) => predict(weights, one));
      return { role, byTurn, overall: sum(byTurn.slice(0, USUAL_TURNS)) };
    });
    const ofTone = (tone: Tone): number => weights(`tone ${tone}`);
    const ofRole = (role: string | undefined, turn: number): number =>
      worths.find((one) => one.role === role)?.byTurn[turn] ?? Number.NEGATIVE_INFINITY;
    return {
      bestWithin({ tones, turns }) {
        const tone = best(tones, (one) => ofTone(one) + MARGIN.tone * Number(one === 'balanced'));
        return bestPlan(worths, tone ?? 'balanced', turns);
      },
      worthOf({ steps }) {
        const usual = steps.slice(0, USUAL_TURNS);
        const ofSteps = usual.map(({ roles: [lead], tone }, turn) => ofRole(lead, turn) + ofTone(tone) / usual.length);
        return sum(ofSteps) + predict(weights, GUIDED);
      },
    };
  };
}
