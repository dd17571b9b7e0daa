import type { Conduct } from '../../domain/channel.js';
import { LIMITS } from '../../domain/limits.js';
import type { Message } from '../../domain/message.js';
import type { Bond } from '../../domain/space.js';
import { SECOND } from '../../domain/time.js';
import { revises } from '../../routing/cues.js';

const WINDOW = { usual: 2.5 * SECOND, shortest: 1.2 * SECOND, longest: 7 * SECOND, perGap: 1.5 };
/** How far one thought moves a person's usual gap. */
const LEARNING_RATE = 0.35;
const LONGEST_BURST = 12;
const ENDS_IN_A_QUESTION = /[?？؟]\s*$/;

/** Messages from one person that make one thought, oldest first. */
export type Burst = [Message, ...Message[]];

/** How long after a person's message their next one still belongs to it. */
export function burstWindow({ pacing, flags }: Conduct, { burstGapMs }: Bond): number {
  if (pacing === 'instant') return 0;
  if (!flags.bursts || burstGapMs === null) return WINDOW.usual;
  return Math.min(WINDOW.longest, Math.max(WINDOW.shortest, burstGapMs * WINDOW.perGap));
}

export function lastOf(burst: Burst): Message {
  return burst.at(-1) ?? burst[0];
}

export function endsInQuestion(text: string): boolean {
  return ENDS_IN_A_QUESTION.test(text.slice(-16));
}

export function textOf(burst: readonly Message[]): string {
  return burst.map(({ text }) => text).join('\n');
}

/** The oldest pending message, with what the same person added to it. Others' messages in between wait their turn. */
export function gatherBurst(first: Message, pending: readonly Message[], conduct: Conduct, bond: Bond): Burst {
  const window = burstWindow(conduct, bond);
  const burst: Burst = [first];
  let length = first.text.length;
  for (const next of pending.filter(({ id, person }) => id !== first.id && person === first.person)) {
    const quick = window > 0 && next.at - lastOf(burst).at <= window;
    const continues = quick || (conduct.flags.freshness && revises(next.text));
    length += next.text.length;
    const full = burst.length >= LONGEST_BURST || length > LIMITS.messageCharacters;
    if (!continues || full || first.request || next.request || next.reposts) break;
    burst.push(next);
  }
  return burst;
}

/** Someone who types in fragments earns a longer window, and someone who sends whole thoughts a shorter one. */
export function learnRhythm(bond: Bond, burst: Burst): Bond {
  const times = [bond.lastMessageAt, ...burst.map(({ at }) => at)];
  const gaps = burst.map(({ at }, index) => at - (times[index] ?? at)).filter((gap) => gap <= WINDOW.longest);
  const usual = bond.burstGapMs ?? WINDOW.usual / WINDOW.perGap;
  const burstGapMs = Math.round(usual + LEARNING_RATE * (Math.max(0, ...gaps) - usual));
  // What comes after a question is a new thought, however soon it comes.
  const { text, at } = lastOf(burst);
  return { ...bond, burstGapMs, lastMessageAt: endsInQuestion(text) ? 0 : at };
}
