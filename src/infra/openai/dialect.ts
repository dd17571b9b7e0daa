import { APIError } from 'openai';
import type {
  ChatCompletionCreateParamsNonStreaming as ChatBody,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ChatMessage, ModelRequest } from '../../ports/model.js';
import type { Endpoint } from './endpoint.js';
import { REASONING_TOKENS, withRoomInside } from './window.js';

/** What one model at one endpoint accepts. It starts as a guess and learns from refusals. */
export interface Dialect {
  cap: 'max_tokens' | 'max_completion_tokens';
  refuses: Set<Feature>;
  reasons: boolean;
  /** Some of OpenAI's models take tools only with their reasoning switched off. */
  thoughtless: boolean;
}

const TOO_MANY_TOKENS = /max_(completion_|new_)?tokens|context[ _](length|size|window)|request too large/i;
/** The model botched a tool call or its JSON, and the provider sends an error in place of the text. */
const FUMBLE = /tool_use_failed|json_validate_failed|(error parsing|failed to parse) tool call/i;

/** The first that fits is given up. */
const COMPLAINTS = {
  cap: /max_(completion_)?tokens.{0,60}(not (supported|permitted|allowed)|unsupported)|(unsupported|unrecognized|unknown|extra).{0,60}max_(completion_)?tokens/is,
  /** Room for reasoning on top of the window that Coterie was told of. */
  overrun: TOO_MANY_TOKENS,
  /** Any room for reasoning. */
  room: TOO_MANY_TOKENS,
  effort: /reasoning|\bthink/i,
  temperature: /temperature/i,
  json: /response[ _]format|json[ _](object|mode)/i,
  tools: /\btool(s|_choice)?\b|function[ _]call/i,
  system: /\bsystem\b|developer instruction|roles must alternate/i,
};
type Feature = keyof typeof COMPLAINTS;

/**
 * OpenAI's newer models refuse `max_tokens`. Ollama ignores the other name without a word, so it cannot be the default.
 * Nor does it refuse to overrun its window, but drops the start of the prompt, so only a hosted model is asked to.
 */
export function guessDialect({ host, hosted }: Pick<Endpoint, 'host' | 'hosted'>): Dialect {
  const isOpenAi = /(^|\.)(openai\.com|openai\.azure\.com)$/.test(host);
  return {
    cap: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    refuses: new Set(hosted ? [] : ['overrun']),
    reasons: false,
    thoughtless: false,
  };
}

function withoutSystemRole(messages: ChatMessage[]): ChatMessage[] {
  const [system, first, ...rest] = messages;
  if (system?.role !== 'system' || !first) return messages;
  return [{ ...first, content: `${system.content}\n\n${first.content}` }, ...rest];
}

function toMessage({ role, content, images }: ChatMessage): ChatCompletionMessageParam {
  // Trimming can leave half of a surrogate pair, for which OpenAI refuses the whole body.
  const text = content.replace(/\p{Surrogate}/gu, '');
  if (role !== 'user' || !images?.length) return { role, content: text };
  const pictures = images.map((url) => ({ type: 'image_url' as const, image_url: { url } }));
  return { role, content: [{ type: 'text', text }, ...pictures] };
}

function withRoomToReason(request: ModelRequest, { refuses, reasons }: Dialect, window: number): ModelRequest {
  if (!reasons || refuses.has('room')) return request;
  if (refuses.has('overrun')) return withRoomInside(window, request);
  return { ...request, maxTokens: request.maxTokens + REASONING_TOKENS };
}

export function writeBody(model: string, request: ModelRequest, dialect: Dialect, window: number): ChatBody {
  const { cap, refuses, reasons, thoughtless } = dialect;
  const { messages, maxTokens } = withRoomToReason(request, dialect, window);
  const turns = refuses.has('system') ? withoutSystemRole(messages) : messages;
  const body: ChatBody = { model, messages: turns.map(toMessage), [cap]: maxTokens };
  // A line of chat gains little from long thought, and someone is waiting for it.
  if ((reasons || thoughtless) && !refuses.has('effort')) body.reasoning_effort = thoughtless ? 'none' : 'low';
  if (request.temperature !== undefined && !refuses.has('temperature')) body.temperature = request.temperature;
  if (request.json && !refuses.has('json')) body.response_format = { type: 'json_object' };
  if (request.tools?.length && !refuses.has('tools')) {
    body.tools = request.tools.map((tool) => ({ type: 'function', function: tool }));
  }
  return body;
}

/** Such a request is worth sending once more with no tools or JSON, but the next one may well succeed with them. */
export function isFumble(body: ChatBody, error: unknown): boolean {
  const demanding = 'tools' in body || 'response_format' in body;
  return demanding && error instanceof APIError && FUMBLE.test(`${error.code} ${error.message}`);
}

/** The dialect to try next, if the error complains of something that `dialect` put into `body` or left out. */
export function adapt(dialect: Dialect, body: ChatBody, error: unknown): Dialect | undefined {
  // llama.cpp reports what a chat template refuses as 500, OpenRouter a lack of tool support as 404, and Groq a cap
  // above the account's tokens a minute as 413.
  if (!(error instanceof APIError) || ![400, 404, 413, 422, 500].includes(error.status)) return undefined;
  if (error.status === 500 && !/support|requires|alternate/i.test(error.message)) return undefined;
  if (/output limit was reached/i.test(error.message))
    return dialect.reasons ? undefined : { ...dialect, reasons: true };
  if (/reasoning_effort to 'none'/.test(error.message) && !dialect.thoughtless)
    return { ...dialect, thoughtless: true };
  const sent: Record<Feature, boolean> = {
    cap: true,
    overrun: dialect.reasons,
    room: dialect.reasons,
    effort: 'reasoning_effort' in body,
    temperature: 'temperature' in body,
    json: 'response_format' in body,
    tools: 'tools' in body,
    system: body.messages[0]?.role === 'system',
  };
  const complaint = `${error.param} ${error.message}`;
  const feature = (Object.keys(COMPLAINTS) as Feature[]).find(
    (name) => sent[name] && !dialect.refuses.has(name) && COMPLAINTS[name].test(complaint),
  );
  if (!feature) return undefined;
  const otherCap = dialect.cap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...dialect,
    cap: feature === 'cap' ? otherCap : dialect.cap,
    refuses: new Set([...dialect.refuses, feature]),
  };
}
