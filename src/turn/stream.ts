// One reply, from the model's first token to its last post. A quick one is posted whole. A slow one appears with its
// finished sentences and grows, and is saved before each change, so that the store is never behind the screen.

import type { Shown } from '../core/feature.js';
import type { PlannedTurn } from '../core/turn.js';
import { PlatformError, UnavailableError } from '../domain/errors.js';
import { Message } from '../domain/message.js';
import { SECOND, timeLeft } from '../domain/time.js';
import type { Outcome } from '../domain/turn.js';
import { timeInTurn } from '../domain/turn.js';
import { repeats } from '../text/repeats.js';
import { asksQuestion, withoutClosingQuestions } from '../text/segments.js';
import { ifWithin } from '../util/async.js';
import { lastOf } from './burst.js';
import { changeSincePlan } from './freshness.js';
import type { Draft, GeneratedTurn, Reply } from './generate.js';
import type { Pace } from './pacing.js';
import { LONGEST_PAUSE } from './pacing.js';
import type { Sending } from './send.js';
import { saveChanges, send, unpost } from './send.js';

/** From the model's first token. Most replies are whole by then, and are never marked as edited. */
const STREAM_AFTER = 1.5 * SECOND;
const EDIT_EVERY = SECOND;
/** How often the draft is read, and how often the store. */
const TICK_MS = 50;
const LOOK_EVERY_MS = 250;

/** The person added to the message, changed it or took it back before any reply was whole. The turn is planned again. */
export type Overtaken = 'overtaken';
type Stop = Overtaken | 'stale';

/** A turn while its replies go out. */
export interface Delivering extends GeneratedTurn {
  pace: Pace;
  shown: Shown[];
  /** False where nobody is typing, as in a replay. */
  waitForBursts: boolean;
  posted: Message[];
  drafts: Draft[];
  /** The model failed in the middle of a reply that people can see. */
  brokeOff?: boolean;
  /** Why the platform last refused a reply. */
  refusal?: string;
}

/** One reply while it goes out. */
interface Stream {
  context: Delivering;
  reply: Reply;
  /** The pause after the last speaker ends then. */
  moment: number;
  /** Once it is saved. */
  sending?: Sending;
  /** What people can read of it so far, and since when. */
  text: string;
  changedAt: number;
  /** The platform refused a part of it, so it gets one try as a whole. */
  refused?: boolean;
}

export function owesAnswer({ speaker }: Reply): boolean {
  return speaker.part === 'asked' || speaker.part === 'lead';
}

async function lostMessage({ core, burst }: Delivering): Promise<boolean> {
  return (await core.store.messages.count({ id: { in: burst.map(({ id }) => id) } })) < burst.length;
}

/** Why this speaker should not say `text` after all, or else how long they should hold it back. */
export async function look(context: Delivering, reply: Reply, text = '', visible = false): Promise<Stop | number> {
  const { change, holdMs = 0 } = await changeSincePlan(context, text, visible);
  const first = context.posted.length === 0;
  if (first && (change === 'edited' || change === 'erased')) return 'overtaken';
  if (change === 'edited' && (await lostMessage(context))) return 'stale';
  if (change === 'erased' || change === 'urgent' || (change !== 'none' && !owesAnswer(reply) && !visible))
    return 'stale';
  return first && !visible && context.waitForBursts ? holdMs : 0;
}

/** Like `look`, with the pause between speakers. It is spent looking, so a reply that goes stale holds up no other. */
async function lookAgain({ context, reply, moment, text: visible }: Stream, text: string): Promise<Stop | number> {
  const verdict = await look(context, reply, text, visible !== '');
  const pause = timeLeft(moment, context.core.clock.now(), LONGEST_PAUSE);
  return typeof verdict === 'string' || visible ? verdict : Math.max(verdict, pause);
}

/** What is left to say, given the turn's earlier replies: no repeat, and no second question to end on. */
function leftToSay({ context: { posted }, reply, text: visible }: Stream, text: string, whole: boolean): string {
  if (!visible && posted.some((other) => repeats(text, other.text))) return '';
  if (reply.speaker.part === 'debate' || !posted.some((other) => asksQuestion(other.text))) return text;
  return withoutClosingQuestions(text) || (whole && (visible || owesAnswer(reply)) ? text : '');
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

function sendingOf({ context, reply }: Stream, message: Message, fresh: boolean): Sending {
  const { pace } = context;
  const { persona } = reply;
  async function betweenParts(): Promise<boolean> {
    if (message.streaming) return true;
    pace.posted(persona.id);
    await pace.beforePost(persona.id);
    return (await changeSincePlan(context, message.text, true)).change !== 'erased';
  }
  return { reply: message, persona, onScreen: [], fresh, betweenParts };
}

/** Takes what was shown of a reply out of the channel and the store. */
async function withdraw(stream: Stream): Promise<void> {
  const { core, channel, lease } = stream.context;
  if (!stream.sending) return;
  lease.assertHeld();
  await unpost(core, channel.place, stream.sending.reply.postIds);
  await core.store.messages.delete({ id: stream.reply.id });
  await core.store.database.scrub();
  Object.assign(stream, { sending: undefined, text: '' });
}

/** Sends the reply as it is saved. If it has been erased or deleted meanwhile, it is not written again for its own sake. */
async function sendSaved(stream: Stream, sending: Sending): Promise<Stop | undefined> {
  const { context, reply } = stream;
  stream.sending = sending;
  try {
    if (!(await send(context, sending))) return stopOf(await look(context, reply, sending.reply.text, true)) ?? 'stale';
    Object.assign(stream, { text: sending.reply.text, changedAt: context.core.clock.now() });
  } catch (error) {
    if (!(isRefusal(error) && sending.reply.streaming)) throw error;
    await withdraw(stream);
    stream.refused = true;
  }
  return undefined;
}

/** Saves the reply's text, and then has the channel show it. */
async function publish(
  stream: Stream,
  draft: Pick<Draft, 'text' | 'prepared'>,
  whole: boolean,
): Promise<Stop | undefined> {
  const { context, reply, sending } = stream;
  if (sending) {
    const { text, prepared } = draft;
    if (await saveChanges(context, sending, { text, prepared, streaming: whole ? 'written' : 'writing' }))
      return sendSaved(stream, sending);
    return stopOf(await look(context, reply, text, true)) ?? 'stale';
  }
  const message: Message = { ...replyMessage(context, reply, draft), streaming: whole ? null : 'writing' };
  if (!(await context.core.store.messages.insert(message)))
    throw new UnavailableError('Another worker has saved this reply.');
  return sendSaved(stream, sendingOf(stream, message, true));
}

function stopOf(verdict: Stop | number): Stop | undefined {
  return typeof verdict === 'string' ? verdict : undefined;
}

function isRefusal(error: unknown): error is PlatformError {
  return error instanceof PlatformError && error.outcome === 'refused';
}

/** The sentences that have been finished, if there are new ones and it is time to show them. */
function growth(stream: Stream): string | undefined {
  const { core, channel } = stream.context;
  const { edits, showDraft } = core.platform(channel.platform);
  const { firstTokenAt, read } = stream.reply.progress;
  const now = core.clock.now();
  if (firstTokenAt === undefined || stream.refused || !(edits || showDraft)) return undefined;
  if (edits && (stream.sending ? now - stream.changedAt < EDIT_EVERY : now - firstTokenAt < STREAM_AFTER))
    return undefined;
  const text = leftToSay(stream, read(), false);
  // After a crash or a tool call the model begins again, and what is there stays until it has caught up.
  return text.length > stream.text.length && (!stream.sending || edits?.reserve()) ? text : undefined;
}

/** Follows the model until it has finished, showing what can be shown, and stops it if the reply is no longer wanted. */
async function follow(stream: Stream, writing: Promise<Draft>): Promise<Draft | Stop> {
  const { context, reply } = stream;
  const { core, channel, pace } = context;
  const { showDraft } = core.platform(channel.platform);
  let lookAt = 0;
  let held = false;
  for (;;) {
    const draft = await ifWithin(TICK_MS, writing);
    if (draft) return draft;
    const due = performance.now() >= lookAt;
    const text = held && !due ? undefined : growth(stream);
    if (text === undefined && !due) continue;
    lookAt = performance.now() + LOOK_EVERY_MS;
    const verdict = await lookAgain(stream, text ?? stream.text);
    if (typeof verdict === 'string') return verdict;
    held = verdict > 0;
    if (held) continue;

    if (text === undefined) {
      if (reply.index === 0 && owesAnswer(reply) && !context.resumed && !reply.progress.firstTokenAt)
        await pace.fillWait(reply.persona);
    } else if (showDraft) {
      showDraft(channel.place, reply.persona, text);
      stream.text = text;
    } else {
      const stop = await publish(stream, { text, prepared: false }, false);
      if (stop) return stop;
    }
  }
}

/** Posts or completes the reply, once the person has stopped typing. If the model broke off, what is on screen stays. */
async function finish(stream: Stream, draft: Draft): Promise<Stop | 'failed' | 'repeated' | undefined> {
  const { context } = stream;
  context.drafts.push(draft);
  context.shown.push(...draft.shown);
  // Half a reply does not replace a whole one.
  const begun = context.burst[0].retried ? '' : stream.text;
  const text = draft.failure ? begun : leftToSay(stream, draft.text, true);
  if (!text) return draft.failure ? 'failed' : 'repeated';
  if (draft.failure) context.brokeOff = true;
  for (;;) {
    const verdict = await lookAgain(stream, text);
    if (typeof verdict === 'string') return verdict;
    if (verdict === 0) break;
    await context.core.clock.sleep(Math.min(verdict, LOOK_EVERY_MS), context.lease.signal);
  }
  const stop = await publish(stream, { ...draft, text }, true);
  // A refused edit has taken the reply down, and it is tried once more as a plain post.
  return stop ?? (stream.sending ? undefined : publish(stream, { ...draft, text }, true));
}

async function run(stream: Stream, write: () => Promise<Draft>): Promise<Stop | 'failed' | 'repeated' | undefined> {
  const { saved } = stream.reply;
  if (saved) {
    // Even half a reply is sent as it was saved, since that is what may already be in the channel.
    const stop = await sendSaved(stream, sendingOf(stream, saved, false));
    if (stop || (stream.sending && saved.streaming !== 'writing')) return stop;
  }
  const draft = await follow(stream, write());
  return typeof draft === 'string' ? draft : finish(stream, draft);
}

/** Takes one reply into the channel as `write` produces it. One that an earlier attempt saved whole is not written again. */
export async function postReply(
  context: Delivering,
  reply: Reply,
  write: () => Promise<Draft>,
): Promise<Outcome['result'] | Overtaken> {
  const { core, turn, burst, pace, posted } = context;
  const stream: Stream = { context, reply, moment: pace.momentOf(reply.speaker), text: '', changedAt: 0 };
  try {
    let stop = await run(stream, write);
    // A post can wait seconds for the platform, and the message be deleted meanwhile.
    if (!stop && (await lostMessage(context))) stop = posted.length === 0 ? 'overtaken' : 'stale';
    if (stop || !stream.sending) {
      await withdraw(stream);
      return stop ?? 'failed';
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    core.monitor.alert(`refused/${turn.channel}`, `A reply could not be posted in ${turn.channel}. ${error.message}`);
    context.refusal = error.message;
    return 'refused';
  }
  pace.posted(reply.persona.id);
  posted.push(stream.sending.reply);
  const ms = core.clock.now() - lastOf(burst).storedAt;
  core.monitor.event('replyPosted', {
    turn: turn.id,
    platform: context.channel.platform,
    persona: reply.persona.id,
    ms,
  });
  return 'posted';
}
