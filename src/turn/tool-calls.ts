import { z } from 'zod';
import type { PromptParts } from '../core/feature.js';
import type { Effect, Tool } from '../core/tool.js';
import type { ReplyContext } from '../core/turn.js';
import { TOOL_NAMES } from '../domain/cast.js';
import type { Completion, ToolSpec } from '../ports/model.js';

export interface ToolResult {
  name: string;
  text: string;
}

/** Only the first speaker gets tools, so that two cannot change the same thing. A small model cannot use them. */
export function grantedTools(context: ReplyContext, parts: PromptParts[]): Tool[] {
  const { core, speaker, decision } = context;
  if (speaker !== decision.speakers[0] || core.model.small) return [];
  const granted = parts.flatMap((part) => part.tools?.(context) ?? []);
  return TOOL_NAMES.filter((name) => granted.includes(name)).map((name) => core.tools[name]);
}

function schemaOf({ input }: Tool, context: ReplyContext): z.ZodType {
  return typeof input === 'function' ? input(context) : input;
}

export function specOf(tool: Tool, context: ReplyContext): ToolSpec {
  const { $schema: _, ...parameters } = z.toJSONSchema(schemaOf(tool, context));
  return { name: tool.name, description: tool.description, parameters };
}

/** Runs the first call of each tool. A call that is not valid, or of a tool that was not granted, changes nothing. */
export async function runTools(
  tools: Tool[],
  calls: Completion['toolCalls'],
  context: ReplyContext,
): Promise<{ results: ToolResult[]; effects: Effect[] }> {
  const results: ToolResult[] = [];
  const effects: Effect[] = [];
  for (const tool of tools) {
    const call = calls.find(({ name }) => name === tool.name);
    const input = call && schemaOf(tool, context).safeParse(call.input);
    if (!input?.success) continue;
    await context.confirmed;
    const output = await tool.execute(input.data, context);
    if (output.result !== undefined) results.push({ name: tool.name, text: output.result });
    effects.push(...(output.effects ?? []));
  }
  return { results, effects };
}
