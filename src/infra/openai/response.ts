import { z } from 'zod';
import type { Completion, ModelRequest } from '../../ports/model.js';
import { parsedJson } from '../../text/json.js';
import { throwIfErrorBody } from './endpoint.js';

type Calls = Completion['toolCalls'];

/** How local models write a call when the server's chat template fails to pick it out of the text. */
const WRITTEN_CALL = /<tool_call>([\s\S]*?)(?:<\/tool_call>|$)|^\s*(\{[\s\S]*\})\s*$/g;
const WrittenCall = z.union([
  z.object({ name: z.string(), arguments: z.looseObject({}) }),
  z
    .object({ name: z.string(), parameters: z.looseObject({}) })
    .transform(({ name, parameters }) => ({ name, arguments: parameters })),
]);

/** Nothing for arguments that were cut off, or never JSON. The text beside them may still be good. */
function readToolCall(call: { name: string; arguments?: unknown }): Calls {
  const input = typeof call.arguments === 'string' ? parsedJson(call.arguments || '{}') : call.arguments;
  return input === undefined ? [] : [{ name: call.name, input }];
}

/** Takes calls out of the text, where they would be posted as the persona's words. */
function withoutWrittenCalls(content: string): { text: string; calls: Calls } {
  const calls: Calls = [];
  const text = content.replace(WRITTEN_CALL, (whole, tagged: string | undefined, bare: string) => {
    const call = WrittenCall.safeParse(parsedJson(tagged ?? bare)).data;
    if (call) calls.push(...readToolCall(call));
    return call || tagged !== undefined ? '' : whole;
  });
  return { text, calls };
}

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** Some providers send parts, with the reasoning as a part of its own type. */
const Parts = z
  .array(z.object({ type: z.string(), text: lenient(z.string()) }))
  .transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join(''));

const Choice = z.looseObject({
  finish_reason: lenient(z.string()),
  message: lenient(
    z.object({
      content: lenient(z.union([z.string(), Parts])),
      refusal: lenient(z.string()),
      reasoning: lenient(z.string()),
      reasoning_content: lenient(z.string()),
      tool_calls: lenient(z.array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) }))),
    }),
  ),
});

const Body = z.object({
  choices: lenient(z.array(Choice)),
  usage: lenient(
    z.object({
      prompt_tokens: lenient(z.number()),
      completion_tokens: lenient(z.number()),
      total_tokens: lenient(z.number()),
      completion_tokens_details: lenient(z.object({ reasoning_tokens: z.number() })),
    }),
  ),
});

export interface ModelResponse {
  completion: Completion;
  reasoned: boolean;
  refused: boolean;
}

const REASONING_TAG = /(<\/?(?:think|thinking|thought|reasoning)>|\[\/?THINK\])/i;

/** The opening tag is missing when the chat template wrote it, and the closing tag when the cap cut the thought off. */
function withoutReasoning(content: string): string {
  let visible = '';
  let thinking = false;
  for (const [index, piece] of content.split(REASONING_TAG).entries()) {
    if (index % 2 === 0) {
      if (!thinking) visible += piece;
      continue;
    }
    const closes = piece.includes('/');
    if (closes && !thinking) visible = '';
    thinking = !closes;
  }
  return visible;
}

/** Gemini does not count its reasoning apart: it shows only as what the total has beyond the prompt and the answer. */
function countsReasoning(usage: z.infer<typeof Body>['usage']): boolean {
  const { prompt_tokens: prompt, completion_tokens: answer = 0, total_tokens: total = 0 } = usage ?? {};
  return Boolean(usage?.completion_tokens_details?.reasoning_tokens || (prompt && total > prompt + answer));
}

function guessUsage(request: ModelRequest, content: string): number {
  return Math.ceil(request.messages.reduce((sum, message) => sum + message.content.length, content.length) / 4);
}

export function readResponse(body: unknown, request: ModelRequest): ModelResponse {
  const { choices, usage } = Body.safeParse(body).data ?? {};
  const choice = choices?.[0];
  throwIfErrorBody(body);
  throwIfErrorBody(choice);
  const message = choice?.finish_reason === 'error' ? undefined : choice?.message;
  const content = message?.content ?? '';
  const visible = withoutReasoning(content);
  const { text, calls } = request.tools ? withoutWrittenCalls(visible) : { text: visible, calls: [] };
  const hidden = message?.reasoning || message?.reasoning_content || countsReasoning(usage);
  return {
    completion: {
      text: text.trim(),
      toolCalls: [...calls, ...(message?.tool_calls ?? []).flatMap((call) => readToolCall(call.function))],
      cutOff: choice?.finish_reason === 'length',
      tokens: usage?.total_tokens || guessUsage(request, content),
    },
    reasoned: Boolean(hidden) || visible !== content,
    refused: Boolean(message?.refusal) || choice?.finish_reason === 'content_filter',
  };
}
