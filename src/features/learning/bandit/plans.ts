import type { Cast, Script, Tone } from '../../../domain/cast.js';
import type { Random } from '../../../ports/clock.js';
import { add, best, groupBy, mean, memoize, sum } from '../math.js';
import type { Archetype, Experience, Playbook } from '../schemas.js';
import { effectsOf, effectsOfRole, GUIDED, MISFIT, type Preferences } from './preferences.js';
import { type Features, predict, type Weights } from './regression.js';

// Turns estimated preferences into a playbook's steps, and into the variations that trials try next.

export type Plan = Pick<Script, 'steps' | 'avoidRoles'>;

/** What a plan may use: tones, and for some roles the most turns. */
interface PlanLimits {
  tones: readonly Tone[];
  turns: ReadonlyMap<string, number>;
}

/** Finds and scores plans under one set of weights. */
export interface Planner {
  bestWithin(limits: PlanLimits): Plan;
  /** In points of a rating. Minus infinity for a plan with a role that the cast no longer has. */
  scoreOf(plan: Plan): number;
}

/** How many of a person's turns learning looks at, and plans for. */
export const TURNS_PLANNED = 12;
/** A plan is judged by what it would do for a conversation of this many turns. */
const USUAL_TURNS = 6;
/**
 * The gain in rating points needed to leave the balanced tone or the overall best role, and the loss needed to avoid a
 * role.
 */
const MARGIN = { tone: 0.05, order: 0.04, avoid: 0.5 };

/** What a role adds at each turn, and over a whole conversation. */
interface RoleScore {
  role: string;
  byTurn: number[];
  overall: number;
}

const TURN_INDEXES = Array.from({ length: TURNS_PLANNED }, (_, turn) => turn);

function bestPlan(scores: readonly RoleScore[], tone: Tone, mostTurns: PlanLimits['turns']): Plan {
  const given = new Map<string, number>();
  const steps = TURN_INDEXES.flatMap((turn) => {
    const free = scores.filter(({ role }) => (given.get(role) ?? 0) < (mostTurns.get(role) ?? TURNS_PLANNED));
    const favourite = best(free, ({ overall }) => overall);
    const chosen = best(free, (one) => (one.byTurn[turn] ?? 0) + MARGIN.order * Number(one === favourite));
    if (chosen) add(given, chosen.role);
    return chosen ? { roles: [chosen.role], tone } : [];
  });
  const usual = mean(scores.map(({ overall }) => overall));
  const isUnwanted = ({ role, overall }: RoleScore): boolean =>
    !given.has(role) && (overall < usual - MARGIN.avoid || mostTurns.get(role) === 0);
  return { steps, avoidRoles: scores.filter(isUnwanted).map(({ role }) => role) };
}

function plannerIn(category: string, roles: readonly string[]): (weights: Weights) => Planner {
  const options = roles.map((role) => ({
    role,
    effects: TURN_INDEXES.map((turn) => effectsOfRole(role, category, turn, USUAL_TURNS)),
  }));

  return (weights) => {
    const scores = options.map(({ role, effects }): RoleScore => {
      const byTurn = effects.map((one) => predict(weights, one));
      return { role, byTurn, overall: sum(byTurn.slice(0, USUAL_TURNS)) };
    });
    const ofTone = (tone: Tone): number => weights(`tone ${tone}`);
    const ofRole = (role: string | undefined, turn: number): number =>
      scores.find((one) => one.role === role)?.byTurn[turn] ?? Number.NEGATIVE_INFINITY;
    return {
      bestWithin({ tones, turns }) {
        const tone = best(tones, (one) => ofTone(one) + MARGIN.tone * Number(one === 'balanced'));
        return bestPlan(scores, tone ?? 'balanced', turns);
      },
      scoreOf({ steps }) {
        const usual = steps.slice(0, USUAL_TURNS);
        const ofSteps = usual.map(({ roles: [lead], tone }, turn) => ofRole(lead, turn) + ofTone(tone) / usual.length);
        return sum(ofSteps) + predict(weights, GUIDED);
      },
    };
  };
}

/** The celebratory tone is left out, because it only suits good news. */
const TONES_TRIED: Tone[] = ['balanced', 'gentle', 'direct', 'challenging'];
const FIRST_TURNS_ALLOWED = 2;
/** A starter's warnings hold until an archetype has had this many conversations. */
const WARNINGS_APPLY_FOR = 15;

/** How many turns a risky role may have: two, and more as conversations with it go better than those without. */
function mostTurnsFor(role: string, theirs: readonly Experience[]): number {
  const hears = ({ turns }: Experience): boolean => turns.some(({ roles }) => roles.includes(role));
  const usual = mean(theirs.filter((one) => !hears(one)).map(({ quality }) => quality));
  const netBetter = sum(theirs.filter(hears).map(({ quality }) => Math.sign(quality - usual)));
  return FIRST_TURNS_ALLOWED * (1 + Math.max(0, netBetter));
}

/**
 * Trials run on real people, so they are kept from what is likely to be unwelcome. `theirs` are an archetype's
 * experiences, and `starters` the playbooks that the cast has for it.
 */
function limitsFor(cast: Cast, theirs: readonly Experience[], starters: readonly Playbook[]): PlanLimits {
  const applying = theirs.length < WARNINGS_APPLY_FOR ? starters : [];
  const warnedOf = (playbooks: readonly Playbook[]): string[] => playbooks.flatMap(({ avoidRoles }) => avoidRoles);
  const risky = [...cast.personas.filter(({ safe }) => !safe).map(({ role }) => role), ...warnedOf(starters)];
  const wantsGentle = applying.some(({ steps }) => steps.some(({ tone }) => tone === 'gentle'));
  return {
    tones: TONES_TRIED.filter((tone) => tone !== 'challenging' || !wantsGentle),
    turns: new Map(risky.map((role) => [role, warnedOf(applying).includes(role) ? 0 : mostTurnsFor(role, theirs)])),
  };
}

/** For each trial, how far its weights move from the posterior mean towards a sample. 1 is plain Thompson sampling. */
const EXPLORATION = [0.6, 0.7, 0.8, 0.9, 1, 1, 1.1, 1.2];
/** The gain in rating points that a trial must promise over the best plan, and over ordinary routing. */
const LEAST_GAIN = { overPlan: 0.15, overRouting: 0.15 };
const CONTROLS_SAMPLED = 10;

/** What is needed to choose trials for one archetype in one category. */
interface TrialInput {
  expected: Weights;
  plannerWith(weights: Weights): Planner;
  limits: PlanLimits;
  /** The best plan under the expected weights. */
  plan: Plan;
  routingEffects: Features;
}

/** What ordinary routing has lately done, on average. */
function ordinaryRoutingEffects(category: string, experiences: readonly Experience[]): Features {
  const samples = experiences
    .filter(({ arm }) => arm === 'control')
    .slice(-CONTROLS_SAMPLED)
    .map(({ turns }) => turns.filter(({ by }) => by === 'routing'))
    .filter(({ length }) => length > 0);
  const effects = new Map<string, number>();
  for (const turns of samples) {
    for (const [effect, amount] of effectsOf(category, turns)) add(effects, effect, amount / samples.length);
  }
  return effects;
}

/** Thompson sampling: each trial is the best plan under one posterior sample. Null is ordinary routing. */
function trialsFrom(draws: readonly Weights[], input: TrialInput): (Plan | null)[] {
  const { expected, plannerWith, limits, plan, routingEffects } = input;
  return draws.map((drawn, index) => {
    const exploration = EXPLORATION[index] ?? 1;
    const weights: Weights = memoize((effect) => (1 - exploration) * expected(effect) + exploration * drawn(effect));
    const { bestWithin, scoreOf } = plannerWith(weights);
    const sampledPlan = bestWithin(limits);
    const tried = scoreOf(sampledPlan) - scoreOf(plan) >= LEAST_GAIN.overPlan ? sampledPlan : plan;
    return scoreOf(tried) - predict(weights, routingEffects) >= LEAST_GAIN.overRouting ? tried : null;
  });
}

const FEWEST_CONVERSATIONS = 3;
/** In points of a rating: what a plan must promise in order to replace a playbook's steps. */
const LEAST_GAIN_TO_REWRITE = 0.05;

/** Whom a playbook is for. With no archetype it is people at large. */
interface Audience {
  archetype: string | null;
  category: string;
}

/** What a learned playbook should now say, and what to try next. */
export interface Draft extends Pick<Playbook, 'key' | 'trials' | 'guess' | 'outweighsFit'> {
  script: Script;
}

/**
 * A plan was chosen as the best of many, and is looked at after every review, so its lead must be this many deviations.
 */
const BEYOND_CHANCE = 3;
/** Less will do where ignoring the subject has been seen to cost under `cost` points of a rating. */
const WHERE_FIT_MATTERS_LITTLE = { deviations: 1.5, cost: 0.6 };
/** In points of a rating. Until it has been tried, taking a subject from its persona is assumed to cost this much. */
const COST_OF_MISFIT = 0.3;

/** Whether a plan beats the average one beyond chance, and its speakers by more than it costs to ignore the subject. */
function supportFor(
  { expected, spread }: Preferences,
  { archetype, category }: Audience,
  steps: Plan['steps'],
  roles: readonly string[],
): Pick<Draft, 'guess' | 'outweighsFit'> {
  const speakers = new Map<string, number>();
  const tones = new Map<string, number>();
  for (const [turn, step] of steps.slice(0, USUAL_TURNS).entries()) {
    for (const role of roles) {
      const excess = Number(role === step.roles[0]) - 1 / roles.length;
      for (const [effect, amount] of effectsOfRole(role, category, turn, USUAL_TURNS))
        add(speakers, effect, excess * amount);
    }
    for (const tone of TONES_TRIED) add(tones, `tone ${tone}`, Number(tone === step.tone) - 1 / TONES_TRIED.length);
  }
  const weights = expected(archetype);
  const leadOf = (contrast: Features): number => predict(weights, contrast) / (spread(archetype, contrast) || 1);
  const lead = leadOf(speakers);
  const mostCost = spread(archetype, new Map([[MISFIT, 1]])) - weights(MISFIT);
  const needed = mostCost < WHERE_FIT_MATTERS_LITTLE.cost ? WHERE_FIT_MATTERS_LITTLE.deviations : BEYOND_CHANCE;
  return {
    guess: Math.max(lead, leadOf(tones)) <= BEYOND_CHANCE,
    outweighsFit: lead > needed && predict(weights, speakers) + Math.min(0, weights(MISFIT)) > COST_OF_MISFIT,
  };
}

function keyFor({ archetype, category }: Audience): string {
  return `${archetype ?? 'anyone'}-in-${category}`;
}

/** By key: each archetype, and people at large, in each category where they have a playbook or enough conversations. */
function audiencesOf(experiences: readonly Experience[], learned: readonly Playbook[]): Map<string, Audience> {
  const seen = experiences.flatMap(({ archetype, category }) =>
    [...new Set([archetype, null])].map((whom) => ({ archetype: whom, category })),
  );
  const often = [...groupBy(seen, keyFor).values()].filter(({ length }) => length >= FEWEST_CONVERSATIONS).flat();
  const existing = learned.flatMap(({ archetype, category }) =>
    category && seen.some((one) => one.archetype === archetype) ? { archetype, category } : [],
  );
  return new Map([...existing, ...often].map((audience) => [keyFor(audience), audience]));
}

export function draftPlaybooks(
  preferences: Preferences,
  { cast, archetypes, playbooks }: { cast: Cast; archetypes: readonly Archetype[]; playbooks: readonly Playbook[] },
  random: Random,
): Draft[] {
  // With no evidence the first role wins, so safe personas go first.
  const personas = cast.personas.filter(({ muted }) => !muted).sort((a, b) => Number(b.safe) - Number(a.safe));
  const roles = [...new Set(personas.map(({ role }) => role))];
  if (roles.length < 2) return [];
  const draws = EXPLORATION.map(() => preferences.draw(random));
  const plannerFor = memoize((category: string) => plannerIn(category, roles));
  const learned = playbooks.filter(({ origin }) => origin === 'learned');

  return [...audiencesOf(preferences.current, learned)].flatMap(([key, { archetype, category }]) => {
    const theirs = preferences.current.filter((one) => archetype === null || one.archetype === archetype);
    const starters = playbooks.filter((one) => one.origin === 'starter' && one.archetype === archetype);
    const limits = limitsFor(cast, theirs, starters);
    const expected = preferences.expected(archetype);
    const plannerWith = plannerFor(category);
    const { bestWithin, scoreOf } = plannerWith(expected);
    const plan = bestWithin(limits);
    if (plan.steps.length === 0) return [];

    const old = learned.find((playbook) => playbook.key === key);
    const { steps } = old && scoreOf(plan) - scoreOf(old) < LEAST_GAIN_TO_REWRITE ? old : plan;
    const avoidRoles = plan.avoidRoles.filter((role) => !steps.some((step) => step.roles.includes(role)));
    const avoid = starters.flatMap((starter) => starter.avoid);
    const name = `${archetypes.find((one) => one.key === archetype)?.name ?? 'Anyone'}, ${category}`;
    const input = { expected, plannerWith, limits, plan, routingEffects: ordinaryRoutingEffects(category, theirs) };
    const drawn = draws.map((weightsOf) => weightsOf(archetype));
    return {
      key,
      script: { name, archetype, category, stage: null, steps, avoidRoles, avoid },
      trials: trialsFrom(drawn, input),
      ...supportFor(preferences, { archetype, category }, steps, roles),
    };
  });
}
