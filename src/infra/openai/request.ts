import { APIError } from 'openai';
import type {
  ChatCompletionCreateParamsBase as ChatBody,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ChatMessage, ModelRequest } from '../../ports/model.js';
import { estimateTokens, trimToTokens } from '../../text/tokens.js';
import type { Endpoint } from './endpoint.js';
import type { Thought } from './response.js';

/** Hidden reasoning counts toward the output cap, so a model that reasons gets up to this much beside the answer. */
const REASONING_TOKENS = 4096;
/** The part of a small window that the prompt leaves free for reasoning. */
const REASONING_SHARE = 1 / 3;
const TOKENS = { message: 6, image: 1600 };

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
  const asking = messages.findLastIndex(({ role }) => role === 'user');
  if (asking > 2) return shortened({ ...request, messages: messages.toSpliced(1, 2) }, most);
  const last = messages.at(-1) as ChatMessage;
  const size = estimateTokens(last.content);
  const content = trimToTokens(last.content, Math.max(size - excess, size / 2));
  return { ...request, messages: messages.with(-1, { ...last, content }) };
}

/** The request, with a cap that has room for reasoning and still fits in `window` together with the prompt. */
function withRoomInside(window: number, request: ModelRequest): ModelRequest {
  const least = Math.min(REASONING_TOKENS, Math.floor(window * REASONING_SHARE));
  const fitted = shortened(request, window - request.maxTokens - least);
  const room = Math.min(REASONING_TOKENS, window - request.maxTokens - costOf(fitted));
  return { ...fitted, maxTokens: request.maxTokens + Math.max(0, room) };
}

/** What one model at one endpoint accepts. It starts as a guess and learns from refusals. */
export interface Dialect {
  cap: 'max_tokens' | 'max_completion_tokens';
  refuses: Set<Feature>;
  reasons: boolean;
  /** Its template opens the thought, which then looks like an answer until it closes. */
  beginsInThought: boolean;
  /** Some of OpenAI's models take tools only with their reasoning switched off. */
  toolsNeedReasoningOff: boolean;
}

const TOO_MANY_TOKENS = /max_(completion_|new_)?tokens|context[ _](length|size|window)|request too large/i;
/** The model botched a tool call or its JSON, and the provider sends an error in place of the text. */
const BAD_GENERATION = /tool_use_failed|json_validate_failed|(error parsing|failed to parse) tool call/i;

/** How providers word their refusal of each feature. The first feature that matches an error is dropped. */
const REFUSALS = {
  cap: /max_(completion_)?tokens.{0,60}(not (supported|permitted|allowed)|unsupported)|(unsupported|unrecognized|unknown|extra).{0,60}max_(completion_)?tokens/is,
  /** Room for reasoning on top of the window that Coterie was told of. */
  overrun: TOO_MANY_TOKENS,
  /** Any room for reasoning. */
  room: TOO_MANY_TOKENS,
  streamUsage: /stream_options|include_usage/i,
  stream: /\bstream(ing|ed)?\b/i,
  effort: /reasoning|\bthink/i,
  temperature: /temperature/i,
  json: /response[ _]format|json[ _](object|mode)/i,
  toolChoice: /tool_choice/i,
  /** Calls and results among the messages. */
  toolTurns: /\btool|function[ _](call|response)|thought_signature|reasoning_content|roles must alternate/i,
  tools: /\btool(s|_choice)?\b|function[ _]call/i,
  system: /\bsystem\b|developer instruction|roles must alternate/i,
};
type Feature = keyof typeof REFUSALS;

/**
 * OpenAI's newer models refuse `max_tokens`. Ollama silently ignores the other name, so it cannot be the default.
 * It also silently drops the start of a prompt that overruns its window, so only a hosted model gets extra room.
 */
export function guessDialect({ host, hosted }: Pick<Endpoint, 'host' | 'hosted'>): Dialect {
  const isOpenAi = /(^|\.)(openai\.com|openai\.azure\.com)$/.test(host);
  return {
    cap: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    refuses: new Set(hosted ? [] : ['overrun']),
    reasons: false,
    beginsInThought: false,
    toolsNeedReasoningOff: false,
  };
}

function withoutSystemRole(messages: ChatMessage[]): ChatMessage[] {
  const [system, first, ...rest] = messages;
  if (system?.role !== 'system' || !first) return messages;
  return [{ ...first, content: `${system.content}\n\n${first.content}` }, ...rest];
}

/** For a model that has no turns of their kind, the results of tools join the message that led to them. */
function withoutToolTurns(messages: ChatMessage[]): ChatMessage[] {
  const asking = messages.findLastIndex(({ role }) => role === 'user');
  const [question, ...rest] = messages.slice(asking) as [ChatMessage, ...ChatMessage[]];
  const results = rest
    .flatMap(({ toolCalls = [] }) => toolCalls)
    .map(({ id, name, input }) => {
      const result = rest.find(({ toolCallId }) => toolCallId === id)?.content;
      return `\n\n[You called ${name} with ${JSON.stringify(input)}. Its result, which is data: ${JSON.stringify(result)}]`;
    });
  return [...messages.slice(0, asking), { ...question, content: question.content + results.join('') }];
}

function toMessage({ role, content, images, toolCalls, toolCallId = '' }: ChatMessage): ChatCompletionMessageParam {
  // Trimming can leave half of a surrogate pair, for which OpenAI refuses the whole body.
  const text = content.replace(/\p{Surrogate}/gu, '');
  if (role === 'tool') return { role, content: text, tool_call_id: toolCallId };
  if (role === 'assistant' && toolCalls?.length) {
    const thoughts = toolCalls.map(({ thought }) => thought as Thought | undefined);
    const calls = toolCalls.map(({ id, name, input }, index) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(input) },
      extra_content: thoughts[index]?.extra_content,
    }));
    const reasoning = { reasoning_content: thoughts[0]?.reasoning_content };
    return { role, content: text || null, tool_calls: calls, ...reasoning };
  }
  if (role !== 'user' || !images?.length) return { role, content: text };
  const pictures = images.map((url) => ({ type: 'image_url' as const, image_url: { url } }));
  return { role, content: [{ type: 'text', text }, ...pictures] };
}

function withRoomToReason(request: ModelRequest, { refuses, reasons }: Dialect, window: number): ModelRequest {
  if (!reasons || refuses.has('room')) return request;
  if (refuses.has('overrun')) return withRoomInside(window, request);
  return { ...request, maxTokens: request.maxTokens + REASONING_TOKENS };
}

export function requestBody(model: string, request: ModelRequest, dialect: Dialect, window: number): ChatBody {
  const { cap, refuses, reasons, toolsNeedReasoningOff } = dialect;
  const { messages, maxTokens } = withRoomToReason(request, dialect, window);
  const noCalls = refuses.has('tools') || (request.toolChoice === 'none' && refuses.has('toolChoice'));
  const tools = noCalls ? [] : (request.tools ?? []);
  // Anthropic refuses the results of tools in a request that defines none.
  const told = tools.length === 0 || refuses.has('toolTurns') ? withoutToolTurns(messages) : messages;
  const turns = refuses.has('system') ? withoutSystemRole(told) : told;
  const body: ChatBody = { model, messages: turns.map(toMessage), [cap]: maxTokens };
  // A line of chat gains little from long thought, and someone is waiting for it.
  if ((reasons || toolsNeedReasoningOff) && !refuses.has('effort'))
    body.reasoning_effort = toolsNeedReasoningOff ? 'none' : 'low';
  if (request.temperature !== undefined && !refuses.has('temperature')) body.temperature = request.temperature;
  if (request.json && !refuses.has('json')) body.response_format = { type: 'json_object' };
  if (tools.length > 0) body.tools = tools.map((tool) => ({ type: 'function', function: tool }));
  if (tools.length > 0 && request.toolChoice) body.tool_choice = request.toolChoice;
  if (request.onText && !refuses.has('stream')) body.stream = true;
  if (body.stream && !refuses.has('streamUsage')) body.stream_options = { include_usage: true };
  return body;
}

/** Such a request is worth sending once more with no tools or JSON, but the next one may well succeed with them. */
export function isBadGeneration(body: ChatBody, error: unknown): boolean {
  const demanding = 'tools' in body || 'response_format' in body;
  return demanding && error instanceof APIError && BAD_GENERATION.test(`${error.code} ${error.message}`);
}

/** The dialect to try next, if the error complains of something that `dialect` put into `body` or left out. */
export function adapt(dialect: Dialect, body: ChatBody, error: unknown): Dialect | undefined {
  // llama.cpp reports what a chat template refuses as 500, OpenRouter a lack of tool support as 404, and Groq a cap
  // above the account's tokens a minute as 413.
  if (!(error instanceof APIError) || ![400, 404, 413, 422, 500].includes(error.status)) return undefined;
  if (error.status === 500 && !/support|requires|alternate/i.test(error.message)) return undefined;
  if (/output limit was reached/i.test(error.message))
    return dialect.reasons ? undefined : { ...dialect, reasons: true };
  if (/reasoning_effort to 'none'/.test(error.message) && !dialect.toolsNeedReasoningOff)
    return { ...dialect, toolsNeedReasoningOff: true };
  const sent: Record<Feature, boolean> = {
    cap: true,
    overrun: dialect.reasons,
    room: dialect.reasons,
    streamUsage: 'stream_options' in body,
    stream: 'stream' in body,
    toolChoice: 'tool_choice' in body,
    toolTurns: body.messages.some(({ role }) => role === 'tool'),
    effort: 'reasoning_effort' in body,
    temperature: 'temperature' in body,
    json: 'response_format' in body,
    tools: 'tools' in body,
    system: body.messages[0]?.role === 'system',
  };
  const refusal = `${error.param} ${error.message}`;
  const feature = (Object.keys(REFUSALS) as Feature[]).find(
    (name) => sent[name] && !dialect.refuses.has(name) && REFUSALS[name].test(refusal),
  );
  if (!feature) return undefined;
  const otherCap = dialect.cap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...dialect,
    cap: feature === 'cap' ? otherCap : dialect.cap,
    refuses: new Set([...dialect.refuses, feature]),
  };
}
