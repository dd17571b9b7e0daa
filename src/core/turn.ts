// The one context of a turn. Each step adds to it, and hands it on.

import type { Persona } from '../domain/cast.js';
import type { Channel } from '../domain/channel.js';
import type { Conversation } from '../domain/conversation.js';
import type { Decision, Speaker } from '../domain/decision.js';
import type { Attachment, Message } from '../domain/message.js';
import type { Member, Space } from '../domain/space.js';
import type { Outcome, Turn } from '../domain/turn.js';
import type { Limit } from '../model/limits.js';
import type { Where } from '../ports/database.js';
import type { Heading } from '../ports/platform.js';
import type { Addressee } from '../routing/addressee.js';
import type { RoutingInput } from '../routing/input.js';
import type { Core } from './core.js';
import type { Shown } from './feature.js';
import type { Locale } from './locale.js';
import type { Effect } from './tool.js';

/** The sole right to take turns in a channel. */
export interface Lease {
  /** As it was when the lease was taken. */
  channel: Channel;
  /** Aborts when the lease is lost, or the work is interrupted. */
  signal: AbortSignal;
  /** Call before anything that cannot be undone. A paused process learns here that its time ran out. */
  assertHeld(): void;
  /** Changes the channel only if the lease is still ours. */
  commit(changes: Partial<Channel>): Promise<void>;
  /** Like `commit`, if the channel also matches `where`. False if it changed nothing. */
  commitIf(where: Where<Channel>, changes: Partial<Channel>): Promise<boolean>;
}

/** Messages from one person that make one thought, oldest first. A turn answers one burst. */
export type Burst = [Message, ...Message[]];

/** What is known before anything is decided. */
export interface TurnContext extends RoutingInput, Locale {
  core: Core;
  lease: Lease;
  startedAt: number;
  channel: Channel;
  space: Space;
  /** The person who is speaking. */
  member: Member;
  /** The channel's latest conversation, open or not. */
  lastConversation: Conversation | undefined;
  burst: Burst;
  /** The channel's other pending messages. */
  queued: Message[];
  addressee: Addressee;
  /** When Coterie last began to listen here. What was stored before then may have been deleted unseen. */
  gap: number;
}

/** After the decision. */
export interface PlannedTurn extends TurnContext {
  /** The row that is saved before anything is posted. It holds the decision. */
  turn: Turn;
  /** It was saved by an earlier attempt, which may have posted some of it. */
  resumed: boolean;
  /** What keeps the cast from giving an answer that it owes, or leaves a crisis with the prepared text. */
  limit?: Limit;
  /** While the decision is only a guess. It rejects if the router overturns it, and no tool may run before it resolves. */
  confirmed?: Promise<void>;
}

export interface History {
  heading: Heading;
  /** Of the open conversation, once that has outgrown a prompt. */
  summary: string;
  /** What a member would see by scrolling up, oldest first. Some are only on the platform, and not in the store. */
  messages: Message[];
  /** What the person is replying to. */
  quoted: Message | undefined;
  leftOut: Record<'older' | 'withheld' | 'unreadable', boolean>;
  /** Whether a message is part of the open conversation that the summary does not cover. */
  needsSummary(message: Message): boolean;
  /** Such messages have been left out. */
  outgrown: boolean;
  /** Those of the history or the burst, as what a reply may repeat. */
  asShown(messages: Message[]): Shown[];
}

/** An attachment, with its text or its picture if it could be read. */
export interface OpenedFile extends Pick<Attachment, 'name' | 'text' | 'wholeLength' | 'problem'> {
  message: Message;
  /** Its place among the message's attachments. */
  index: number;
  /** `handed`: it came with the question or just before, or the question names it or replies to it. */
  relevance: 'handed' | 'recent' | 'old';
  /** A `data:` URL. */
  image?: string;
}

/** While one persona's reply is being written. Its `course` includes this turn's changes. */
export interface ReplyContext extends PlannedTurn {
  decision: Decision;
  speaker: Speaker;
  persona: Persona;
  history: History;
  /** Of the burst and the history, the most wanted first. */
  files: OpenedFile[];
  /** Replies of this turn that the speaker has read. */
  earlier: Message[];
  /** Gets the model's answer so far. */
  onText?(textSoFar: string): void;
}

/** What a turn's replies came to. */
export interface Delivery {
  outcomes: Outcome[];
  /** Of the tools that were called. */
  effects: Effect[];
  /** The conversation has outgrown the prompt. */
  overflowed?: boolean;
  /** From the last message until the first reply was ready to post. */
  waitedMs?: number;
}
