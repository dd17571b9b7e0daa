import type { Tool } from '../core/tool.js';
import type { ToolName } from '../domain/cast.js';
import { changeStageTool } from './change-stage.js';
import { getContext } from './get-context.js';
import { writeNote } from './write-note.js';

/** One for each name that a cast's files may use. */
export const TOOLS: Record<ToolName, Tool> = {
  change_stage: changeStageTool,
  get_context: getContext,
  set_focus: writeNote('set_focus'),
  add_question: writeNote('add_question'),
  mark_accomplished: writeNote('mark_accomplished'),
};
