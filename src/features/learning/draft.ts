import type { Cast, Script } from '../../domain/cast.js';
import type { Random } from '../../ports/clock.js';
import type { Beliefs } from './bandit/beliefs.js';
import { boundsFor } from './bandit/bounds.js';
import { prospectsIn } from './bandit/plans.js';
import { remembering } from './bandit/regression.js';
import type { Case } from './bandit/rewards.js';
import { BOLDNESS, ordinaryEffects, trialsFrom } from './bandit/trials.js';
import { groupBy } from './numbers.js';
import type { Archetype, Playbook } from './schemas.js';

const FEWEST_CONVERSATIONS = 3;
/** In points of a rating: what a plan must promise in order to replace a playbook's steps. */
const WORTH_REWRITING = 0.05;

/** Whom a playbook is for. With no archetype it is people at large. */
interface Audience {
  archetype: string | null;
  category: string;
}

/** What a learned playbook should now say, and what to try next. */
export interface Draft {
  key: string;
  script: Script;
  trials: Playbook['trials'];
}

function keyFor({ archetype, category }: Audience): string {
  return `${archetype ?? 'anyone'}-in-${category}`;
}

/** By key: each archetype, and people at large, in each category where they have a playbook or enough conversations. */
function audiencesOf(cases: readonly Case[], learned: readonly Playbook[]): Map<string, Audience> {
  const seen = cases.flatMap(({ archetype, category }) =>
    [...new Set([archetype, null])].map((whom) => ({ archetype: whom, category })),
  );
  const often = [...groupBy(seen, keyFor).values()].filter(({ length }) => length >= FEWEST_CONVERSATIONS).flat();
  const standing = learned.flatMap(({ archetype, category }) =>
    category && seen.some((one) => one.archetype === archetype) ? { archetype, category } : [],
  );
  return new Map([...standing, ...often].map((audience) => [keyFor(audience), audience]));
}

export function draftPlaybooks(
  beliefs: Beliefs,
  { cast, archetypes, playbooks }: { cast: Cast; archetypes: readonly Archetype[]; playbooks: readonly Playbook[] },
  random: Random,
): Draft[] {
  // Where nothing is known, the first role wins, and that should not be a sharp one.
  const personas = cast.personas.filter(({ muted }) => !muted).sort((a, b) => Number(b.safe) - Number(a.safe));
  const roles = [...new Set(personas.map(({ role }) => role))];
  if (roles.length < 2) return [];
  const draws = BOLDNESS.map(() => beliefs.draw(random));
  const prospectsFor = remembering((category: string) => prospectsIn(category, roles));
  const learned = playbooks.filter(({ origin }) => origin === 'learned');

  return [...audiencesOf(beliefs.current, learned)].flatMap(([key, { archetype, category }]) => {
    const theirs = beliefs.current.filter((one) => archetype === null || one.archetype === archetype);
    const starters = playbooks.filter((one) => one.origin === 'starter' && one.archetype === archetype);
    const bounds = boundsFor(cast, theirs, starters);
    const likeliest = beliefs.likeliest(archetype);
    const prospectsBy = prospectsFor(category);
    const { bestWithin, worthOf } = prospectsBy(likeliest);
    const plan = bestWithin(bounds);
    if (plan.steps.length === 0) return [];

    const old = learned.find((playbook) => playbook.key === key);
    const { steps } = old && worthOf(plan) - worthOf(old) < WORTH_REWRITING ? old : plan;
    const avoidRoles = plan.avoidRoles.filter((role) => !steps.some((step) => step.roles.includes(role)));
    const avoid = starters.flatMap((starter) => starter.avoid);
    const name = `${archetypes.find((one) => one.key === archetype)?.name ?? 'Anyone'}, ${category}`;
    const setting = { likeliest, prospectsBy, bounds, plan, ordinary: ordinaryEffects(category, theirs) };
    const drawn = draws.map((tastes) => tastes(archetype));
    return {
      key,
      script: { name, archetype, category, stage: null, steps, avoidRoles, avoid },
      trials: trialsFrom(drawn, setting),
    };
  });
}
