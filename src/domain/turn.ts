import { z } from 'zod';
import { ChannelState } from './channel.js';
import { ConversationState } from './conversation.js';
import { Decision } from './decision.js';
import { Relationship } from './space.js';

/** One burst of messages and the decision on it. It is saved before any reply is sent. */
export const Turn = z.object({
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  /** Its place in the channel. The turn after the channel's cursor is the one in progress. */
  number: z.number(),
  conversation: z.string().nullable(),
  person: z.string(),
  messages: z.array(z.string()),
  at: z.number(),
  storedAt: z.number(),
  /** The channel was open to all, or to some role, at the time. Only such turns can be on a shared dashboard. */
  public: z.boolean().default(false),
  readersVersion: z.number().default(0),
  /** Someone was chosen to speak. */
  answered: z.boolean(),
  decision: Decision,
  /** What the turn leaves behind, so that finishing it twice is the same as finishing it once. Null once finished. */
  after: z
    .object({
      room: ChannelState,
      course: ConversationState,
      bond: Relationship,
      roomRevision: z.number().default(0),
      steeredAt: z.number().default(0),
    })
    .nullable(),
  /** What became of each speaker's reply. Empty until the turn is finished. */
  outcomes: z
    .array(z.object({ persona: z.string(), result: z.enum(['posted', 'repeated', 'stale', 'failed', 'refused']) }))
    .default([]),
});
export type Turn = z.infer<typeof Turn>;
export type Outcome = Turn['outcomes'][number];

export function turnKey(channel: string, number: number): string {
  return `${channel}#${number}`;
}

export function replyKey(turn: Turn, speakerIndex: number): string {
  return `${turn.id}/${speakerIndex}`;
}

/** `now` on the clock of the turn's messages, which in a replay is not this machine's. */
export function timeInTurn(turn: Turn, now: number): number {
  return turn.at + Math.max(0, now - turn.storedAt);
}

export function replyKeys(turn: Turn): string[] {
  return turn.decision.speakers.map((_, index) => replyKey(turn, index));
}
