import type { Persona } from '../../domain/cast.js';
import type { Speaker } from '../../domain/decision.js';
import { Message } from '../../domain/message.js';
import { replyKey, timeInTurn } from '../../domain/turn.js';
import { asksQuestion, withoutQuestions } from '../../text/questions.js';
import { repeats } from '../../text/repeats.js';
import { lastOf } from '../planning/burst.js';
import type { Plan } from '../planning/plan.js';

/** One speaker's place in a turn. */
export interface Slot {
  /** The id of the reply. */
  id: string;
  index: number;
  speaker: Speaker;
  persona: Persona;
}

/** A persona that has left the cast since the plan was saved has no slot. */
export function slotsOf({ scene, turn }: Plan): Slot[] {
  return turn.decision.speakers.flatMap((speaker, index) => {
    const persona = scene.situation.cast.personas.find(({ id }) => id === speaker.persona);
    return persona ? [{ id: replyKey(turn, index), index, speaker, persona }] : [];
  });
}

export function readsFirst({ speaker }: Slot): boolean {
  return speaker.part === 'chime' || speaker.part === 'debate';
}

export function owesAnswer({ speaker }: Slot): boolean {
  return speaker.part === 'asked' || speaker.part === 'lead';
}

/** What is left to say, given the turn's earlier replies: no repeat, and no second question. */
export function leftToSay(slot: Slot, text: string, earlier: Message[]): string {
  if (earlier.some((reply) => repeats(text, reply.text))) return '';
  if (slot.speaker.part === 'debate' || !earlier.some((reply) => asksQuestion(reply.text))) return text;
  return withoutQuestions(text) || (owesAnswer(slot) ? text : '');
}

/** A reply as it is saved, just before its first part is sent. */
export function newReply(
  { scene, turn }: Plan,
  slot: Slot,
  words: Pick<Message, 'text' | 'prepared'>,
  now: number,
): Message {
  const last = lastOf(scene.burst);
  return Message.parse({
    ...words,
    id: slot.id,
    space: turn.space,
    channel: turn.channel,
    platform: last.platform,
    state: 'sending',
    partsTried: 1,
    person: turn.person,
    persona: slot.persona.id,
    authorName: slot.persona.name,
    at: timeInTurn(turn, now),
    storedAt: now,
    turn: turn.number,
    arrival: last.arrival + slot.index + 1,
    conversation: turn.conversation,
  });
}
