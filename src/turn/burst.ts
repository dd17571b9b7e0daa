// People often send one thought as several messages. The model starts on the first, and starts again if another
// comes. Its reply is held back only on evidence that one will.

import { withoutNames } from '../cast/names.js';
import type { Burst, TurnContext } from '../core/turn.js';
import type { ChannelSettings } from '../domain/channel.js';
import { LIMITS } from '../domain/limits.js';
import type { Message } from '../domain/message.js';
import type { Relationship } from '../domain/space.js';
import { SECOND, timeLeft } from '../domain/time.js';
import type { Addressee } from '../routing/addressee.js';
import { findAddressee } from '../routing/addressee.js';
import { revises } from '../routing/english/phrases.js';
import { signalsByWords } from '../routing/english/signals.js';

const WINDOW = { usual: 2.5 * SECOND, shortest: 1.2 * SECOND, longest: 7 * SECOND, perGap: 1.5 };
/** Discord renews a typing event about every 8 s, and shows it for 10. */
const TYPING = { awaited: 8 * SECOND, lasts: 10 * SECOND, longest: 15 * SECOND };
/** How far one thought moves a person's habit. Two bursts in a row make one, and a single message breaks it. */
const HABIT = { rate: 0.35, from: 0.5 };
const LONGEST_BURST = 12;
/** From this many messages on, the model is not started again for each. */
const MANY = 3;
const ENDS_IN_A_QUESTION = /[?？؟]\s*$/;
const TRAILS_OFF = /[,，、،:：]\s*$/;
const UNASKED: Addressee['kind'][] = ['nobody', 'person', 'overheard'];

export function lastOf(burst: Burst): Message {
  return burst.at(-1) ?? burst[0];
}

function endsInQuestion({ text }: Message): boolean {
  return ENDS_IN_A_QUESTION.test(text.slice(-16));
}

export function textOf(burst: readonly Message[]): string {
  return burst.map(({ text }) => text).join('\n');
}

/** What comes soon after a question belongs to it. After anything else, so does what comes a little later. */
function continues(last: Message, next: Message, strictly: boolean): boolean {
  const gap = next.at - last.at;
  if (gap <= WINDOW.usual || strictly) return gap <= WINDOW.usual;
  return next.storedAt - last.typingAt <= TYPING.lasts || (gap <= WINDOW.longest && !endsInQuestion(last));
}

/**
 * The oldest pending message, with what the same person added to it. Others' messages in between wait their turn.
 * Once they can see a reply, only what was `strictly` part of the thought counts.
 */
export function gatherBurst(
  first: Message,
  pending: readonly Message[],
  { pacing, flags }: ChannelSettings,
  strictly = false,
): Burst {
  const burst: Burst = [first];
  let length = first.text.length;
  for (const next of pending.filter(({ id, person }) => id !== first.id && person === first.person)) {
    const quick = pacing === 'natural' && continues(lastOf(burst), next, strictly);
    length += next.text.length;
    const full = burst.length >= LONGEST_BURST || length > LIMITS.messageCharacters;
    if (!(quick || (flags.freshness && revises(next.text))) || full || first.request || next.request || next.reposts)
      break;
    burst.push(next);
  }
  return burst;
}

function longestGap(burst: Burst): number {
  return Math.max(...burst.map(({ at }, index) => at - (burst[index - 1]?.at ?? at)));
}

function windowFor(gapMs: number): number {
  return Math.min(WINDOW.longest, Math.max(WINDOW.shortest, gapMs * WINDOW.perGap));
}

/** Learns how often someone writes in bursts, and how far apart their messages then are. */
export function learnRhythm(bond: Relationship, burst: Burst): Relationship {
  const toward = (usual: number, seen: number): number => usual + HABIT.rate * (seen - usual);
  const burstShare = toward(bond.burstShare, burst.length > 1 ? 1 : 0);
  if (burst.length === 1) return { ...bond, burstShare };
  const gap = Math.min(WINDOW.longest, longestGap(burst));
  return { ...bond, burstShare, burstGapMs: Math.round(toward(bond.burstGapMs ?? gap, gap)) };
}

/** "Kofi?" calls him; the question is still to come. */
function isBareName({ cast }: TurnContext, burst: Burst): boolean {
  const text = textOf(burst);
  const rest = withoutNames(text, cast);
  const called = rest !== text || text.trim() === '';
  return called && /^[\p{P}\s]*$/u.test(rest) && burst.every(({ attachments }) => attachments.length === 0);
}

/** For how long after its last message the words and the rhythm of a burst promise another. */
function promisedFor(context: TurnContext, burst: Burst): number {
  const { bond, settings } = context;
  const last = lastOf(burst);
  const habit = settings.flags.bursts && bond.burstShare >= HABIT.from ? windowFor(bond.burstGapMs ?? 0) : 0;
  if (isBareName(context, burst) || TRAILS_OFF.test(last.text.slice(-16))) return Math.max(WINDOW.usual, habit);
  if (endsInQuestion(last)) return 0;
  return Math.max(habit, burst.length > 1 ? Math.min(WINDOW.usual, windowFor(longestGap(burst))) : 0);
}

/** Turns are taken in order, so any wait would delay whoever has since spoken to the cast. */
function holdsUpOthers(context: TurnContext, queued: Message[]): boolean {
  return queued.some(({ person, authorName, text, at, mentionsBot, mentionsPeople, request }) => {
    const author = { id: person, name: authorName };
    const said = { author, text, at, mentionsBot, mentionsPeople, request, repliesTo: null };
    return !UNASKED.includes(findAddressee({ ...context, said }).kind);
  });
}

function timeUntil(context: TurnContext, deadline: number, queued: Message[]): number {
  const { core, settings, said, cast } = context;
  const left = timeLeft(deadline, core.clock.now(), TYPING.longest);
  if (left === 0 || settings.pacing === 'instant' || said.request) return 0;
  return signalsByWords(said.text, cast).crisis || holdsUpOthers(context, queued) ? 0 : left;
}

/** How long to put off the turn. People's own talk may yet turn to the cast, and a long burst is likely to go on. */
export function timeToWait(context: TurnContext): number {
  const { burst, addressee, queued } = context;
  const ownTalk = UNASKED.includes(addressee.kind);
  const window = ownTalk ? WINDOW.usual : burst.length >= MANY ? promisedFor(context, burst) : 0;
  return window && timeUntil(context, lastOf(burst).storedAt + window, queued);
}

/** How much longer to hold back the first reply, given the burst and the other pending messages as they are now. */
export function timeToHold(context: TurnContext, burst: Burst, queued: Message[]): number {
  const { storedAt, typingAt } = lastOf(burst);
  const typing = Math.min(typingAt + TYPING.awaited, storedAt + TYPING.longest);
  return timeUntil(context, Math.max(typing, storedAt + promisedFor(context, burst)), queued);
}
