import type { Cast } from '../domain/cast.js';
import type { Archetype, Playbook, Script } from '../domain/knowledge.js';
import type { Random } from '../ports/clock.js';
import type { Beliefs } from './bandit/beliefs.js';
import { type Audience, effectsOf } from './bandit/effects.js';
import { effectsOfSteps, type Plan, planner } from './bandit/plans.js';
import { predict, remembering, type Weights } from './bandit/regression.js';
import { groupBy, mean } from './numbers.js';

const FEWEST_CONVERSATIONS = 3;
/**
 * How far each trial strays from the likeliest weights, where 1 is plain Thompson sampling. There are few roles, so
 * they are explored boldly. There are many orders, and exploring those as boldly would outlast a few hundred conversations.
 */
const BOLDNESS = { roles: 0.75, order: [0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6] };
/** In points of a rating: what a plan must promise to be tried over ordinary routing, and to replace a playbook's. */
const WORTH = { trying: 0.15, rewriting: 0.05 };
const ORDINARY_SAMPLE = 10;

/** What a learned playbook should now say, and what to try next. */
export interface Draft {
  key: string;
  script: Script;
  trials: Playbook['trials'];
}

/** Each archetype in each category that it has been seen in often enough, and people at large in each. */
function audiencesOf({ current }: Beliefs): Audience[] {
  const audiences = current.flatMap(({ archetype, category }) =>
    [...new Set([archetype, null])].map((whom) => ({ archetype: whom, category })),
  );
  return [...groupBy(audiences, keyFor).values()].flatMap((group) =>
    group.length >= FEWEST_CONVERSATIONS ? group.slice(0, 1) : [],
  );
}

function keyFor({ archetype, category }: Audience): string {
  return `${archetype ?? 'anyone'}-in-${category}`;
}

function partWay(from: Weights, to: Weights, share: number): Weights {
  return remembering((feature) => (1 - share) * from(feature) + share * to(feature));
}

/** Thompson sampling: each trial is the best plan if things were as one draw from the beliefs has them. */
export function draftPlaybooks(
  beliefs: Beliefs,
  { cast, archetypes, playbooks }: { cast: Cast; archetypes: readonly Archetype[]; playbooks: readonly Playbook[] },
  random: Random,
): Draft[] {
  const { regression, current } = beliefs;
  const roles = [...new Set(cast.personas.filter(({ muted }) => !muted).map(({ role }) => role))];
  if (roles.length < 2) return [];
  const likeliest = regression.mean();
  const draws = BOLDNESS.order.map((boldness) => {
    const drawn = regression.draw(random);
    return { weights: partWay(likeliest, drawn, BOLDNESS.roles), timing: partWay(likeliest, drawn, boldness) };
  });
  const learned = playbooks.filter(({ origin }) => origin === 'learned');
  const standing = learned.flatMap(({ archetype, category }) =>
    category && current.some((one) => archetype === null || one.archetype === archetype) ? { archetype, category } : [],
  );
  const audiences = new Map([...standing, ...audiencesOf(beliefs)].map((audience) => [keyFor(audience), audience]));

  return [...audiences].map(([key, audience]) => {
    const ordinary = current
      .filter(({ arm, archetype }) => arm === 'control' && (archetype === audience.archetype || !audience.archetype))
      .slice(-ORDINARY_SAMPLE)
      .map(({ turns }) => turns.filter(({ by }) => by === 'routing'))
      .flatMap((turns) => (turns.length > 0 ? [effectsOf(audience, turns)] : []));
    const bestBy = planner(audience, roles);
    const worthOf = ({ steps }: Plan, weights: Weights): number => predict(weights, effectsOfSteps(audience, steps));
    const trialBy = ({ weights: drawn, timing }: (typeof draws)[number]): Plan | null => {
      const plan = bestBy(drawn, timing);
      const gain = worthOf(plan, drawn) - mean(ordinary.map((effects) => predict(drawn, effects)));
      return gain >= WORTH.trying ? plan : null;
    };

    const plan = bestBy(likeliest);
    const old = learned.find((playbook) => playbook.key === key);
    const holds =
      old?.steps.every((step) => step.roles.every((role) => roles.includes(role))) &&
      worthOf(plan, likeliest) - worthOf(old, likeliest) < WORTH.rewriting;
    const whom = archetypes.find((archetype) => archetype.key === audience.archetype)?.name ?? 'Anyone';
    const steps = old && holds ? old.steps : plan.steps;
    const avoidRoles = plan.avoidRoles.filter((role) => !steps.some((step) => step.roles.includes(role)));
    return {
      key,
      script: { name: `${whom}, ${audience.category}`, ...audience, stage: null, steps, avoidRoles, avoid: [] },
      trials: draws.map(trialBy),
    };
  });
}
