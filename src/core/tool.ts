import type { z } from 'zod';
import type { ConversationState } from '../domain/conversation.js';
import type { ReplyContext } from './turn.js';

/** A change that a tool asks for. The turn applies `state`, and each feature picks its own out in `afterTurn`. */
export type Effect =
  | { type: 'state'; state: ConversationState }
  | { type: 'note'; kind: 'focus' | 'question' | 'accomplishment'; text: string };

interface ToolOutput {
  /** If there is one, the persona is shown it, and writes its reply again. */
  result?: string;
  effects?: Effect[];
}

export interface Tool<Input = unknown> {
  name: string;
  /** For the model. */
  description: string;
  /** A call whose arguments do not match is ignored. */
  input: z.ZodType<Input> | ((context: ReplyContext) => z.ZodType<Input>);
  /** It may read anything, and must change nothing: a turn can be dropped, or run twice. Changes go in `effects`. */
  execute(input: Input, context: ReplyContext): ToolOutput | Promise<ToolOutput>;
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
  return effect.type === 'state' ? (effect.state.arrival?.carried ?? '') : effect.text;
}
