import { changeChannels, channels } from './pages/channels.js';
import { attach, chat, say } from './pages/chat.js';
import * as chatControls from './pages/chat-controls.js';
import { decisionFilters, decisions } from './pages/decisions.js';
import { changeKnowledge, knowledge } from './pages/knowledge.js';
import { overview } from './pages/overview.js';
import { changePersona, importCard, personas } from './pages/personas.js';
import * as playbooks from './pages/playbooks.js';
import { preview } from './pages/playbooks.js';
import { currentSession } from './pages/session.js';
import { setup } from './pages/setup.js';
import * as studio from './pages/studio.js';

// The front end takes its types from these tables. They serve it alone, and may change with any release.

/** `GET /api/<name>?<input>` */
export const READS = {
  session: currentSession,
  overview,
  knowledge,
  personas,
  channels,
  decisions,
  decisionFilters,
  setup,
  chat,
  ...chatControls.READS,
  ...playbooks.READS,
  ...studio.READS,
};

/** `POST /api/<name>`, with the input as JSON. */
export const WRITES = {
  preview,
  changeKnowledge,
  changePersona,
  changeChannels,
  say,
  ...chatControls.WRITES,
  ...playbooks.WRITES,
  ...studio.WRITES,
};

/** `POST /api/<name>?<input>`, with a file as the body. */
export const UPLOADS = { attach, importCard, ...playbooks.UPLOADS, ...studio.UPLOADS };
