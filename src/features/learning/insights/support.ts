// An insight is tentative, and neither shown nor used, until several people's conversations support it.

import type { Store } from '../../../store/store.js';
import { best, groupBy } from '../math.js';
import { robustOdds } from '../odds.js';
import { type Experience, type Insight, knowledgeId, type Scope } from '../schemas.js';

const FEWEST_PEOPLE = 3;
/** The odds that a claim needs. Hundreds of fixed sentences are tried, so chance alone would bear out some at lower odds. */
const ODDS = { model: 10, statistics: 200 };
/** A model's claim is checked once there are this many conversations on each side of it. */
const ENOUGH_TO_CHECK = 8;

function commonest(values: readonly string[]): string | undefined {
  return best(
    groupBy(values, (value) => value),
    ([, { length }]) => length,
  )?.[0];
}

/** The subjects that a conversation is a case of. A rule or a favourite follows the person, so its turns prove nothing. */
function subjectsOf({ turns }: Experience): string[] {
  const chosen = turns.filter(({ by }) => by === 'playbook' || by === 'routing');
  const leads = chosen.flatMap(({ roles }) => roles.slice(0, 1));
  const [first, next] = new Set(turns.map(({ roles }) => roles[0]));
  const tone = commonest(chosen.map((turn) => turn.tone));
  return leads.length > 0 ? [`role:${commonest(leads)}`, `tone:${tone}`, `opening:${first}:${next}`] : [];
}

/** Whether the conversations that an insight is about went as it says, beyond chance. */
function holds({ subject, type, source }: Insight, about: readonly Experience[]): boolean {
  const subjects = new Map(about.map((one) => [one, subjectsOf(one)]));
  const sides = (claimed: string): [Experience[], Experience[]] => [
    about.filter((one) => subjects.get(one)?.includes(claimed)),
    about.filter((one) => !subjects.get(one)?.includes(claimed)),
  ];
  const isChecked = (claimed: string): boolean => sides(claimed).every(({ length }) => length >= ENOUGH_TO_CHECK);
  const odds = (claimed: string, helps: boolean): number => {
    const [these, those] = sides(claimed);
    return helps ? robustOdds(these, those, true) : robustOdds(those, these, true);
  };
  if (source === 'statistics') return subject !== null && odds(subject, type !== 'mistake') >= ODDS.statistics;
  if (subject !== null && isChecked(subject)) return odds(subject, type !== 'mistake') >= ODDS.model;
  // What cannot be checked itself stands, unless it can be seen that who answers, and how, makes no difference here.
  const others = [...new Set([...subjects.values()].flat())].filter(isChecked);
  return others.length === 0 || others.some((one) => Math.max(odds(one, true), odds(one, false)) >= ODDS.statistics);
}

/** Works out from a space's latest experiences which insights are supported. So an erased one supports nothing. */
export async function reviewInsights(store: Store, scope: Scope, experiences: readonly Experience[]): Promise<void> {
  const citations = experiences.flatMap(({ person, insights }) => insights.map((key) => ({ key, person })));
  const supporters = [...groupBy(citations, ({ key }) => key)]
    .filter(([, all]) => new Set(all.map(({ person }) => person)).size >= FEWEST_PEOPLE)
    .map(([key]) => knowledgeId(scope, key));
  const [shown, cited] = await Promise.all([
    store.insights.find({ ...scope, retired: false, tentative: null }),
    supporters.length > 0 ? store.insights.find({ id: { in: supporters }, tentative: true }) : [],
  ]);
  for (const insight of [...shown, ...cited].filter(({ kept }) => !kept)) {
    const { id, archetype, category } = insight;
    const about = experiences.filter(
      (one) => (archetype ?? one.archetype) === one.archetype && (category ?? one.category) === one.category,
    );
    const tentative = supporters.includes(id) && holds(insight, about) ? null : true;
    if (tentative !== insight.tentative) await store.insights.update({ id, kept: false }, { tentative });
  }
}
