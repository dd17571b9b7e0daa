import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { ChatMessage, ModelRequest } from '../../ports/model.js';
import type { ChatBody, Dialect } from './dialect.js';
import { fitted, REASONING_TOKENS } from './fit.js';
import type { Thought } from './response.js';

const UNSEEN = '(The images could not be shown to you. If asked about them, say so.)';

export function withoutImages(request: ModelRequest): ModelRequest {
  const messages = request.messages.map(({ images, ...message }) =>
    images?.length ? { ...message, content: `${message.content}\n${UNSEEN}` } : message,
  );
  return { ...request, messages };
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

function sized(request: ModelRequest, dialect: Dialect, window: number): ModelRequest {
  const reasons = dialect.reasons && !dialect.refuses.has('room');
  if (reasons && !dialect.refuses.has('overrun') && !dialect.window) {
    return { ...request, maxTokens: request.maxTokens + REASONING_TOKENS };
  }
  return reasons || dialect.window ? fitted(request, window, reasons) : request;
}

/** A line of chat gains little from long thought, and someone is waiting for it. */
function effortOf({ refuses, reasons, thinkingOff, toolsNeedReasoningOff }: Dialect): ChatBody['reasoning_effort'] {
  if (refuses.has('effort')) return undefined;
  if (toolsNeedReasoningOff || (thinkingOff.has('effort') && !refuses.has('noEffort'))) return 'none';
  return reasons ? 'low' : undefined;
}

export function requestBody(model: string, request: ModelRequest, dialect: Dialect, window: number): ChatBody {
  const { cap, refuses, thinkingOff } = dialect;
  const { messages, maxTokens } = sized(refuses.has('images') ? withoutImages(request) : request, dialect, window);
  const noCalls = refuses.has('tools') || (request.toolChoice === 'none' && refuses.has('toolChoice'));
  const tools = noCalls ? [] : (request.tools ?? []);
  // Anthropic refuses the results of tools in a request that defines none.
  const told = tools.length === 0 || refuses.has('toolTurns') ? withoutToolTurns(messages) : messages;
  const turns = refuses.has('system') ? withoutSystemRole(told) : told;
  const body: ChatBody = { model, messages: turns.map(toMessage), [cap]: maxTokens };
  if (effortOf(dialect)) body.reasoning_effort = effortOf(dialect);
  if (thinkingOff.has('template') && !refuses.has('templateOptions'))
    body.chat_template_kwargs = { enable_thinking: false };
  if (request.temperature !== undefined && !refuses.has('temperature')) body.temperature = request.temperature;
  if (request.json && !refuses.has('json')) body.response_format = { type: 'json_object' };
  if (tools.length > 0) body.tools = tools.map((tool) => ({ type: 'function', function: tool }));
  if (tools.length > 0 && request.toolChoice) body.tool_choice = request.toolChoice;
  if (request.onText && !refuses.has('stream')) body.stream = true;
  if (body.stream && !refuses.has('streamUsage')) body.stream_options = { include_usage: true };
  return body;
}
