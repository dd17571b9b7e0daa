import { createHash } from 'node:crypto';
import type { Core } from '../../../core/core.js';
import { overlap } from '../../../text/terms.js';
import { rounded } from '../numbers.js';
import { Insight, knowledgeId, type Scope } from '../schemas.js';
import type { Lesson } from './lesson.js';
import { reviseInsight } from './records.js';

/** The share of their words that two insights have in common when they say the same. */
const SIMILAR = 0.7;
const COMPARED = 50;
/** How far one conversation moves confidence, which so settles near the share of conversations that agree. */
const STEP = 0.1;
const MARKS_KEPT = 12;
const USE = { alpha: 0.3, movesConfidenceAfter: 5, weight: 0.7, retiresAfter: 10, retiresUnder: 0.4 };

type Writing = Pick<Core, 'store' | 'clock'>;

/** The conversation that a lesson comes from. */
export interface Source extends Scope {
  conversation: string;
  archetype: string | null;
  category: string;
}

function digest(...parts: (string | null)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8);
}

/** Applies a change unless the insight is retired, or already bears this mark. */
async function countOnce(
  core: Writing,
  id: string,
  mark: string,
  changesOf: (latest: Insight) => Partial<Insight>,
): Promise<void> {
  await reviseInsight(core, id, (latest) =>
    latest.retired || latest.counted.includes(mark)
      ? undefined
      : { ...changesOf(latest), counted: [...latest.counted, mark].slice(-MARKS_KEPT) },
  );
}

/** Adds a lesson to the insight that says the same, or as a new one, and weakens those that say the opposite. */
export async function mergeLesson(core: Writing, source: Source, lesson: Lesson): Promise<void> {
  const { space, cast, category } = source;
  const { subject, personal, ...claim } = lesson;
  const archetype = personal ? source.archetype : null;
  const topic = digest(archetype, category, subject);
  const isMistake = lesson.type === 'mistake';
  const key = digest(topic, String(isMistake), lesson.text);
  const mark = digest('drawn', source.conversation);

  const strongest = { orderBy: ['confidence'], descending: true, limit: COMPARED } as const;
  const related = await core.store.insights.find({ space, cast, topic }, strongest);
  const isSimilar = (other: Insight): boolean => other.key === key || overlap(other.text, lesson.text) >= SIMILAR;
  const agrees = (other: Insight): boolean => (other.type === 'mistake') === isMistake;
  for (const { id } of related.filter((other) => !agrees(other) && (subject !== null || isSimilar(other)))) {
    await countOnce(core, id, mark, ({ confidence }) => ({ confidence: rounded(confidence * (1 - STEP)) }));
  }

  // A retired one is found too, so that the same lesson does not come straight back.
  const same = related.find((other) => agrees(other) && isSimilar(other));
  const id = knowledgeId(source, same?.mergedInto ?? same?.key ?? key);
  const now = core.clock.now();
  const first = { id, space, cast, key, topic, archetype, category, counted: [mark], createdAt: now, updatedAt: now };
  if (!same && (await core.store.insights.insert(Insight.parse({ ...claim, ...first })))) return;
  await countOnce(core, id, mark, ({ confidence, evidence }) => ({
    confidence: rounded(confidence + STEP * (1 - confidence)),
    evidence: evidence + 1,
  }));
}

/** What one more use, with a success from 0 to 1, makes of an insight. */
export function afterUse(insight: Insight, success: number): Partial<Insight> {
  const uses = insight.uses + 1;
  const successRate = rounded(USE.alpha * success + (1 - USE.alpha) * (insight.successRate ?? success));
  const earned = rounded(USE.weight * successRate + (1 - USE.weight) * insight.confidence);
  return {
    uses,
    successRate,
    confidence: uses >= USE.movesConfidenceAfter ? earned : insight.confidence,
    retired: !insight.kept && uses >= USE.retiresAfter && successRate < USE.retiresUnder,
  };
}

export function countUse(core: Writing, source: Source, key: string, success: number): Promise<void> {
  const mark = digest('used', source.conversation);
  return countOnce(core, knowledgeId(source, key), mark, (latest) => afterUse(latest, success));
}
