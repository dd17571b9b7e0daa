import { APIError } from 'openai';
import type { ChatCompletionCreateParamsBase } from 'openai/resources/chat/completions';
import type { Facts } from './discovery.js';
import { type Endpoint, TOO_LONG } from './endpoint.js';

export type ChatBody = ChatCompletionCreateParamsBase & { chat_template_kwargs?: Record<string, boolean> };

/** What one model at one endpoint accepts. It starts as a guess and learns from refusals. */
export interface Dialect {
  cap: 'max_tokens' | 'max_completion_tokens';
  refuses: Set<Feature>;
  /** Set once a prompt was refused as too long. */
  window?: number;
  reasons: boolean;
  /** Its template opens the thought, which then looks like an answer until it closes. */
  beginsInThought: boolean;
  /** The ways in which it is told not to think: Ollama's, and that of llama.cpp and vLLM. */
  thinkingOff: Set<NonNullable<Facts['thinkingSwitch']>>;
  /** Some of OpenAI's models take tools only with their reasoning switched off. */
  toolsNeedReasoningOff: boolean;
}

const CAP_TOO_HIGH = /max_(completion_|new_)?tokens/i;
const SMALLEST_WINDOW = 512;
/** The model botched a tool call or its JSON, and the provider sends an error in place of the text. */
const BAD_GENERATION = /tool_use_failed|json_validate_failed|(error parsing|failed to parse) tool call/i;
const ABOUT_IMAGES = /\bimage|\bvision|multi-?modal|media[ _]type/i;
/** In the words of OpenAI, vLLM and OpenRouter; llama.cpp; Gemini; Groq; Anthropic and Mistral. */
const STATED_WINDOW =
  /(?:maximum context length is|limit of|context size \(|n_ctx\W+|tokens allowed \(?|\(TPM\): Limit) ?([\d,]+)|([\d,]+) maximum/i;

/** How providers word their refusal of each feature. The first feature that matches an error is dropped. */
const REFUSALS = {
  /** Any image, and not just the one that was sent. */
  images:
    /image(s|[ _](input|url)s?)\W.{0,20}(not|only) supported|(not|no endpoints.{0,20}) support (image input|images|vision)|not a multimodal|required for image input|unknown variant .image_url|content must be a string/i,
  cap: /max_(completion_)?tokens.{0,60}(not (supported|permitted|allowed)|unsupported)|(unsupported|unrecognized|unknown|extra).{0,60}max_(completion_)?tokens/is,
  /** Room for reasoning on top of the window. */
  overrun: new RegExp(`${CAP_TOO_HIGH.source}|${TOO_LONG.source}`, 'i'),
  /** Any room for reasoning. */
  room: CAP_TOO_HIGH,
  streamUsage: /stream_options|include_usage/i,
  stream: /\bstream(ing|ed)?\b/i,
  templateOptions: /chat_template_kwargs|enable_thinking/i,
  noEffort: /reasoning|\bthink/i,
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
    thinkingOff: new Set(),
    toolsNeedReasoningOff: false,
  };
}

/** A model that reasons gets room for that. On a server of one's own it is also told to stop, in every way. */
export function afterReasoning(dialect: Dialect, hosted: boolean): Dialect {
  if (hosted) return { ...dialect, reasons: true };
  // Where it thinks whatever it is told, as gpt-oss does, low effort is the next best.
  const refuses = new Set(dialect.refuses);
  if (dialect.thinkingOff.has('effort')) refuses.add('noEffort');
  return { ...dialect, refuses, thinkingOff: new Set(['effort', 'template']), reasons: true };
}

const hasImages = ({ messages }: ChatBody): boolean => messages.some(({ content }) => Array.isArray(content));

/**
 * The provider's words, if it refused the request as it stands. llama.cpp reports what a chat template refuses as 500,
 * OpenRouter a lack of support as 404, and Groq a request above the account's tokens a minute as 413.
 */
function refusalIn(error: unknown): string | undefined {
  if (!(error instanceof APIError) || ![400, 404, 413, 415, 422, 500].includes(error.status)) return undefined;
  const said = `${error.param} ${error.code} ${error.message}`;
  const explained = [/support|requires|alternate/i, TOO_LONG, ABOUT_IMAGES].some((words) => words.test(said));
  return error.status !== 500 || explained ? said : undefined;
}

/** Such a request is worth sending once more with no tools or JSON, but the next one may well succeed with them. */
export function isBadGeneration(body: ChatBody, error: unknown): boolean {
  const demanding = 'tools' in body || 'response_format' in body;
  return demanding && error instanceof APIError && BAD_GENERATION.test(`${error.code} ${error.message}`);
}

/** For an error that nothing else explains. A server's own failure is first given the chance to pass. */
export function mayBeTheImages(body: ChatBody, error: unknown, firstAttempt: boolean): boolean {
  if (!hasImages(body) || !(error instanceof APIError)) return false;
  return refusalIn(error) !== undefined || (error.status >= 500 && !firstAttempt);
}

/** The window that the provider names, unless the request seemed to fit in that. Failing that, a guess. */
function windowFrom(refusal: string, size: number): number {
  const match = STATED_WINDOW.exec(refusal);
  const stated = Number((match?.[1] ?? match?.[2])?.replaceAll(',', ''));
  return stated < size ? stated : Math.floor(size * (stated ? 0.75 : 0.5));
}

/**
 * The dialect to try next, if the error complains of something that `dialect` put into `body` or left out.
 * `size` is the estimate of the prompt and the answer together.
 */
export function adapt(dialect: Dialect, body: ChatBody, error: unknown, size: number): Dialect | undefined {
  const refusal = refusalIn(error);
  if (!refusal) return undefined;
  if (/output limit was reached/i.test(refusal))
    return dialect.reasons ? undefined : afterReasoning(dialect, !dialect.refuses.has('overrun'));
  if (/reasoning_effort to 'none'/.test(refusal) && !dialect.toolsNeedReasoningOff)
    return { ...dialect, toolsNeedReasoningOff: true };
  if (TOO_LONG.test(refusal) && (!dialect.reasons || dialect.refuses.has('overrun'))) {
    const window = windowFrom(refusal, Math.min(size, dialect.window ?? size));
    return window < SMALLEST_WINDOW ? undefined : { ...dialect, window };
  }
  const sent: Record<Feature, boolean> = {
    images: hasImages(body),
    cap: true,
    overrun: dialect.reasons,
    room: dialect.reasons,
    streamUsage: 'stream_options' in body,
    stream: 'stream' in body,
    templateOptions: 'chat_template_kwargs' in body,
    noEffort: body.reasoning_effort === 'none' && dialect.thinkingOff.has('effort'),
    effort: 'reasoning_effort' in body,
    temperature: 'temperature' in body,
    json: 'response_format' in body,
    toolChoice: 'tool_choice' in body,
    toolTurns: body.messages.some(({ role }) => role === 'tool'),
    tools: 'tools' in body,
    system: body.messages[0]?.role === 'system',
  };
  const feature = (Object.keys(REFUSALS) as Feature[]).find(
    (name) => sent[name] && !dialect.refuses.has(name) && REFUSALS[name].test(refusal),
  );
  if (!feature || (sent.images && feature !== 'images' && ABOUT_IMAGES.test(refusal))) return undefined;
  const otherCap = dialect.cap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...dialect,
    cap: feature === 'cap' ? otherCap : dialect.cap,
    refuses: new Set([...dialect.refuses, feature]),
  };
}
