import type { Cast } from '../domain/cast.js';
import type { Message, PostLink } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import type { Member, Space } from '../domain/space.js';
import type { Turn } from '../domain/turn.js';
import type { Keyed, Where } from '../ports/database.js';
import type { Reaction } from '../ports/inbox.js';
import type { RankedInput } from '../routing/input.js';
import type { Schemas, Store } from '../store/store.js';
import type { Core } from './core.js';
import type { Effect } from './tool.js';
import type { History, ReplyContext, TurnContext } from './turn.js';

/** One kind of queued work. The store says what is due, so the queue may lose any job. */
export interface JobKind {
  queue: string;
  /** How many run at once in one process. */
  concurrency: number;
  /** Safe to run again, and to run when there is nothing to do. */
  run(key: string): Promise<void>;
  /** The keys that have work waiting. */
  due(): Promise<string[]>;
  /** Takes work that keeps failing out of `due`, without losing it. */
  setAside(key: string): Promise<void>;
  restore(key: string): Promise<void>;
}

/** Something that a persona was shown. If it is erased later, so are the replies that repeat it. */
export interface Shown extends Pick<Message, 'id' | 'channel' | 'conversation' | 'person' | 'text'> {
  /** Where its row is. */
  table: { find(where: Where<Keyed>): Promise<Pick<Message, 'id' | 'text'>[]> };
  /** The id of the message or conversation that it is erased with. */
  source: string;
}

/** What a feature adds to the prompts of one turn. */
export interface PromptParts {
  /** Quoted material that goes before the person's message, in at most that many tokens. Not used in a crisis. */
  background?(context: ReplyContext, maxTokens: number): string[];
  /** Sentences for the private note that ends the prompt. Not used for a crisis, a debate or a mere greeting. */
  directions?(context: ReplyContext): string[];
  /** Tools that it grants, by name, beside the persona's own. */
  tools?(context: ReplyContext): readonly string[];
  /** A line of Markdown to post under a finished reply. Empty for none. */
  footnote?(context: ReplyContext, reply: string): string;
  shown?: Shown[];
}

/** Changes what routing decides on: the bids, the conversation's state, or the guidance. */
export type Adjustment = (input: RankedInput) => RankedInput | Promise<RankedInput>;

/** A turn whose replies have been posted. */
export interface FinishedTurn {
  turn: Turn;
  place: Place;
  /** Undefined if the turn was cut off, and is being finished without its context. */
  cast: Cast | undefined;
  effects: Effect[];
}

/** The persona's post that was reacted to. */
export interface ReactionTarget {
  link: PostLink;
  /** Undefined for a stage action, and for a reply that has been erased since. */
  reply: Message | undefined;
  place: Place;
  space: Space;
}

/** What is being erased. A table whose rows have these five fields can pass `where` to `delete`. */
export interface Erasure {
  /** A `deletion` is of a channel. An `opt-out` with no conversation leaves the person's transcripts. */
  cause: 'forget' | 'opt-out' | 'reset' | 'deletion' | 'space' | 'retention';
  space: string;
  where: { space?: string; channel?: string; conversation?: string | null; person?: string; storedAt?: { lt: number } };
}

/** All that erasing needs, so that the command line can erase with no model or platform. */
export type Eraser = Pick<Core, 'store' | 'clock' | 'features'>;

/** The ways that a feature plugs in. All are optional, and they run in the order of `src/features/list.ts`. */
export interface Feature {
  /** The schemas of its tables. */
  tables?: Partial<Schemas>;
  /** Loads what it needs while the message is being read. There is no `context` in a dry run, as by `coterie route`. */
  beforeDecision?(context: TurnContext | undefined): Adjustment | Promise<Adjustment>;
  /** Text for the router model's prompt. */
  routerPrompt?(context: TurnContext, input: RankedInput): Promise<string>;
  /** Called once for all speakers, and often before they are chosen. */
  prompt?(context: TurnContext, history: Promise<History>): PromptParts | Promise<PromptParts>;
  /** Called for every turn, answered or not. After a crash it may be called twice for one turn. */
  afterTurn?(core: Core, finished: FinishedTurn): Promise<void>;

  /** Someone has added a reaction to a persona's post, or taken one back. */
  onReaction?(core: Core, reaction: Reaction, target: ReactionTarget): Promise<void>;

  /** Erases what it keeps of that. Returning a count above 0 has retention scrub the files. */
  erase?(eraser: Eraser, erasure: Erasure): Promise<number>;
  /** A space has deleted a cast of its own. */
  eraseCast?(eraser: Eraser, which: { space: string; cast: string }): Promise<void>;
  /** Erases what it drew from one message. */
  eraseMessage?(eraser: Eraser, message: Message): Promise<void>;
  /** The message has its new text. */
  messageEdited?(core: Core, message: Message): Promise<void>;
  /** Its records for `/privacy download`. */
  personalData?(store: Store, whose: Pick<Member, 'space' | 'person'>): AsyncIterable<object>;

  jobs?(core: Core): JobKind[];
  /** Runs in one worker, after retention. Returns how many rows with text in them it deleted. */
  hourly?(core: Core): Promise<number>;
  /** In a process that ran jobs. It has a few seconds. */
  beforeShutdown?(core: Core): Promise<void>;
}
