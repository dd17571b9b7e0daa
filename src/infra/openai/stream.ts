import { _iterSSEMessages as serverSentEvents } from 'openai/core/streaming';
import { z } from 'zod';
import { parsedJson } from '../../text/json.js';
import { lenient, throwIfErrorBody } from './endpoint.js';
import { Content } from './response.js';

const CallDelta = z.object({
  index: lenient(z.number()),
  id: lenient(z.string()),
  function: lenient(z.object({ name: lenient(z.string()), arguments: z.unknown().optional() })),
  extra_content: z.unknown().optional(),
});

const Delta = z.object({
  content: lenient(Content),
  refusal: lenient(z.string()),
  reasoning: lenient(z.string()),
  reasoning_content: lenient(z.string()),
  tool_calls: lenient(z.array(CallDelta)),
});

const Chunk = z.looseObject({
  choices: lenient(z.array(z.looseObject({ finish_reason: lenient(z.string()), delta: lenient(Delta) }))),
  usage: z.unknown().optional(),
  x_groq: lenient(z.object({ usage: z.unknown() })),
});

type Call = Omit<z.infer<typeof CallDelta>, 'function'> & { function: { name: string; arguments: string } };

/** Gemini and Ollama have given several calls one index, or none, so a new id also begins a call. */
function addTo(calls: Call[], { index, id, function: part, extra_content }: z.infer<typeof CallDelta>): void {
  let call = calls.findLast((begun) => begun.index === index);
  if (!call || (part?.name && id && id !== call.id)) {
    call = { index, id, function: { name: '', arguments: '' } };
    calls.push(call);
  }
  const piece = part?.arguments ?? '';
  call.function.name ||= part?.name ?? '';
  call.function.arguments += typeof piece === 'string' ? piece : JSON.stringify(piece);
  call.extra_content ??= extra_content;
}

/**
 * Reads an answer into the body that it would have had unstreamed, which is also what some endpoints send whatever was
 * asked. `onChunk` gets the content so far. The SDK's own `Stream` takes a stream that breaks off for a finished one.
 */
export async function readBody(response: Response, onChunk: (content: string) => void): Promise<unknown> {
  const type = response.headers.get('content-type') ?? '';
  if (!type.includes('text/event-stream'))
    return type.includes('json') ? response.json() : parsedJson(await response.text());

  const message = { content: '', refusal: '', reasoning: '', reasoning_content: '', tool_calls: [] as Call[] };
  let finishReason: string | undefined;
  let usage: unknown;
  let done = false;
  for await (const { data } of serverSentEvents(response, new AbortController())) {
    done ||= data.startsWith('[DONE]');
    if (done || !data) continue;
    const chunk = Chunk.parse(JSON.parse(data));
    const choice = chunk.choices?.[0];
    throwIfErrorBody(chunk);
    throwIfErrorBody(choice);
    for (const key of ['content', 'refusal', 'reasoning', 'reasoning_content'] as const) {
      message[key] += choice?.delta?.[key] ?? '';
    }
    for (const delta of choice?.delta?.tool_calls ?? []) addTo(message.tool_calls, delta);
    finishReason = choice?.finish_reason || finishReason;
    usage = chunk.usage ?? chunk.x_groq?.usage ?? usage;
    onChunk(message.content);
  }
  if (!done && !finishReason) throw new Error('its answer broke off');
  return { choices: [{ message, finish_reason: finishReason }], usage };
}
