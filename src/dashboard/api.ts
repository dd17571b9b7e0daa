import { changeChannel, channels } from './pages/channels.js';
import { chat, say } from './pages/chat.js';
import { decisions } from './pages/decisions.js';
import { changeKnowledge, knowledge } from './pages/knowledge.js';
import { overview } from './pages/overview.js';
import { changePersona, importCard, personas } from './pages/personas.js';
import * as books from './pages/playbooks.js';
import { preview } from './pages/preview.js';
import { session } from './pages/session.js';

// The front end takes its types from these tables. They serve it alone, and may change with any release.

/** `GET /api/<name>?<input>` */
export const READS = { session, overview, knowledge, personas, channels, decisions, chat, ...books.READS };

/** `POST /api/<name>`, with the input as JSON. */
export const WRITES = { preview, changeKnowledge, changePersona, changeChannel, say, ...books.WRITES };

/** `POST /api/<name>?<input>`, with a file as the body. */
export const UPLOADS = { importCard, ...books.UPLOADS };
