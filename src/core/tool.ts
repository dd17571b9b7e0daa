import type { z } from 'zod';
import type { ConversationState } from '../domain/conversation.js';
import type { MessageKey } from '../text/messages.js';
import type { Shown } from './feature.js';
import type { ReplyContext } from './turn.js';

/** A change that a tool asks for. The turn applies `state`, and each feature picks its own out in `afterTurn`. */
export type Effect =
  | { type: 'state'; state: ConversationState }
  | { type: 'speech' }
  | { type: 'note'; kind: 'focus' | 'question' | 'accomplishment'; text: string };

export interface ToolOutput {
  /** The model reads it, as a quotation, before it writes its reply. Without one, what it wrote with the call stands. */
  result?: string;
  effects?: Effect[];
  /** What `result` quotes from the store. */
  shown?: Shown[];
  /** Markdown that Coterie itself posts in the channel, where the model's word for it would not do. */
  announcement?: string;
}

export interface ToolContext extends ReplyContext {
  /** Aborts when the call has taken too long, or is no longer needed. */
  signal: AbortSignal;
}

export interface Tool<Input = unknown> {
  name: string;
  /** For the model. */
  description: string;
  input: z.ZodType<Input> | ((context: ReplyContext) => z.ZodType<Input>);
  /** The JSON Schema that the model sees, where that is not `input`'s. */
  parameters?: Record<string, unknown>;
  /**
   * It changes something outside Coterie, so it runs only after the person has said yes, and then at most once.
   * Any other tool must be safe to run for a turn that is later dropped, or taken again.
   */
  needsConfirmation?: boolean;
  /** Only a turn's first speaker has it, so that two cannot change the same thing. */
  firstSpeakerOnly?: boolean;
  /** False where it would have nothing to do, and so is not offered. */
  applies?(context: ReplyContext): boolean;
  /** Shown after the persona's name while it runs: "is reading example.com". */
  activity?(input: Input, context: ReplyContext): string;
  /** For the built-in model, which has no tools: a message that plainly asks for this one, and what its author is told. */
  wanted?: { by: RegExp; notice: MessageKey };
  /** The message of a `CoterieError` is told to the model. Of any other error, it learns only that the call failed. */
  execute(input: Input, context: ToolContext): ToolOutput | Promise<ToolOutput>;
}

/** Every tool that this process has: Coterie's, an embedding program's, and those of MCP servers. */
export interface Toolbox {
  /** Of the tools and the servers, as they are granted. */
  names: string[];
  /** Those that an admin of that space may grant. */
  namesIn(space: string): string[];
  /** The tools behind those names, and the names of the servers among them that cannot be reached. */
  find(names: readonly string[], context: ReplyContext): Promise<{ tools: Tool[]; unreachable: string[] }>;
}

/** Gives `execute` the type of its input. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool as Tool;
}

/** The conversation's state, if a tool has changed it. */
export function stateSetBy(effects: readonly Effect[]): ConversationState | undefined {
  return effects.findLast((effect) => effect.type === 'state')?.state;
}

/** The model's own words in an effect, which may repeat what it was shown. */
export function textOfEffect(effect: Effect): string {
  if (effect.type === 'speech') return '';
  return effect.type === 'state' ? (effect.state.arrival?.carried ?? '') : effect.text;
}
