// A request in node-llama-cpp's terms.

import type { ChatHistoryItem, ChatModelFunctions, GbnfJsonSchema } from 'node-llama-cpp';
import type { ChatMessage, ToolSpec } from '../../ports/model.js';

/** Calls and their results are part of the answer that the model is still writing, which is the last item. */
export function historyOf(messages: ChatMessage[]): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  for (const { role, content, toolCalls = [] } of messages) {
    if (role === 'system' || role === 'user') history.push({ type: role, text: content });
    if (role !== 'assistant') continue;
    const calls = toolCalls.map(({ id, name, input }, index) => ({
      type: 'functionCall' as const,
      name,
      params: input,
      result: messages.findLast(({ toolCallId }) => toolCallId === id)?.content,
      startsNewChunk: index === 0,
    }));
    const response = content ? [content, ...calls] : calls;
    const last = history.at(-1);
    if (last?.type === 'model') last.response.push(...response);
    else history.push({ type: 'model', response });
  }
  return history;
}

/**
 * For a prompt that has more tokens than was estimated: the oldest turns go, and then the start of the last message.
 * The library's own way can drop that message whole.
 */
export function shortened(
  history: readonly ChatHistoryItem[],
  fits: (kept: ChatHistoryItem[]) => boolean,
): ChatHistoryItem[] {
  const kept = [...history];
  while (!fits(kept)) {
    const [first, second] = kept.flatMap((item, index) => (item.type === 'user' ? index : []));
    const item = kept[first ?? -1];
    if (first === undefined || item?.type !== 'user' || (!second && !item.text)) break;
    if (second) kept.splice(first, second - first);
    else kept[first] = { ...item, text: item.text.slice(Math.ceil(item.text.length / 10)) };
  }
  return kept;
}

/**
 * Its grammar has no `anyOf`, and makes the model write every property. So one that may be left out may be null, and
 * `withoutNulls` leaves it out. Limits on length are left to the tool, since llama.cpp refuses a grammar with long ones.
 */
function grammarOf(schema: unknown): GbnfJsonSchema {
  return JSON.parse(JSON.stringify(schema), (_, value) => {
    if (typeof value?.maxLength === 'number') delete value.maxLength;
    if (Array.isArray(value?.anyOf)) return { oneOf: value.anyOf, description: value.description };
    if (value?.type !== 'object') return value;
    for (const [name, property] of Object.entries<{ description?: string }>(value.properties ?? {})) {
      if (value.required?.includes(name)) continue;
      value.properties[name] = { oneOf: [{ type: 'null' }, property], description: property.description };
    }
    return value;
  });
}

export function withoutNulls(input: unknown): unknown {
  return JSON.parse(JSON.stringify(input ?? {}), (_, value) => value ?? undefined);
}

export function functionsOf(tools: ToolSpec[]): ChatModelFunctions {
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [name, { description, params: grammarOf(parameters) }]),
  );
}
