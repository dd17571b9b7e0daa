import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Completion, ModelRequest, ToolCall, Usage } from '../../ports/model.js';
import { parsedJson } from '../../text/json.js';
import { withoutMarkers } from '../../text/markers.js';
import { estimateTokens } from '../../text/tokens.js';
import { lenient, throwIfErrorBody } from './endpoint.js';

/** What a provider wants back beside a call, to go on with the thought that led to it: Gemini the first, DeepSeek the second. */
export interface Thought {
  extra_content?: unknown;
  reasoning_content?: string;
}

/** How local models write a call when the server's chat template fails to pick it out of the text. */
const WRITTEN_CALL = /<tool_call>([\s\S]*?)(?:<\/tool_call>|$)|^\s*(\{[\s\S]*\})\s*$/g;
const WrittenCall = z.union([
  z.object({ name: z.string(), arguments: z.looseObject({}) }),
  z
    .object({ name: z.string(), parameters: z.looseObject({}) })
    .transform(({ name, parameters }) => ({ name, arguments: parameters })),
]);

/** Nothing for arguments that were cut off, or never JSON. The text beside them may still be good. */
function readToolCall(call: { name: string; arguments?: unknown }, id?: string, thought?: Thought): ToolCall[] {
  const input = typeof call.arguments === 'string' ? parsedJson(call.arguments || '{}') : call.arguments;
  // Mistral takes only ids of nine letters and digits.
  return input === undefined ? [] : [{ id: id || `c${randomUUID().slice(0, 8)}`, name: call.name, input, thought }];
}

/** Takes calls out of the text, where they would be posted as the persona's words. */
function withoutWrittenCalls(content: string): { text: string; calls: ToolCall[] } {
  const calls: ToolCall[] = [];
  const text = content.replace(WRITTEN_CALL, (whole, tagged: string | undefined, bare: string) => {
    const call = WrittenCall.safeParse(parsedJson(tagged ?? bare)).data;
    if (call) calls.push(...readToolCall(call));
    return call || tagged !== undefined ? '' : whole;
  });
  return { text, calls };
}

/** What is certain to be words, of an answer that is still coming. */
export function wordsSoFar(content: string, request: ModelRequest, beginsInThought: boolean): string {
  const { text, reasoned } = withoutMarkers(content);
  if (beginsInThought && !reasoned) return '';
  if (!request.tools) return text.trimStart();
  return /^\s*\{/.test(text) ? '' : withoutWrittenCalls(text).text.trimStart();
}

/** Some providers send parts, with the reasoning as a part of its own type. */
export const Content = z.union([
  z.string(),
  z
    .array(z.object({ type: z.string(), text: lenient(z.string()) }))
    .transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join('')),
]);

const Call = z.object({
  id: lenient(z.string()),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
  extra_content: z.unknown().optional(),
});

const Choice = z.looseObject({
  finish_reason: lenient(z.string()),
  message: lenient(
    z.object({
      content: lenient(Content),
      refusal: lenient(z.string()),
      reasoning: lenient(z.string()),
      reasoning_content: lenient(z.string()),
      tool_calls: lenient(z.array(Call)),
    }),
  ),
});

const Count = lenient(z.number().nonnegative());

const Counts = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  prompt_tokens_details: lenient(z.object({ cached_tokens: Count })),
  /** DeepSeek */
  prompt_cache_hit_tokens: Count,
  completion_tokens_details: lenient(z.object({ reasoning_tokens: Count })),
  /** OpenRouter */
  cost: Count,
});
type Counts = z.infer<typeof Counts>;

const Body = z.object({ choices: lenient(z.array(Choice)), usage: lenient(Counts) });

export interface ModelResponse extends Omit<Completion, 'tokens'> {
  reasoned: boolean;
  beganInThought: boolean;
  refused: boolean;
}

/** Gemini does not count its reasoning apart: it shows only as what the total has beyond the prompt and the answer. */
function countsReasoning(counts: Counts): boolean {
  const { prompt_tokens: prompt, completion_tokens: answer = 0, total_tokens: total = 0 } = counts;
  return Boolean(counts.completion_tokens_details?.reasoning_tokens || (prompt && total > prompt + answer));
}

/** Claude's thinking is neither shown nor counted apart. It shows as a cap that was reached with far too few words. */
function hidesReasoning({ completion_tokens: answer = 0 }: Counts, content: string): boolean {
  return answer > 1.5 * estimateTokens(content);
}

function usageOf(counts: Counts, request: ModelRequest, written: string): Usage {
  const { prompt_tokens: told, completion_tokens: answered, total_tokens: total } = counts;
  const guess = Math.ceil(request.messages.reduce((sum, { content }) => sum + content.length, 0) / 4);
  const prompt = told || (total ? Math.max(0, answered ? total - answered : Math.min(guess, total)) : guess);
  const cached = counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? 0;
  const answer = total ? Math.max(0, total - prompt) : answered || Math.ceil(written.length / 4);
  return { prompt, cached: Math.min(cached, prompt), answer, cost: counts.cost };
}

export function readResponse(body: unknown, request: ModelRequest): ModelResponse {
  const { choices, usage = {} } = Body.safeParse(body).data ?? {};
  const choice = choices?.[0];
  throwIfErrorBody(body);
  throwIfErrorBody(choice);
  const message = choice?.finish_reason === 'error' ? undefined : choice?.message;
  // A model that was told not to think may still write the tags.
  const content = (message?.content ?? '').replace(/^\s*<think>\s*<\/think>/, '');
  const cutOff = choice?.finish_reason === 'length';
  const { text: visible, reasoned, beganInThought } = withoutMarkers(content);
  const { text, calls } = request.tools ? withoutWrittenCalls(visible) : { text: visible, calls: [] };
  const reasoning = message?.reasoning || message?.reasoning_content || '';
  const made = (message?.tool_calls ?? []).flatMap(({ id, function: call, extra_content }) =>
    readToolCall(call, id, { extra_content, reasoning_content: message?.reasoning_content || undefined }),
  );
  return {
    text: text.trim(),
    toolCalls: [...calls, ...made],
    cutOff,
    usage: usageOf(usage, request, reasoning + content),
    reasoned:
      reasoned ||
      Boolean(reasoning) ||
      countsReasoning(usage) ||
      (cutOff && !message?.tool_calls?.length && hidesReasoning(usage, content)),
    beganInThought,
    refused: Boolean(message?.refusal) || choice?.finish_reason === 'content_filter',
  };
}
