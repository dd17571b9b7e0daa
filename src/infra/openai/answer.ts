import { z } from 'zod';
import type { Completion, ModelRequest } from '../../ports/model.js';
import { throwIfErrorBody } from './failures.js';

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
      total_tokens: lenient(z.number()),
      completion_tokens_details: lenient(z.object({ reasoning_tokens: z.number() })),
    }),
  ),
});

export interface Answer {
  completion: Completion;
  reasoned: boolean;
  refused: boolean;
}

/** The opening tag is missing when the chat template wrote it, and the closing tag when the cap cut the thought off. */
function withoutReasoning(content: string): string {
  let visible = '';
  let thinking = false;
  for (const [index, piece] of content.split(/(<\/?(?:think|thinking|thought|reasoning)>)/i).entries()) {
    if (index % 2 === 0) {
      if (!thinking) visible += piece;
      continue;
    }
    const closes = piece.startsWith('</');
    if (closes && !thinking) visible = '';
    thinking = !closes;
  }
  return visible;
}

function readToolCall(call: { name: string; arguments: unknown }): Completion['toolCalls'] {
  try {
    const input = typeof call.arguments === 'string' ? JSON.parse(call.arguments || '{}') : call.arguments;
    return [{ name: call.name, input }];
  } catch {
    return []; // Cut off, or never JSON. The text beside it may still be good.
  }
}

function estimateTokens(request: ModelRequest, content: string): number {
  return Math.ceil(request.messages.reduce((sum, message) => sum + message.content.length, content.length) / 4);
}

export function readAnswer(body: unknown, request: ModelRequest): Answer {
  const { choices, usage } = Body.safeParse(body).data ?? {};
  const choice = choices?.[0];
  throwIfErrorBody(body);
  throwIfErrorBody(choice);
  const message = choice?.finish_reason === 'error' ? undefined : choice?.message;
  const content = message?.content ?? '';
  const visible = withoutReasoning(content);
  const hidden = message?.reasoning || message?.reasoning_content || usage?.completion_tokens_details?.reasoning_tokens;
  return {
    completion: {
      text: visible.trim(),
      toolCalls: message?.tool_calls?.flatMap((call) => readToolCall(call.function)) ?? [],
      cutOff: choice?.finish_reason === 'length',
      tokens: usage?.total_tokens || estimateTokens(request, content),
    },
    reasoned: Boolean(hidden) || visible !== content,
    refused: Boolean(message?.refusal) || choice?.finish_reason === 'content_filter',
  };
}
