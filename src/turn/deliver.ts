import type { Shown } from '../core/feature.js';
import { textOfEffect } from '../core/tool.js';
import type { Delivery, PlannedTurn } from '../core/turn.js';
import { PlatformError, UnavailableError } from '../domain/errors.js';
import { Message } from '../domain/message.js';
import type { Outcome } from '../domain/turn.js';
import { timeInTurn } from '../domain/turn.js';
import { citeSources } from '../privacy/echoes.js';
import { signalsByWords } from '../routing/english/signals.js';
import { pendingMessages } from '../store/messages.js';
import { contentOf } from '../text/format.js';
import { repeats } from '../text/repeats.js';
import { asksQuestion, withoutClosingQuestions } from '../text/segments.js';
import { gatherBurst, lastOf, textOf } from './burst.js';
import { tellOfFiles } from './files-prompt.js';
import type { Draft, GeneratedTurn, Reply } from './generate.js';
import { writeDraft } from './generate.js';
import { bestEffort, failureNotice, limitNotice, mutedNotice, notify, welcome } from './notices.js';
import type { Pace } from './pacing.js';
import { createPace } from './pacing.js';
import { send } from './send.js';

/** The person added to the message, changed it or took it back before anything was posted. */
type Overtaken = 'overtaken';

/** What has happened in the channel since the plan: `urgent` is a crisis from the same person, `more` any other message. */
type Change = 'erased' | 'edited' | 'urgent' | 'more' | 'none';

/** A turn while its replies go out. */
interface Delivering extends GeneratedTurn {
  pace: Pace;
  posted: Message[];
  drafts: Draft[];
}

async function wasErased({ core, turn }: PlannedTurn): Promise<boolean> {
  return (await core.store.messages.count({ id: { in: turn.messages } }, 1)) === 0;
}

async function changeSincePlan({ core, turn, settings, bond, cast, said }: PlannedTurn): Promise<Change> {
  const pending = await pendingMessages(core.store, turn.channel);
  const own = pending.filter(({ id }) => turn.messages.includes(id));
  const [first] = own;
  if (!first) return 'erased';
  if (turn.decision.source === 'crisis') return 'none';
  if (textOf(own) !== said.text) return 'edited';
  if (!settings.flags.freshness && !first.request) return 'none';
  if (gatherBurst(first, pending, settings, bond).length > own.length) return 'edited';
  const newer = pending.filter((message) => !own.includes(message));
  if (newer.some(({ person, text }) => person === turn.person && signalsByWords(text, cast).crisis)) return 'urgent';
  return newer.length > 0 ? 'more' : 'none';
}

function owesAnswer({ speaker }: Reply): boolean {
  return speaker.part === 'asked' || speaker.part === 'lead';
}

/** Why this speaker should not post after all, if there is a reason. */
async function reasonToHold(context: Delivering, reply: Reply): Promise<Overtaken | 'stale' | undefined> {
  const change = await changeSincePlan(context);
  if (context.posted.length === 0 && (change === 'edited' || change === 'erased')) return 'overtaken';
  return change === 'erased' || change === 'urgent' || (change !== 'none' && !owesAnswer(reply)) ? 'stale' : undefined;
}

/** What is left to say, given the turn's earlier replies: no repeat, and no second question to end on. */
function leftToSay(reply: Reply, text: string, earlier: Message[]): string {
  if (earlier.some((other) => repeats(text, other.text))) return '';
  if (reply.speaker.part === 'debate' || !earlier.some((other) => asksQuestion(other.text))) return text;
  return withoutClosingQuestions(text) || (owesAnswer(reply) ? text : '');
}

/** A reply as it is saved, just before its first part is sent. */
export function replyMessage(
  { core, turn, burst }: PlannedTurn,
  { id, index, persona }: Pick<Reply, 'id' | 'index' | 'persona'>,
  { text, prepared }: Pick<Draft, 'text' | 'prepared'>,
): Message {
  const last = lastOf(burst);
  const now = core.clock.now();
  return Message.parse({
    id,
    text,
    prepared,
    space: turn.space,
    channel: turn.channel,
    platform: last.platform,
    state: 'sending',
    partsTried: 1,
    person: turn.person,
    persona: persona.id,
    authorName: persona.name,
    at: timeInTurn(turn, now),
    storedAt: now,
    turn: turn.number,
    arrival: last.arrival + index + 1,
    conversation: turn.conversation,
  });
}

async function post(
  context: Delivering,
  { persona }: Reply,
  message: Message,
  fresh: boolean,
): Promise<Outcome['result']> {
  const { core, turn, burst, pace, posted } = context;
  const betweenParts = (): Promise<void> => {
    pace.posted(persona.id);
    return pace.beforePost(persona.id);
  };
  try {
    await send(context, { reply: message, persona, fresh, betweenParts });
  } catch (error) {
    if (!(error instanceof PlatformError && error.outcome === 'refused')) throw error;
    core.monitor.alert(`refused/${turn.channel}`, `A reply could not be posted in ${turn.channel}. ${error.message}`);
    return 'refused';
  }
  pace.posted(persona.id);
  posted.push(message);
  const ms = core.clock.now() - lastOf(burst).storedAt;
  core.monitor.event('replyPosted', { turn: turn.id, platform: message.platform, persona: persona.id, ms });
  return 'posted';
}

async function postDraft(context: Delivering, reply: Reply, draft: Draft): Promise<Outcome['result'] | Overtaken> {
  context.drafts.push(draft);
  if (draft.failure) return 'failed';
  const text = leftToSay(reply, draft.text, context.posted);
  if (!text) return 'repeated';
  await context.pace.beforeReply(reply.speaker);
  const held = await reasonToHold(context, reply);
  if (held) return held;
  const message = replyMessage(context, reply, { ...draft, text });
  if (!(await context.core.store.messages.insert(message)))
    throw new UnavailableError('Another worker has saved this reply.');
  return post(context, reply, message, true);
}

async function speak(context: Delivering, reply: Reply): Promise<Outcome['result'] | Overtaken> {
  const { core, channel, burst, pace, posted, drafts } = context;
  if (reply.saved) return post(context, reply, reply.saved, false);
  if (reply.passedOver) return 'failed';
  if (!reply.draft && (posted.length === 0 || (await reasonToHold(context, reply)))) return 'stale';

  const writeAfterReading = (): Promise<Draft> =>
    writeDraft(
      context,
      reply,
      [...posted],
      drafts.flatMap(({ effects }) => effects),
    );
  const draft = reply.draft ?? writeAfterReading();
  const stopTyping = core.platform(channel.platform).showTyping(channel.place, reply.persona, lastOf(burst).externalId);
  try {
    if (reply.index === 0 && owesAnswer(reply) && !context.resumed) await pace.fillWait(reply.persona, draft);
    const result = await postDraft(context, reply, await draft);
    // Someone who was asked by name gets one more try, having now read what they would have repeated.
    if (result !== 'repeated' || reply.speaker.part !== 'asked') return result;
    return await postDraft(context, reply, await writeAfterReading());
  } finally {
    stopTyping();
  }
}

async function speakInOrder(context: Delivering): Promise<Outcome[] | Overtaken> {
  const outcomes: Outcome[] = [];
  for (const reply of context.replies) {
    const result = await speak(context, reply);
    if (result === 'overtaken') return result;
    const persona = reply.persona.id;
    if (result !== 'posted')
      context.core.monitor.event('replyDropped', { turn: context.turn.id, persona, cause: result });
    outcomes.push({ persona, result });
  }
  return outcomes;
}

/** All that the replies could repeat. */
function shownIn({ core, burst, history, parts }: GeneratedTurn): Shown[] {
  const messages = [...burst, ...history.messages, ...(history.quoted ? [history.quoted] : [])];
  const table = core.store.messages;
  return [
    ...messages.map((message) => ({ ...message, table, source: message.id, text: contentOf(message) })),
    ...parts.flatMap(({ shown = [] }) => shown),
  ];
}

async function stayQuiet(context: PlannedTurn): Promise<Delivery | Overtaken> {
  const { core, channel, burst, turn, limit } = context;
  const { place } = channel;
  const { reaction } = turn.decision;
  const { externalId } = lastOf(burst);
  if (await wasErased(context)) return 'overtaken';
  const notice = await (limit ? limitNotice(context, limit) : mutedNotice(context));
  if (notice) await notify(core, place, turn.person, notice);
  if (reaction && externalId)
    await bestEffort(core, place, core.platform(place.platform).react(place, externalId, reaction));
  return { outcomes: [], effects: [] };
}

/** Saves and posts a turn's replies one after another, or gives the notice that stands in for them. */
export async function deliver(generated: PlannedTurn | GeneratedTurn): Promise<Delivery | Overtaken> {
  if (!('replies' in generated)) return stayQuiet(generated);
  const context: Delivering = {
    ...generated,
    pace: createPace(generated, generated.history.messages),
    posted: [],
    drafts: [],
  };
  const { core, channel, burst, turn, posted, drafts } = context;
  const { place } = channel;

  const speaking = speakInOrder(context);
  const greeting = turn.decision.source === 'crisis' ? undefined : bestEffort(core, place, welcome(context));
  const outcomes = await speaking.finally(() => greeting);
  if (outcomes === 'overtaken' || (posted.length === 0 && (await wasErased(context)))) return 'overtaken';
  const effects = drafts.flatMap((draft) => draft.effects);
  const names = [...context.cast.personas, context.said.author].map(({ name }) => name);
  const written = { replies: posted, effects: effects.map(textOfEffect).join('\n'), shown: shownIn(context), names };
  const sourcesStand = posted.length > 0 && (await citeSources(core, turn, written));

  if (turn.decision.source !== 'crisis')
    await tellOfFiles(
      context,
      drafts.flatMap(({ cuts = [] }) => cuts),
    );
  const failure = drafts.findLast((draft) => draft.failure)?.failure;
  if (failure && posted.length === 0 && turn.decision.speakers[0]?.part !== 'volunteer') {
    await notify(core, place, turn.person, failureNotice(failure, core.platform(place.platform).commandPrefix));
  }
  return {
    outcomes,
    effects: sourcesStand ? effects : [],
    overflowed: drafts.some(({ overflowed }) => overflowed),
    waitedMs: posted[0] && posted[0].storedAt - lastOf(burst).storedAt,
  };
}
