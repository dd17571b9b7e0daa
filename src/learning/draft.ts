import type { Cast } from '../domain/cast.js';
import type { Archetype, Playbook, Script } from '../domain/knowledge.js';
import type { Random } from '../ports/clock.js';
import type { Beliefs } from './bandit/beliefs.js';
import type { Audience } from './bandit/effects.js';
import { asAnswers, type Judge, judge, type Plan } from './bandit/plans.js';
import { groupBy, mean } from './numbers.js';

const FEWEST_CONVERSATIONS = 3;
const TRIALS = 8;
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

/** Thompson sampling: each trial is the best plan if things were as one draw from the beliefs has them. */
export function draftPlaybooks(
  beliefs: Beliefs,
  { cast, archetypes, playbooks }: { cast: Cast; archetypes: readonly Archetype[]; playbooks: readonly Playbook[] },
  random: Random,
): Draft[] {
  const { regression, scales, current } = beliefs;
  const roles = [...new Set(cast.personas.filter(({ muted }) => !muted).map(({ role }) => role))];
  if (roles.length < 2) return [];
  const likeliest = regression.mean();
  const draws = Array.from({ length: TRIALS }, () => regression.draw(random));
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
      .filter((turns) => turns.length > 0);
    const trialBy = (drawn: Judge): Plan | null => {
      const plan = drawn.bestPlan();
      const gain = drawn.valueOf(asAnswers(plan.steps)) - mean(ordinary.map(drawn.valueOf));
      return gain >= WORTH.trying ? plan : null;
    };

    const expected = judge(likeliest, audience, roles, scales);
    const plan = expected.bestPlan();
    const old = learned.find((playbook) => playbook.key === key);
    const holds =
      old?.steps.every((step) => step.roles.every((role) => roles.includes(role))) &&
      expected.valueOf(asAnswers(plan.steps)) - expected.valueOf(asAnswers(old.steps)) < WORTH.rewriting;
    const whom = archetypes.find((archetype) => archetype.key === audience.archetype)?.name ?? 'Anyone';
    const steps = old && holds ? old.steps : plan.steps;
    const avoidRoles = plan.avoidRoles.filter((role) => !steps.some((step) => step.roles.includes(role)));
    return {
      key,
      script: { name: `${whom}, ${audience.category}`, ...audience, stage: null, steps, avoidRoles, avoid: [] },
      trials: draws.map((weights) => trialBy(judge(weights, audience, roles, scales))),
    };
  });
}
