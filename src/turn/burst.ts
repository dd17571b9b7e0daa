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
import type { RoutingInput } from '../routing/input.js';

const WINDOW = { usual: 2.5 * SECOND, shortest: 1.2 * SECOND, longest: 7 * SECOND, perGap: 1.5 };
/** How far one thought moves a person's usual gap. */
const LEARNING_RATE = 0.35;
const LONGEST_BURST = 12;
const ENDS_IN_A_QUESTION = /[?？؟]\s*$/;

/** How long after a person's message their next one still belongs to it. */
function burstWindow({ pacing, flags }: ChannelSettings, { burstGapMs }: Relationship): number {
  if (pacing === 'instant') return 0;
  if (!flags.bursts || burstGapMs === null) return WINDOW.usual;
  return Math.min(WINDOW.longest, Math.max(WINDOW.shortest, burstGapMs * WINDOW.perGap));
}

export function lastOf(burst: Burst): Message {
  return burst.at(-1) ?? burst[0];
}

function endsInQuestion(text: string): boolean {
  return ENDS_IN_A_QUESTION.test(text.slice(-16));
}

export function textOf(burst: readonly Message[]): string {
  return burst.map(({ text }) => text).join('\n');
}

/** The oldest pending message, with what the same person added to it. Others' messages in between wait their turn. */
export function gatherBurst(
  first: Message,
  pending: readonly Message[],
  settings: ChannelSettings,
  bond: Relationship,
): Burst {
  const window = burstWindow(settings, bond);
  const burst: Burst = [first];
  let length = first.text.length;
  for (const next of pending.filter(({ id, person }) => id !== first.id && person === first.person)) {
    const quick = window > 0 && next.at - lastOf(burst).at <= window;
    const continues = quick || (settings.flags.freshness && revises(next.text));
    length += next.text.length;
    const full = burst.length >= LONGEST_BURST || length > LIMITS.messageCharacters;
    if (!continues || full || first.request || next.request || next.reposts) break;
    burst.push(next);
  }
  return burst;
}

/** Someone who types in fragments earns a longer window, and someone who sends whole thoughts a shorter one. */
export function learnRhythm(bond: Relationship, burst: Burst): Relationship {
  const times = [bond.lastMessageAt, ...burst.map(({ at }) => at)];
  const gaps = burst.map(({ at }, index) => at - (times[index] ?? at)).filter((gap) => gap <= WINDOW.longest);
  const usual = bond.burstGapMs ?? WINDOW.usual / WINDOW.perGap;
  const burstGapMs = Math.round(usual + LEARNING_RATE * (Math.max(0, ...gaps) - usual));
  // What comes after a question is a new thought, however soon it comes.
  const { text, at } = lastOf(burst);
  return { ...bond, burstGapMs, lastMessageAt: endsInQuestion(text) ? 0 : at };
}

/** "Kofi?" calls him; the question is still to come. */
const SHORTEST_QUESTION = 12;
const PEOPLES_OWN_TALK: Addressee['kind'][] = ['nobody', 'person', 'overheard'];

/** A complete question to a persona, a command or a crisis. */
function cannotWait({ said, cast }: RoutingInput, addressee: Addressee): boolean {
  const called = addressee.kind === 'personas' || said.mentionsBot;
  const complete = called && said.text.length >= SHORTEST_QUESTION && endsInQuestion(said.text);
  return complete || said.request !== null || signalsByWords(said.text, cast).crisis;
}

/** Turns are taken in order, so waiting for more of people's own talk would delay whoever has since asked the cast. */
function holdsUpOthers(context: TurnContext): boolean {
  const isPressing = ({ person, authorName, text, at, mentionsBot, mentionsPeople, request }: Message): boolean => {
    const author = { id: person, name: authorName };
    const theirs = { ...context, said: { author, text, at, mentionsBot, mentionsPeople, request, repliesTo: null } };
    return cannotWait(theirs, findAddressee(theirs));
  };
  return PEOPLES_OWN_TALK.includes(context.addressee.kind) && context.queued.some(isPressing);
}

/** How much longer to wait for the rest of a burst. */
export function timeToWait(context: TurnContext): number {
  const { core, burst, settings, bond, addressee } = context;
  const window = burstWindow(settings, bond);
  const left = timeLeft(lastOf(burst).storedAt + window, core.clock.now(), 2 * window);
  return left === 0 || cannotWait(context, addressee) || holdsUpOthers(context) ? 0 : left;
}
