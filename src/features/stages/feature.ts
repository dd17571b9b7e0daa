import type { Eraser, Feature } from '../../core/feature.js';
import type { ReplyContext } from '../../core/turn.js';
import type { Cast, Stage, StageCue } from '../../domain/cast.js';
import type { ConversationState } from '../../domain/conversation.js';
import type { Signals } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import { rolePreference, withBonus } from '../../routing/bids.js';
import { speaksOfSelf } from '../../routing/english/phrases.js';
import type { RankedInput } from '../../routing/input.js';
import { isBrief, isDisclosure, moveOf } from '../../routing/input.js';
import { setConversationState } from '../../store/conversations.js';
import { noSuch } from '../../text/messages.js';

/** For the role that a stage favours most. */
const BID_BONUS = 0.1;

/** A stage that has since left the cast's files counts as the first. */
export function stageOf(cast: Cast, course: ConversationState): Stage {
  return cast.stages.find(({ id }) => id === course.stage) ?? cast.stages[0];
}

/**
 * The one way from stage to stage, for rules, the model's tool call and `/stage` alike. Any jump or loop is allowed.
 * `carried` reaches the first speaker in the next stage; `line` replaces that stage's transition line.
 */
export function changeStage(
  { cast, course }: { cast: Cast; course: ConversationState },
  next: string,
  context: { carried?: string; line?: string } = {},
): ConversationState {
  const stage = cast.stages.find(({ id }) => id.toLowerCase() === next.trim().toLowerCase());
  const ids = cast.stages.map(({ id }) => id);
  if (!stage) throw noSuch('stage.noSuch', next, ids);
  const arrival = { line: context.line ?? stage.transition, carried: context.carried ?? null };
  return { ...course, stage: stage.id, stageTurns: 0, arrival, hasMatter: true };
}

function cuesIn(text: string, signals: Signals): StageCue[] {
  const cues: StageCue[] = [moveOf(signals)];
  // Someone in distress is heard before they are advised.
  if (signals.seeksAdvice && !signals.distress) cues.push('advice');
  if (isDisclosure(text, signals)) cues.push('disclosure');
  return cues;
}

/** Moves on to another stage if the message is a cue for it, or the conversation has stayed too long. */
function stateAfter({ cast, course, said, signals }: RankedInput): ConversationState {
  // A stage that was just chosen gets its turn before a rule may leave it.
  if (signals.crisis || course.arrival) return course;
  const stage = stageOf(cast, course);
  const cues = cuesIn(said.text, signals);
  const exit = stage.exits.find(({ on }) => cues.includes(on));
  if (exit) return exit.to === stage.id ? course : changeStage({ cast, course }, exit.to);
  const overstayed = course.stageTurns >= stage.limit.turns && !signals.distress;
  return overstayed ? changeStage({ cast, course }, stage.limit.next, { line: stage.limit.line }) : course;
}

/** Stages that lead toward advice wait for a matter to work through. Scenes of a story, or a cast's only stage, do not. */
function waitsForMatter({ kind, stages }: Cast): boolean {
  return kind !== 'fiction' && stages.length > 1;
}

/** Small talk and plain questions are just answered. A few words, or a reaction to advice, carry on what went before. */
function isAside(cast: Cast, course: ConversationState, text: string, signals: Signals): boolean {
  if (!waitsForMatter(cast) || signals.matter || course.arrival || course.style) return false;
  if (cast.stages[0].exits.some(({ on }) => on === moveOf(signals) && (on === 'question' || on === 'story')))
    return false;
  const carriesOn = isBrief(text) || speaksOfSelf(text) || signals.pushback || signals.confusion || signals.unreadable;
  return !(course.hasMatter && carriesOn);
}

function followStages(input: RankedInput): RankedInput {
  const { cast, said, signals, settings } = input;
  if (!settings.flags.stages) return input;
  const course = isAside(cast, input.course, said.text, signals)
    ? { ...input.course, stageTurns: input.course.hasMatter ? input.course.stageTurns : 0 }
    : stateAfter({ ...input, course: { ...input.course, hasMatter: true } });
  const { roles } = stageOf(input.cast, course);
  return withBonus({ ...input, course }, ({ role }) => BID_BONUS * rolePreference(roles, role));
}

function stageDirections({ cast, course, decision, speaker, said }: ReplyContext): string[] {
  if (isAside(cast, course, said.text, decision.signals)) return [];
  const { instructions, voice } = stageOf(cast, course);
  const arrival = speaker === decision.speakers[0] ? course.arrival : null;
  const carried = arrival?.carried
    ? `Carried over from before, as background only: ${JSON.stringify(arrival.carried)}`
    : '';
  // Telling someone in distress what to do next can wait.
  if (decision.signals.distress) return [carried];
  // Given as an order, a stage's aim is pursued even in answer to "why?" or a question of fact.
  const aim = `As far as it fits what they said, the aim at this point: ${instructions}`;
  return [arrival?.line ?? '', aim, voice && `The mood, in your own manner: ${voice}`, carried];
}

function grantedTools({ cast, course }: ReplyContext): string[] {
  return stageOf(cast, course).tools.filter((name) => name !== 'change_stage' || cast.stages.length > 1);
}

/** Context that is being carried into a stage may quote any message of the conversation. */
async function dropCarried(eraser: Eraser, message: Message): Promise<void> {
  const conversation = await eraser.store.conversations.get(message.conversation ?? '');
  if (!conversation?.course.arrival?.carried) return;
  await setConversationState(eraser, conversation, { ...conversation.course, arrival: null });
}

/** A conversation moves through the cast's stages. Each favours some roles, gives an aim, and grants tools. */
export const stages: Feature = {
  beforeDecision: () => followStages,
  eraseMessage: dropCarried,
  prompt: ({ settings }) => (settings.flags.stages ? { directions: stageDirections, tools: grantedTools } : {}),
};
