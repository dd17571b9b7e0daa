import { z } from 'zod';
import { type Tool as CoreTool, defineTool } from '../core/tool.js';
import { messageOf, UsageError } from '../domain/errors.js';
import { toApiPlace } from './platform.js';
import type { Tool } from './types.js';

function schemaOf(name: string, parameters: Record<string, unknown>): z.ZodType<Record<string, unknown>> {
  try {
    return z.fromJSONSchema(parameters) as z.ZodType<Record<string, unknown>>;
  } catch (error) {
    throw new UsageError(`The parameters of the tool "${name}" cannot be used: ${messageOf(error)}`);
  }
}

export function toCoreTool(tool: Tool): CoreTool {
  const { name, description, readOnly = false } = tool;
  const parameters = { type: 'object', properties: {}, ...tool.parameters };
  return defineTool({
    name,
    description,
    parameters,
    input: schemaOf(name, parameters),
    needsConfirmation: !readOnly,
    activity: (_input, { t }) => t('tools.using', { tool: name.replaceAll('_', ' ') }),
    async execute(input, { channel, said, persona, signal }) {
      const call = { place: toApiPlace(channel.place), person: { ...said.author }, persona: persona.id, signal };
      return { result: String((await tool.execute(input, call)) ?? '') || 'Done.' };
    },
  });
}
