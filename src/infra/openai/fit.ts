// Callers fit a prompt to the window. This is for when the window turns out smaller, or must hold reasoning too.

import type { ChatMessage, ModelRequest } from '../../ports/model.js';
import { estimateTokens, trimToTokens } from '../../text/tokens.js';

/** Hidden reasoning counts toward the output cap, so a model that reasons gets up to this much beside the answer. */
export const REASONING_TOKENS = 4096;
/** Of the window. Of what those two leave, one message keeps its share for as long as others can go. */
const SHARE = { answer: 0.3, reasoning: 1 / 3, oneMessage: 0.4 };
const TOKENS = { message: 6, image: 1600 };

function sizeOf({ content, images = [], toolCalls = [] }: ChatMessage): number {
  const calls = toolCalls.map(({ name, input }) => name + JSON.stringify(input)).join('');
  return estimateTokens(content + calls) + TOKENS.message + TOKENS.image * images.length;
}

export function promptSize({ messages, tools }: ModelRequest): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), tools ? estimateTokens(JSON.stringify(tools)) : 0);
}

/**
 * Very long messages lose their middles, then the oldest exchanges go, then all that is left is trimmed alike. The first
 * message stays, since it holds the files and the summary, and so does the end of the last, which holds the question.
 */
function shortened(request: ModelRequest, most: number): ModelRequest {
  const messages = [...request.messages];
  let excess = promptSize(request) - most;
  const trimAll = (keep: (size: number) => number, withSystem: boolean): void => {
    for (const [index, message] of messages.entries()) {
      if (excess <= 0 || (message.role === 'system' && !withSystem)) continue;
      const size = estimateTokens(message.content);
      const content = trimToTokens(message.content, Math.max(size - excess, keep(size))) || message.content;
      messages[index] = { ...message, content };
      excess -= size - estimateTokens(content);
    }
  };
  trimAll(() => most * SHARE.oneMessage, false);
  const first = messages.findIndex(({ role }) => role === 'user');
  while (excess > 0 && messages.findLastIndex(({ role }) => role === 'user') > first + 2) {
    for (const dropped of messages.splice(first + 1, 2)) excess -= sizeOf(dropped);
  }
  trimAll((size) => size / 2, false);
  const words = messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
  const kept = Math.max(0, 1 - excess / words);
  trimAll((size) => size * kept, true);
  return { ...request, messages };
}

/** The request, with a prompt and a cap that fit in `window` together. The cap has room for reasoning if it `reasons`. */
export function fitted(request: ModelRequest, window: number, reasons: boolean): ModelRequest {
  const answer = Math.min(request.maxTokens, Math.max(Math.floor(window * SHARE.answer), window - promptSize(request)));
  const least = reasons ? Math.min(REASONING_TOKENS, Math.floor(window * SHARE.reasoning)) : 0;
  const short = shortened(request, window - answer - least);
  const room = reasons ? Math.min(REASONING_TOKENS, window - answer - promptSize(short)) : 0;
  return { ...short, maxTokens: answer + Math.max(0, room) };
}
