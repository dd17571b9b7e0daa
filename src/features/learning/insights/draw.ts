import type { Core } from '../../../core/core.js';
import type { Cast } from '../../../domain/cast.js';
import type { Conversation } from '../../../domain/conversation.js';
import { SECOND } from '../../../domain/time.js';
import type { Turn } from '../../../domain/turn.js';
import type { Payer } from '../../../model/gate.js';
import { CHRONOLOGICAL } from '../../../store/messages.js';
import { loadSpace } from '../../../store/spaces.js';
import { best, mean } from '../numbers.js';
import { activeArchetype, knowledgeChanged, listArchetypes } from '../records.js';
import type { Experience } from '../schemas.js';
import { type Abstract, abstractOf } from './abstract.js';
import { readAnswer } from './answer.js';
import { countedLessons } from './counted.js';
import { LESSONS } from './lesson.js';
import { countUse, mergeLesson, type Source } from './merge.js';
import { nameArchetype, needsName } from './naming.js';
import { analysisPrompt } from './prompts.js';
import { createScreen } from './screen.js';

const DEADLINE = 20 * SECOND;
const MOST = { turns: 500, messages: 500 };

/** Empty if the model cannot be asked, fails or is late. */
async function analysisOf(core: Core, payer: Payer, cast: Cast, abstract: Abstract): Promise<string> {
  if (core.model.small) return '';
  const request = { purpose: 'analysis', ...analysisPrompt(cast, abstract), json: true } as const;
  return (await core.gate.askWithin(DEADLINE, payer, request))?.text ?? '';
}

/** For each insight that guided anyone, how it went for those people. */
function outcomesByInsight(experiences: readonly Experience[], turns: readonly Turn[]): Map<string, number[]> {
  const outcomes = new Map<string, number[]>();
  for (const { person, success } of experiences) {
    const theirs = turns.filter((turn) => turn.person === person && turn.answered);
    for (const key of new Set(
      theirs.flatMap(({ decision }) => decision.guidance?.insights ?? []).map(({ key }) => key),
    )) {
      outcomes.set(key, [...(outcomes.get(key) ?? []), success]);
    }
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
    store.turns.find({ channel, conversation: id }, { orderBy: ['number'], limit: MOST.turns }),
    listArchetypes(store, space, cast),
  ]);
  const archetype = activeArchetype(archetypes, main.archetype);
  const abstract = abstractOf(main, turns, archetype);
  if (abstract.turns.length === 0) return true;

  const answer = await analysisOf(core, { space, person: main.person }, cast, abstract);
  const messages = answer
    ? await store.messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, limit: MOST.messages })
    : [];
  const { lessons: worded, name } = readAnswer(answer, cast, createScreen(cast, messages));
  const counted = worded.length < LESSONS.fewest ? countedLessons(abstract) : [];
  const lessons = [...worded, ...counted].slice(0, LESSONS.most);
  if ((await store.conversations.count({ id, state: 'ended', revision })) === 0) return false;

  const about = { archetype: archetype?.key ?? null, category: main.category };
  const source: Source = { space, cast: cast.id, conversation: id, ...about };
  for (const [key, outcomes] of outcomesByInsight(experiences, turns))
    await countUse(core, source, key, mean(outcomes));
  for (const lesson of lessons) await mergeLesson(core, source, lesson);
  if (name && archetype && needsName(archetype)) await nameArchetype(store, archetype, name, archetypes);
  await knowledgeChanged(store, space);
  core.monitor.event('insightsDrawn', { conversation: id, worded: worded.length, all: lessons.length });
  return true;
}

/** Draws an analysed conversation's insights, if that is due. Were it cut off and run again, each would count it once. */
export async function drawInsights(core: Core, id: string): Promise<void> {
  const { conversations } = core.store;
  for (;;) {
    const conversation = await conversations.get(id);
    if (conversation?.insights !== 'due') return;
    if (!core.policy.learning || conversation.state !== 'ended' || (await draw(core, conversation))) break;
  }
  await conversations.update({ id }, { insights: 'drawn' });
}
