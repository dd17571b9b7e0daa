import { createHash } from 'node:crypto';
import type { Core } from '../../../core/core.js';
import type { Cast } from '../../../domain/cast.js';
import type { Conversation } from '../../../domain/conversation.js';
import { SECOND } from '../../../domain/time.js';
import type { Turn } from '../../../domain/turn.js';
import type { Payer } from '../../../model/gate.js';
import { CHRONOLOGICAL } from '../../../store/messages.js';
import { loadSpace } from '../../../store/spaces.js';
import { overlap } from '../../../text/terms.js';
import { best, mean, rounded } from '../math.js';
import { activeArchetype, knowledgeChanged, latestExperiences, listArchetypes, reviseInsight } from '../records.js';
import { type Experience, Insight, knowledgeId, type Scope } from '../schemas.js';
import {
  type Candidate,
  createPrivacyFilter,
  INSIGHTS_PER_CONVERSATION,
  insightsPrompt,
  nameArchetype,
  needsName,
  type Outline,
  outlineOf,
  readAnswer,
  statisticalCandidates,
} from './candidates.js';
import { reviewInsights } from './support.js';

// The insights job: merges a conversation's candidates into the space's insights, and scores those that it used.

/** The share of their words that two insights have in common when they say the same. */
const SIMILAR = 0.7;
const COMPARED = 50;
/** How far one conversation moves confidence, which so settles near the share of conversations that agree. */
const CONFIDENCE_STEP = 0.1;
const RECEIPTS_KEPT = 12;
const USE = { alpha: 0.3, movesConfidenceAfter: 5, weight: 0.7, retiresAfter: 10, retiresUnder: 0.4 };

type StoreAndClock = Pick<Core, 'store' | 'clock'>;

/** The conversation that a candidate comes from. */
export interface Source extends Scope {
  conversation: string;
  archetype: string | null;
  category: string;
}

function digest(...parts: (string | null)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8);
}

/** Applies a change unless the insight is retired, or has already counted this receipt. */
async function countOnce(
  core: StoreAndClock,
  id: string,
  receipt: string,
  changesOf: (latest: Insight) => Partial<Insight>,
): Promise<void> {
  await reviseInsight(core, id, (latest) =>
    latest.retired || latest.counted.includes(receipt)
      ? undefined
      : { ...changesOf(latest), counted: [...latest.counted, receipt].slice(-RECEIPTS_KEPT) },
  );
}

/**
 * Adds a candidate to the insight that says the same, or saves it as a new one, and weakens those that say the
 * opposite. Returns its key.
 */
async function mergeCandidate(core: StoreAndClock, source: Source, candidate: Candidate): Promise<string> {
  const { space, cast, category } = source;
  const { forArchetype, ...claim } = candidate;
  const { subject } = claim;
  const archetype = forArchetype ? source.archetype : null;
  const topic = digest(archetype, category, subject);
  const isMistake = candidate.type === 'mistake';
  const key = digest(topic, String(isMistake), candidate.text);
  const receipt = digest('drawn', source.conversation);

  const strongest = { orderBy: ['confidence'], descending: true, limit: COMPARED } as const;
  const related = await core.store.insights.find({ space, cast, topic }, strongest);
  const isSimilar = (other: Insight): boolean => other.key === key || overlap(other.text, candidate.text) >= SIMILAR;
  const agrees = (other: Insight): boolean => (other.type === 'mistake') === isMistake;
  for (const { id } of related.filter((other) => !agrees(other) && (subject !== null || isSimilar(other)))) {
    await countOnce(core, id, receipt, ({ confidence }) => ({
      confidence: rounded(confidence * (1 - CONFIDENCE_STEP)),
    }));
  }

  // Retired insights match too, so that one does not come straight back.
  const same = related.find((other) => agrees(other) && isSimilar(other));
  const mergedKey = same?.mergedInto ?? same?.key ?? key;
  const id = knowledgeId(source, mergedKey);
  const now = core.clock.now();
  const first = {
    id,
    space,
    cast,
    key,
    topic,
    archetype,
    category,
    tentative: true,
    counted: [receipt],
    createdAt: now,
    updatedAt: now,
  };
  if (!same && (await core.store.insights.insert(Insight.parse({ ...claim, ...first })))) return mergedKey;
  await countOnce(core, id, receipt, ({ confidence, evidence }) => ({
    confidence: rounded(confidence + CONFIDENCE_STEP * (1 - confidence)),
    evidence: evidence + 1,
    subject,
  }));
  return mergedKey;
}

/** The changes to an insight after one more use, with a success from 0 to 1. */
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

function countUse(core: StoreAndClock, source: Source, key: string, success: number): Promise<void> {
  const receipt = digest('used', source.conversation);
  return countOnce(core, knowledgeId(source, key), receipt, (latest) => afterUse(latest, success));
}

const DEADLINE = 20 * SECOND;
const MOST_READ = { turns: 500, messages: 500 };

/** Empty if the model cannot be asked, fails or is late. */
async function askForInsights(core: Core, payer: Payer, cast: Cast, outline: Outline): Promise<string> {
  if (core.model.small) return '';
  const request = { purpose: 'analysis', ...insightsPrompt(cast, outline), json: true } as const;
  return (await core.gate.askWithin(DEADLINE, payer, request))?.text ?? '';
}

/** For each insight that was used in a turn, the success of each person for whom it was used. */
function outcomesByInsight(experiences: readonly Experience[], turns: readonly Turn[]): Map<string, number[]> {
  const outcomes = new Map<string, number[]>();
  for (const { person, success } of experiences) {
    const theirs = turns.filter((turn) => turn.person === person && turn.answered);
    const keys = theirs.flatMap(({ decision }) => decision.guidance?.insights ?? []).map(({ key }) => key);
    for (const key of new Set(keys)) outcomes.set(key, [...(outcomes.get(key) ?? []), success]);
  }
  return outcomes;
}

/** False if the conversation was reset, or some of it erased, while the model was at work. Nothing is written then. */
async function draw(core: Core, { id, space, channel, revision }: Conversation): Promise<boolean> {
  const { store } = core;
  const experiences = await store.experiences.find({ conversation: id });
  const main = best(experiences, ({ messages }) => messages);
  if (!main) return true;
  const cast = await core.casts.of(await loadSpace(store, space), main.cast);
  if (cast.id !== main.cast) return true;
  const [turns, archetypes] = await Promise.all([
    store.turns.find({ channel, conversation: id }, { orderBy: ['number'], limit: MOST_READ.turns }),
    listArchetypes(store, space, cast),
  ]);
  const archetype = activeArchetype(archetypes, main.archetype);
  const outline = outlineOf(main, turns, archetype);
  if (outline.turns.length === 0) return true;

  // Where nothing shows how it went, a model could only make something up.
  const isTelling = outline.rating !== null || outline.turns.some(({ verdict }) => verdict !== 'neutral');
  const answer = isTelling ? await askForInsights(core, { space, person: main.person }, cast, outline) : '';
  const messages = answer
    ? await store.messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, limit: MOST_READ.messages })
    : [];
  const { candidates: fromModel, name } = readAnswer(answer, cast, createPrivacyFilter(cast, messages));
  const counted =
    isTelling && fromModel.length < INSIGHTS_PER_CONVERSATION.fewest ? statisticalCandidates(outline) : [];
  const candidates = [...fromModel, ...counted].slice(0, INSIGHTS_PER_CONVERSATION.most);
  if ((await store.conversations.count({ id, state: 'ended', revision })) === 0) return false;

  const about = { archetype: archetype?.key ?? null, category: main.category };
  const source: Source = { space, cast: cast.id, conversation: id, ...about };
  for (const [key, outcomes] of outcomesByInsight(experiences, turns))
    await countUse(core, source, key, mean(outcomes));
  const insights: string[] = [];
  for (const candidate of candidates) insights.push(await mergeCandidate(core, source, candidate));
  await store.experiences.update({ id: main.id }, { insights });
  const scope = { space, cast: cast.id };
  await reviewInsights(store, scope, await latestExperiences(store, scope));
  if (name && archetype && needsName(archetype)) await nameArchetype(store, archetype, name, archetypes);
  await knowledgeChanged(store, space);
  core.monitor.event('insightsDrawn', { conversation: id, worded: fromModel.length, all: candidates.length });
  return true;
}

/** Draws an analysed conversation's insights, if that is due. Safe to repeat. */
export async function drawInsights(core: Core, id: string): Promise<void> {
  const { conversations } = core.store;
  for (;;) {
    const conversation = await conversations.get(id);
    if (conversation?.insights !== 'due') return;
    if (!core.policy.learning || conversation.state !== 'ended' || (await draw(core, conversation))) break;
  }
  await conversations.update({ id }, { insights: 'drawn' });
}
