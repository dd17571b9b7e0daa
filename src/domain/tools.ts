import leven from 'leven';
import { z } from 'zod';
import { Line, listOf } from './fields.js';
import { toId } from './names.js';

/** Coterie's own tools. */
export const TOOL_NAMES = [
  'change_stage',
  'get_context',
  'set_focus',
  'add_question',
  'mark_accomplished',
  'remind',
  'read_link',
  'search_history',
  'roll_dice',
  'search_documents',
  'say_aloud',
] as const;

/** The name by which a tool or an MCP server is granted. "Roll dice" and "roll-dice" are both `roll_dice`. */
export function toolKey(name: string): string {
  return toId(name).replaceAll('-', '_');
}

/** The built-in tool that this name is, or is a slip for. The bar is high, since `refund` is no slip for `remind`. */
export function builtInLike(key: string): string | undefined {
  return TOOL_NAMES.find((name) => leven(key, name) <= (name.length > 8 ? 2 : 1));
}

/** A cast's files do not know the operator's servers, so only a slip in a built-in name is a mistake here. */
const Grant = Line.transform(toolKey).superRefine((key, context) => {
  const meant = builtInLike(key);
  if (meant && meant !== key) context.addIssue(`cannot be "${key}". Did you mean "${meant}"?`);
});

/** The `tools` of a persona or a stage. `none` empties the list, which a command cannot do by leaving it out. */
export const Grants = listOf(Grant).transform((keys) => [...new Set(keys)].filter((key) => key && key !== 'none'));

/** What `/why` tells of a call. Its arguments and result are not kept. */
export const ToolCallRecord = z.object({
  tool: z.string(),
  outcome: z.enum(['done', 'failed', 'invalid', 'refused', 'asked', 'declined', 'unknown']),
});
export type ToolCallRecord = z.infer<typeof ToolCallRecord>;
