import type { Cast } from '../src/domain/cast.js';
import type { Decision, Move, Prediction, Source } from '../src/domain/decision.js';
import type { Outcome, Turn } from '../src/domain/turn.js';
import { loadTransitions } from '../src/features/learning/records.js';
import { lastConversation } from '../src/store/conversations.js';
import { listed, percent, plain } from '../src/text/format.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { nameOf } from './shared/options.js';

const SETTLED_BY: Record<Source, string> = {
  crisis: 'the crisis rule',
  address: 'who was addressed',
  'follow-up': 'who had just answered',
  command: 'a command',
  rule: "one of the cast's rules",
  playbook: 'a playbook',
  bid: "the personas' bids",
  model: 'the router model',
  fallback: 'the fallback',
  mode: "the channel's mode",
  withdrawn: 'the message being taken back',
  limit: 'a limit',
};

const MOVE: Record<Move, string> = {
  question: 'a question',
  story: 'more of the story',
  pushback: 'pushback',
  commitment: 'a commitment',
  confusion: 'confusion',
};

const NOT_POSTED: Record<Exclude<Outcome['result'], 'posted'>, string> = {
  repeated: 'was dropped, because it repeated another',
  stale: 'was dropped, because a newer message had overtaken it',
  failed: 'could not be written, because the model failed',
  refused: 'could not be posted, because the platform refused it',
};

function namesOf(cast: Cast, ids: readonly string[]): string {
  return listed([...new Set(ids)].map((id) => plain(nameOf(cast, id))));
}

function predictionLines(cast: Cast, prediction: Prediction): string[] {
  const { move, probability, responders, alternatives, momentum, outcome, risks } = prediction;
  const best = responders.length > 0 ? `, best answered by ${namesOf(cast, responders)}` : '';
  const others = alternatives.map((other) => `${MOVE[other.move]} (${percent(other.probability)}) if ${other.trigger}`);
  return [
    `Expected next: ${MOVE[move]} (${percent(probability)})${best}`,
    ...(others.length > 0 ? [`Otherwise: ${others.join('; ')}`] : []),
    `Momentum: ${momentum}. Likely outcome: ${outcome}${risks.length > 0 ? `. Risks: ${listed(risks)}` : ''}`,
  ];
}

function playbookLines(guidance: Decision['guidance']): string[] {
  if (!guidance?.playbook) return [];
  const { name, version, step, roles, avoidRoles } = guidance.playbook;
  const where = roles.length > 0 ? `step ${step}` : 'past its last step';
  const avoiding = avoidRoles.length > 0 ? `, avoiding the ${plain(listed(avoidRoles))}` : '';
  const trial = guidance.arm === 'trial' ? '. This is a **trial**, to see whether it helps' : '';
  return [`Playbook: ${plain(name)} (version ${version}), ${where}${avoiding}${trial}`];
}

function insightLines(guidance: Decision['guidance']): string[] {
  return (guidance?.insights ?? []).map(({ key, text }) => `Insight \`${key}\`: ${plain(text)}`);
}

function forTheAuthor(
  cast: Cast,
  { guidance, reason, source, speakers, tone, stage, bids, prediction }: Decision,
): string {
  const scores = bids.map(({ persona, score }) => `${namesOf(cast, [persona])} ${score.toFixed(2)}`);
  return paragraphs(
    plain(reason),
    bullets([
      `Settled by: ${SETTLED_BY[source]}`,
      ...(speakers.length > 0 ? [`Tone: ${tone}`, `Stage: ${plain(stage)}`] : []),
      ...(speakers.length > 0 ? [...playbookLines(guidance), ...insightLines(guidance)] : []),
      ...(scores.length > 0 ? [`Bids: ${scores.join(', ')}`] : []),
      ...(prediction ? predictionLines(cast, prediction) : []),
    ]),
  );
}

/**
 * Says nothing of how the message was read. If that were hidden only for distress and crisis, the hiding would reveal
 * them, so every answered turn is described in the same words.
 */
function forABystander(cast: Cast, { reason, speakers, addressed, stage }: Decision): string {
  if (speakers.length === 0) return plain(reason);
  const chosen = speakers.map(({ persona }) => persona);
  return paragraphs(
    `The last message was someone else's, and it went to ${namesOf(cast, chosen)}.`,
    bullets([`Spoken to by name: ${namesOf(cast, addressed) || 'nobody'}`, `Stage: ${plain(stage)}`]),
    'Here, how a message was read is shown only to the person who wrote it.',
  );
}

async function lastTurn({ core, channel }: Context): Promise<Turn | undefined> {
  const [[turn], conversation] = await Promise.all([
    core.store.turns.find({ channel: channel.id }, { orderBy: ['number'], descending: true, limit: 1 }),
    lastConversation(core.store, channel.id),
  ]);
  // What came before a reset conversation is not the last turn.
  return conversation?.state === 'reset' && turn?.conversation ? undefined : turn;
}

async function backlog({ core, channel }: Context): Promise<string | undefined> {
  const has = async (state: 'pending' | 'parked'): Promise<boolean> =>
    (await core.store.messages.count({ channel: channel.id, state }, 1)) > 0;
  if (await has('pending')) return 'A message here is still waiting for its turn to finish.';
  return (await has('parked')) ? 'A message here was set aside, because its turn kept failing.' : undefined;
}

async function predictionRecord({ core, space }: Context): Promise<string | undefined> {
  const { predicted = 0, hit = 0 } = await loadTransitions(core.store, space.id);
  if (predicted === 0) return undefined;
  return `In this space, ${hit} of ${predicted} predictions came true (${percent(hit / predicted)}).`;
}

export function explainTurn(context: Context, turn: Turn): string {
  const { cast, actor, settings } = context;
  const { decision, outcomes } = turn;
  const failures = outcomes.flatMap(({ persona, result }) =>
    result === 'posted' ? [] : `The reply of ${namesOf(cast, [persona])} ${NOT_POSTED[result]}.`,
  );
  return paragraphs(
    turn.person === actor.id ? forTheAuthor(cast, decision) : forABystander(cast, decision),
    decision.reaction && `The cast reacted with ${decision.reaction} instead.`,
    failures.join(' '),
    decision.source === 'mode' && `The mode here is **${settings.mode}**.`,
  );
}

export const why = defineCommand({
  name: 'why',
  description: 'Explain why the cast spoke, or why it did not',
  details:
    'How a message was read, and what is expected next, are shown only to the person who wrote it. For shared channels, admins also see them in the dashboard.',
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { settings } = context;
    if (settings.mode === 'off') {
      return {
        text: `The cast is off in this channel, so it reads nothing. An admin can switch it on with ${typed(context, 'channel named')}.`,
      };
    }
    const [turn, waiting, hitRate] = await Promise.all([
      lastTurn(context),
      backlog(context),
      predictionRecord(context),
    ]);
    if (!turn) return { text: waiting ?? `There is no turn to explain here yet. The mode is **${settings.mode}**.` };

    return { text: paragraphs(waiting, explainTurn(context, turn), turn.answered && hitRate) };
  },
});
