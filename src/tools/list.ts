import type { Tool } from '../core/tool.js';
import { changeStageTool } from './change-stage.js';
import { getContext } from './get-context.js';
import { readLink } from './read-link.js';
import { remind } from './remind.js';
import { rollDice } from './roll-dice.js';
import { sayAloud } from './say-aloud.js';
import { searchDocumentsTool } from './search-documents.js';
import { searchHistory } from './search-history.js';
import { writeNote } from './write-note.js';

/** A cast's files grant these by name. */
export const TOOLS: readonly Tool[] = [
  changeStageTool,
  getContext,
  writeNote('set_focus'),
  writeNote('add_question'),
  writeNote('mark_accomplished'),
  remind,
  readLink,
  searchHistory,
  rollDice,
  searchDocumentsTool,
  sayAloud,
];
