import type { ChatMessage, ModelRequest } from '../../ports/model.js';
import { estimateTokens, trimToTokens } from '../../text/tokens.js';

/** Hidden reasoning counts toward the output cap, so a model that reasons gets up to this much beside the answer. */
export const REASONING_TOKENS = 4096;
/** The part of a small window that the prompt leaves free for reasoning. */
const REASONING_SHARE = 1 / 3;
const TOKENS = { message: 6, image: 300 };

function costOf({ messages, tools }: ModelRequest): number {
  return messages.reduce(
    (sum, { content, images = [] }) => sum + estimateTokens(content) + TOKENS.message + TOKENS.image * images.length,
    tools ? estimateTokens(JSON.stringify(tools)) : 0,
  );
}

/** The oldest exchanges go first, then the middle of the last message, whose end holds the question. */
function shortened(request: ModelRequest, most: number): ModelRequest {
  const excess = costOf(request) - most;
  if (excess <= 0) return request;
  const { messages } = request;
  if (messages.length > 3) return shortened({ ...request, messages: messages.toSpliced(1, 2) }, most);
  const last = messages.at(-1) as ChatMessage;
  const size = estimateTokens(last.content);
  const content = trimToTokens(last.content, Math.max(size - excess, size / 2));
  return { ...request, messages: messages.with(-1, { ...last, content }) };
}

/** The request, with a cap that has room for reasoning and still fits in `window` together with the prompt. */
export function withRoomInside(window: number, request: ModelRequest): ModelRequest {
  const least = Math.min(REASONING_TOKENS, Math.floor(window * REASONING_SHARE));
  const fitted = shortened(request, window - request.maxTokens - least);
  const room = Math.min(REASONING_TOKENS, window - request.maxTokens - costOf(fitted));
  return { ...fitted, maxTokens: request.maxTokens + Math.max(0, room) };
}
