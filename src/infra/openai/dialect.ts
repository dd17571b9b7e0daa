import { APIError } from 'openai';
import type {
  ChatCompletionCreateParamsNonStreaming as ChatBody,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ChatMessage, ModelRequest } from '../../ports/model.js';

/** Hidden reasoning counts toward the output cap, so a model that reasons gets this much on top of the answer. */
const REASONING_TOKENS = 4096;

/** What one model at one endpoint accepts. It starts as a guess and learns from refusals. */
export interface Dialect {
  cap: 'max_tokens' | 'max_completion_tokens';
  refuses: Set<Feature>;
  reasons: boolean;
}

const COMPLAINTS = {
  cap: /max_(completion_)?tokens.{0,60}(not (supported|permitted|allowed)|unsupported)|(unsupported|unrecognized|unknown|extra).{0,60}max_(completion_)?tokens/is,
  room: /max_(completion_|new_)?tokens|context[ _](length|size|window)/i,
  temperature: /temperature/i,
  json: /response[ _]format|json[ _](object|mode)/i,
  tools: /\btool(s|_choice)?\b|function[ _]call/i,
  system: /\bsystem\b|developer instruction|roles must alternate/i,
};
type Feature = keyof typeof COMPLAINTS;

/** OpenAI's newer models refuse `max_tokens`. Ollama ignores the other name without a word, so it cannot be the default. */
export function guessDialect(host: string): Dialect {
  const isOpenAi = /(^|\.)(openai\.com|openai\.azure\.com)$/.test(host);
  return { cap: isOpenAi ? 'max_completion_tokens' : 'max_tokens', refuses: new Set(), reasons: false };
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

export function writeBody(model: string, request: ModelRequest, { cap, refuses, reasons }: Dialect): ChatBody {
  const messages = refuses.has('system') ? withoutSystemRole(request.messages) : request.messages;
  const room = reasons && !refuses.has('room') ? REASONING_TOKENS : 0;
  const body: ChatBody = { model, messages: messages.map(toMessage), [cap]: request.maxTokens + room };
  if (request.temperature !== undefined && !refuses.has('temperature')) body.temperature = request.temperature;
  if (request.json && !refuses.has('json')) body.response_format = { type: 'json_object' };
  if (request.tools?.length && !refuses.has('tools')) {
    body.tools = request.tools.map((tool) => ({ type: 'function', function: tool }));
  }
  return body;
}

/** The dialect to try next, if the error complains of something that `dialect` put into `body` or left out. */
export function adapt(dialect: Dialect, body: ChatBody, error: unknown): Dialect | undefined {
  // llama.cpp reports what a chat template refuses as 500, and OpenRouter a lack of tool support as 404.
  if (!(error instanceof APIError) || ![400, 404, 422, 500].includes(error.status)) return undefined;
  if (error.status === 500 && !/support|requires|alternate/i.test(error.message)) return undefined;
  if (/output limit was reached/i.test(error.message))
    return dialect.reasons ? undefined : { ...dialect, reasons: true };
  const sent: Record<Feature, boolean> = {
    cap: true,
    room: dialect.reasons,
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
