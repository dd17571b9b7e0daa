import type { Core } from '../../../core/core.js';
import { DAY } from '../../../domain/time.js';
import { withBonus } from '../../../routing/bids.js';
import type { RankedInput } from '../../../routing/input.js';
import type { Store } from '../../../store/store.js';
import { categoryOf } from '../category.js';
import type { Knowledge } from '../knowledge.js';
import { sum } from '../numbers.js';
import type { Experience, Insight, Scope } from '../schemas.js';
import { USED_OVER } from './records.js';

const BONUS = { category: 0.3, stage: 0.2, success: 0.2, young: 0.1 };
const SUCCESSFUL = 0.8;
const YOUNG = 30 * DAY;
const TAKEN = { forRouter: 10, forBids: 3, precedents: 5 };
/** Each query reads at most this many rows from an index, so a turn's cost does not grow with what a space knows. */
const READ = { insights: 20, experiences: 50 };
/** Enough to settle a close call, and too little to outweigh a subject that is clearly someone's. */
const WEIGHT_ON_BID = 0.04;

interface Moment extends Scope {
  archetype: string | null;
  category: string;
  stage: string;
}

function scoreOf(insight: Insight, { category, stage }: Moment, now: number): number {
  return (
    insight.confidence +
    BONUS.category * Number(insight.category === category) +
    BONUS.stage * Number(insight.stage === stage) +
    BONUS.success * Number((insight.successRate ?? 0) > SUCCESSFUL) +
    BONUS.young * Number(now - insight.createdAt < YOUNG)
  );
}

/** The ten that best fit, of those that hold for everyone or for this archetype. */
export async function rankInsights(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  moment: Moment,
): Promise<Insight[]> {
  const { space, cast, category } = moment;
  const strongest = { orderBy: ['confidence'], descending: true, limit: READ.insights } as const;
  const queries = [...new Set([null, moment.archetype])].flatMap((archetype) => {
    const where = { space, cast, retired: false, archetype, confidence: { gt: USED_OVER } };
    return [where, { ...where, category }];
  });
  const found = await Promise.all(queries.map((where) => store.insights.find(where, strongest)));
  const now = clock.now();
  return [...new Map(found.flat().map((insight) => [insight.id, insight])).values()]
    .sort((a, b) => scoreOf(b, moment, now) - scoreOf(a, moment, now))
    .slice(0, TAKEN.forRouter);
}

/** Undefined in the control, which must stay ordinary routing, and for someone in distress. */
function momentOf(space: string, { cast, course, guidance, tender }: RankedInput): Moment | undefined {
  if (!guidance || guidance.arm === 'control' || tender) return undefined;
  return {
    space,
    cast: cast.id,
    archetype: guidance.archetype,
    category: categoryOf(cast, course),
    stage: course.stage,
  };
}

/** Adds the insights that fit to a guided reading, and lets the best three weigh on its bids. */
export async function withInsights(
  core: Core,
  space: string,
  { ranked }: Knowledge,
  input: RankedInput,
): Promise<RankedInput> {
  const moment = momentOf(space, input);
  if (!moment || !input.guidance) return input;
  const key = JSON.stringify(moment);
  const insights = ranked.get(key) ?? (await rankInsights(core, moment));
  ranked.set(key, insights);
  if (insights.length === 0) return input;
  const heeded = insights.slice(0, TAKEN.forBids);
  const pull = ({ type, confidence }: Insight): number => WEIGHT_ON_BID * confidence * (type === 'mistake' ? -1 : 1);
  const weighed = withBonus(input, (persona) => sum(heeded.filter(({ role }) => role === persona.role).map(pull)));
  const guidance = { ...input.guidance, insights: heeded.map(({ key, text }) => ({ key, text })) };
  return { ...weighed, guidance, insights };
}

/** Recent conversations that went well with the same archetype or in the same category, the most alike first. */
export async function precedentsFor(store: Store, space: string, input: RankedInput): Promise<Experience[]> {
  const moment = momentOf(space, input);
  if (!moment) return [];
  const likeness = ({ archetype, category }: Experience): number =>
    2 * Number(archetype !== null && archetype === moment.archetype) + Number(category === moment.category);
  const latest = { orderBy: ['storedAt'], descending: true, limit: READ.experiences } as const;
  return (await store.experiences.find({ space, cast: moment.cast }, latest))
    .filter((experience) => experience.success === 1 && likeness(experience) > 0)
    .sort((a, b) => likeness(b) - likeness(a))
    .slice(0, TAKEN.precedents);
}
