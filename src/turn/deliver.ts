import { textOfEffect } from '../core/tool.js';
import type { Delivery, PlannedTurn } from '../core/turn.js';
import type { Outcome } from '../domain/turn.js';
import { citeSources } from '../privacy/echoes.js';
import { inBackground } from '../util/async.js';
import { lastOf } from './burst.js';
import { tellOfFiles } from './files-prompt.js';
import { namesIn, shownIn, wasErased } from './freshness.js';
import type { Draft, GeneratedTurn, Reply } from './generate.js';
import { writeDraft } from './generate.js';
import { bestEffort, failureNotice, limitNotice, mutedNotice, notify, welcome } from './notices.js';
import { createPace } from './pacing.js';
import { quietLineAlone } from './quiet-line.js';
import type { Delivering, Overtaken } from './stream.js';
import { look, postReply } from './stream.js';

async function speak(context: Delivering, reply: Reply): Promise<Outcome['result'] | Overtaken> {
  const { core, channel, burst, posted, drafts } = context;
  if (!reply.saved) {
    if (reply.passedOver) return 'failed';
    if (!reply.draft && (posted.length === 0 || (await look(context, reply)))) return 'stale';
  }

  function writeAfterReading(): Promise<Draft> {
    const effects = drafts.flatMap((draft) => draft.effects);
    return inBackground(writeDraft(context, reply, [...posted], effects));
  }
  const stopTyping = core.platform(channel.platform).showTyping(channel.place, reply.persona, lastOf(burst).externalId);
  try {
    const result = await postReply(context, reply, () => reply.draft ?? writeAfterReading());
    // Someone who was asked by name gets one more try, having now read what they would have repeated.
    if (result !== 'repeated' || reply.speaker.part !== 'asked' || reply.saved) return result;
    return await postReply(context, reply, writeAfterReading);
  } finally {
    stopTyping();
  }
}

async function speakInOrder(context: Delivering): Promise<Outcome[] | Overtaken> {
  const outcomes: Outcome[] = [];
  for (const reply of context.replies) {
    const draftsBefore = context.drafts.length;
    const result = await speak(context, reply);
    if (result === 'overtaken') return result;
    const { id: persona, name } = reply.persona;
    if (result !== 'posted')
      context.core.monitor.event('replyDropped', { turn: context.turn.id, persona, cause: result });
    const drafts = context.drafts.slice(draftsBefore);
    const draft = drafts.at(-1);
    const tools = drafts.flatMap(({ calls }) => calls);
    const refusal = result === 'refused' ? context.refusal : undefined;
    outcomes.push({
      persona,
      name,
      result,
      fault: draft?.failure?.fault,
      refusal,
      prompt: draft?.contents,
      tools: tools[0] && tools,
    });
  }
  return outcomes;
}

async function explainSilence(context: PlannedTurn, notice: string | undefined): Promise<void> {
  const text = [notice, await quietLineAlone(context)].filter(Boolean).join('\n\n');
  if (text) await notify(context.core, context.channel.place, context.turn.person, text);
}

async function stayQuiet(context: PlannedTurn): Promise<Delivery | Overtaken> {
  const { core, channel, burst, turn, limit } = context;
  const { place } = channel;
  const { reaction } = turn.decision;
  const { externalId } = lastOf(burst);
  if (await wasErased(context)) return 'overtaken';
  await explainSilence(context, await (limit ? limitNotice(context, limit) : mutedNotice(context)));
  if (reaction && externalId)
    await bestEffort(core, place, core.platform(place.platform).react(place, externalId, reaction));
  return { outcomes: [], effects: [] };
}

/** Saves and posts a turn's replies one after another, or gives the notice that stands in for them. */
export async function deliver(
  generated: PlannedTurn | GeneratedTurn,
  { waitForBursts }: { waitForBursts: boolean },
): Promise<Delivery | Overtaken> {
  if (!('replies' in generated)) return stayQuiet(generated);
  const context: Delivering = {
    ...generated,
    pace: createPace(generated, generated.history.messages),
    shown: shownIn(generated),
    waitForBursts,
    posted: [],
    drafts: [],
  };
  const { core, channel, burst, turn, posted, drafts, shown } = context;
  const { place } = channel;

  const speaking = speakInOrder(context);
  const greeting = turn.decision.source === 'crisis' ? undefined : bestEffort(core, place, welcome(context));
  const outcomes = await speaking.finally(() => greeting);
  if (outcomes === 'overtaken' || (posted.length === 0 && (await wasErased(context)))) return 'overtaken';
  const effects = drafts.flatMap((draft) => draft.effects);
  const written = { replies: posted, effects: effects.map(textOfEffect).join('\n'), shown, names: namesIn(context) };
  const sourcesStand = posted.length > 0 && (await citeSources(core, turn, written));

  if (turn.decision.source !== 'crisis')
    await tellOfFiles(
      context,
      drafts.flatMap(({ cuts = [] }) => cuts),
    );
  const failure = drafts.findLast((draft) => draft.failure)?.failure;
  const unanswered = posted.length === 0 || context.brokeOff;
  if (failure && unanswered && turn.decision.speakers[0]?.part !== 'volunteer') {
    await explainSilence(context, failureNotice(context, failure));
  }
  return {
    outcomes,
    effects: sourcesStand ? effects : [],
    overflowed: drafts.some(({ overflowed }) => overflowed),
    waitedMs: posted[0] && posted[0].storedAt - lastOf(burst).storedAt,
  };
}
