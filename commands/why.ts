import type { Decision, Prediction } from '../src/domain/decision.js';
import type { Turn } from '../src/domain/turn.js';
import { loadTransitions } from '../src/features/learning/records.js';
import { lastConversation } from '../src/store/conversations.js';
import { listed, percent, plain } from '../src/text/format.js';
import { inEnglish } from '../src/text/messages.js';
import { preferenceLines } from './preferences.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { nameOf } from './shared/options.js';

function namesOf({ cast, language }: Context, ids: readonly string[]): string {
  return listed(
    [...new Set(ids)].map((id) => plain(nameOf(cast, id))),
    language,
  );
}

function predictionLines(context: Context, prediction: Prediction): string[] {
  const { t, language } = context;
  const { responders, alternatives, momentum, outcome } = prediction;
  const odds = ({ move, probability }: Pick<Prediction, 'move' | 'probability'>): string =>
    `${t(`why.move.${move}`)} (${percent(probability)})`;
  const others = alternatives.map((other) =>
    t('why.if', { move: odds(other), trigger: t(`why.trigger.${other.move}`) }),
  );
  const risks = listed(
    prediction.risks.map((risk) => t('why.risk', { risk })),
    language,
  );
  return [
    t('why.expected', { move: odds(prediction), names: namesOf(context, responders) || 'none' }),
    ...(others.length > 0 ? [t('why.otherwise', { others: others.join('; ') })] : []),
    t('why.outlook', { momentum, outcome, risks: risks || 'none' }),
  ];
}

function guidanceLines({ t, language }: Context, guidance: Decision['guidance']): string[] {
  const insights = (guidance?.insights ?? []).map(({ text }) => t('why.insight', { text: plain(text) }));
  if (!guidance?.playbook) return insights;
  const { name, version, step, roles, tone, avoidRoles } = guidance.playbook;
  const playbook = t('why.playbook', {
    name: plain(name),
    version,
    step: tone ? step : 'none',
    gaveWay: Boolean(tone) && roles.length === 0,
    avoided: plain(listed(avoidRoles, language)) || 'none',
    trial: guidance.arm === 'trial',
  });
  return [playbook, ...insights];
}

/** A decision's own reason is stored in English. Other languages are told who answered, and what settled it. */
function reasonOf(context: Context, { reason, speakers }: Decision): string {
  if (context.language === 'en') return plain(reason);
  const names = namesOf(
    context,
    speakers.map(({ persona }) => persona),
  );
  return names ? context.t('why.wentTo', { names }) : context.t('why.wentToNobody');
}

function forTheAuthor(context: Context, decision: Decision): string {
  const { t } = context;
  const { guidance, source, speakers, tone, stage, bids, prediction } = decision;
  const scores = bids.map(({ persona, score }) => `${namesOf(context, [persona])} ${score.toFixed(2)}`);
  return paragraphs(
    reasonOf(context, decision),
    bullets([
      t('why.settledBy', { source: t(`why.source.${source}`) }),
      ...(speakers.length > 0
        ? [
            t('why.tone', { tone }),
            t('why.stage', { stage: plain(stage) }),
            ...preferenceLines(context, decision),
            ...guidanceLines(context, guidance),
          ]
        : []),
      ...(scores.length > 0 ? [t('why.bids', { bids: scores.join(', ') })] : []),
      ...(prediction ? predictionLines(context, prediction) : []),
    ]),
  );
}

/**
 * Says nothing of how the message was read. If that were hidden only for distress and crisis, the hiding would reveal
 * them, so every answered turn is described in the same words.
 */
function forABystander(context: Context, decision: Decision): string {
  const { t } = context;
  const { speakers, addressed, stage } = decision;
  if (speakers.length === 0) return reasonOf(context, decision);
  return paragraphs(
    t('why.someoneElses', {
      names: namesOf(
        context,
        speakers.map(({ persona }) => persona),
      ),
    }),
    bullets([
      t('why.named', { names: namesOf(context, addressed) || 'none' }),
      t('why.stage', { stage: plain(stage) }),
    ]),
    t('why.private'),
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

async function backlog({ core, channel, t }: Context): Promise<string | undefined> {
  const has = async (state: 'pending' | 'parked'): Promise<boolean> =>
    (await core.store.messages.count({ channel: channel.id, state }, 1)) > 0;
  if (await has('pending')) return t('why.pending');
  return (await has('parked')) ? t('why.parked') : undefined;
}

async function predictionRecord({ core, space, t }: Context): Promise<string | undefined> {
  const { predicted = 0, hit = 0 } = await loadTransitions(core.store, space.id);
  if (predicted === 0) return undefined;
  return t('why.hits', { hit, predicted, share: percent(hit / predicted) });
}

export function explainTurn(context: Context, turn: Turn): string {
  const { actor, settings, t } = context;
  const { decision, outcomes } = turn;
  const failures = outcomes.flatMap(({ persona, result }) =>
    result === 'posted' ? [] : t(`why.dropped.${result}`, { name: namesOf(context, [persona]) }),
  );
  const calls = outcomes.flatMap(({ persona, tools = [] }) =>
    tools.map(({ tool, outcome }) => t('why.called', { name: namesOf(context, [persona]), tool, outcome })),
  );
  return paragraphs(
    turn.person === actor.id ? forTheAuthor(context, decision) : forABystander(context, decision),
    decision.reaction && t('why.reacted', { emoji: decision.reaction }),
    failures.join(' '),
    bullets(calls),
    decision.source === 'mode' && t('why.mode', { mode: settings.mode }),
  );
}

export const why = defineCommand({
  name: 'why',
  description: inEnglish('command.why'),
  details: inEnglish('command.why.details'),
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { settings, t } = context;
    if (settings.mode === 'off') {
      return {
        text: t('why.off', { command: typed(context, 'channel named') }),
      };
    }
    const [turn, waiting, hitRate] = await Promise.all([
      lastTurn(context),
      backlog(context),
      predictionRecord(context),
    ]);
    if (!turn) return { text: waiting ?? t('why.nothing', { mode: settings.mode }) };

    return { text: paragraphs(waiting, explainTurn(context, turn), turn.answered && hitRate) };
  },
});
