import { z } from 'zod';
import { ChannelState } from './channel.js';
import { ConversationState } from './conversation.js';
import { Decision } from './decision.js';
import { MODEL_FAULTS } from './errors.js';
import { Relationship } from './space.js';
import { ToolCallRecord } from './tools.js';

/** What was in a persona's prompt, by count. The text is not kept, so there is no second copy to erase. */
const PromptSummary = z.object({
  tokens: z.number(),
  /** Earlier messages, and how many more did not fit. */
  messages: z.number(),
  leftOut: z.number(),
  summary: z.boolean(),
  repliedTo: z.boolean(),
  files: z.number(),
  images: z.number(),
  lore: z.boolean(),
  /** Quotations from features, such as memory's. */
  recalled: z.boolean(),
  tools: z.array(z.string()),
});
export type PromptSummary = z.infer<typeof PromptSummary>;

/** What became of one speaker's reply. */
const Outcome = z.object({
  persona: z.string(),
  /** As it was then. */
  name: z.string().optional(),
  result: z.enum(['posted', 'repeated', 'stale', 'failed', 'refused']),
  /** How the model failed. A reply that was posted all the same broke off. */
  fault: z.enum(MODEL_FAULTS).optional(),
  /** Why the platform would not take it. */
  refusal: z.string().optional(),
  prompt: PromptSummary.optional(),
  tools: z.array(ToolCallRecord).optional(),
});
export type Outcome = z.infer<typeof Outcome>;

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
  /** It spoke to or of the cast, so an admin may come looking for it. */
  aboutCast: z.boolean().default(false),
  /** Null in turns of release 0.1. */
  cast: z.string().nullable().default(null),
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
  /** Empty until the turn is finished. */
  outcomes: z.array(Outcome).default([]),
});
export type Turn = z.infer<typeof Turn>;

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
