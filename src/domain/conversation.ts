import { z } from 'zod';
import type { Cast } from './cast.js';
import { STYLES } from './cast.js';
import { Move } from './decision.js';
import { MINUTE } from './time.js';

export const IDLE_LIMIT = 30 * MINUTE;

/** What learning makes of one person so far in a conversation. It holds none of their words. */
export const WritingProfile = z.object({
  /** Hashes of their words and habits, and how many of each starter archetype's cues they have used. */
  writing: z.string(),
  cues: z.record(z.string(), z.number()),
  messages: z.number(),
  turns: z.number(),
  /** The keys of the archetype that they are matched to now, and of the one that they were in earlier conversations. */
  matched: z.string().nullable(),
  remembered: z.string().nullable(),
  /** From 0 up to 1. It settles whether they are in the control, a trial or a canary. */
  lot: z.number(),
  /** The key of the playbook that they last had, and its step then. */
  playbook: z.string().nullable(),
  step: z.number(),
});
export type WritingProfile = z.infer<typeof WritingProfile>;

/** Where a conversation has got to. Rows and the turn's context hold it as `course`. */
export const ConversationState = z.object({
  stage: z.string(),
  /** Answered turns in this stage. */
  stageTurns: z.number().default(0),
  /** What the next speaker is told about a change of stage: the stage's line, and any context carried over. */
  arrival: z.object({ line: z.string(), carried: z.string().nullable() }).nullable().default(null),
  /** Someone has brought something to work through. Until then the stages wait. */
  hasMatter: z.boolean().default(false),
  style: z.enum(STYLES).nullable().default(null),
  category: z.string().nullable().default(null),
  /** Each person's latest moves and message lengths, latest last, and what they were expected to do next. */
  trails: z
    .array(
      z.object({
        person: z.string(),
        moves: z.array(Move),
        lengths: z.array(z.number()),
        expected: Move.nullable(),
        /** Answered turns for which they are still treated gently after showing distress. */
        tender: z.number(),
        /** They have had the line of help in this conversation. */
        hadQuietLine: z.boolean().optional(),
        portrait: WritingProfile.optional(),
      }),
    )
    .default([]),
});
export type ConversationState = z.infer<typeof ConversationState>;

export const Conversation = z.object({
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  /** Counts up within the channel; the highest is the current one. */
  number: z.number(),
  state: z.enum(['open', 'ended', 'reset']),
  startedAt: z.number(),
  lastAt: z.number(),
  /** When it was last spoken in, by this machine's clock. Retention counts from here. */
  storedAt: z.number(),
  course: ConversationState,
  /** When a command last set the state. A turn that finds this changed leaves the state as it is. */
  steeredAt: z.number().default(0),
  /** Stands in for the turns up to `summaryTurn`. */
  summary: z.string().default(''),
  summaryTurn: z.number().default(0),
  /** Replaced whenever text is edited or erased, so that a summary begun before then is not written back. */
  revision: z.string().default(''),
  /** It has outgrown the prompt since the summary was written. */
  summaryDue: z.boolean().default(false),
  /** Enough has been said since a model last read it for notes. */
  notesDue: z.boolean().default(false),
  /** Someone took a copy, which is a sign that it was of use. */
  exported: z.boolean().default(false),
  /** Set when it ends and when feedback follows, each time to a new value. Null once learning has seen that value. */
  learningDue: z.string().nullable().default(null),
  /** Null until it has been analysed. */
  insights: z.enum(['due', 'drawn']).nullable().default(null),
});
export type Conversation = z.infer<typeof Conversation>;

export function initialState(cast: Cast): ConversationState {
  return ConversationState.parse({ stage: cast.stages[0].id });
}

/** Context carried into a stage may quote anyone, so it goes too. */
export function stateWithout(course: ConversationState, people: readonly string[]): ConversationState {
  return { ...course, arrival: null, trails: course.trails.filter(({ person }) => !people.includes(person)) };
}

/** A conversation's id is its channel's key, `@`, and its number. */
export function channelOf(conversation: string): string {
  return conversation.slice(0, conversation.lastIndexOf('@'));
}
