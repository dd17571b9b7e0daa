import { ask, roundtable } from './ask.js';
import { budget } from './budget.js';
import {
  castHistory,
  editCast,
  exportCastFile,
  importCastFile,
  listCasts,
  newCast,
  removeCast,
  undoCast,
} from './casts.js';
import { channel } from './channel.js';
import { character } from './character.js';
import { confirm } from './confirm.js';
import { exportChat, reset, stage, startNew, style } from './conversation.js';
import { addDocument, listDocuments, removeDocument } from './documents.js';
import { cast, help } from './help.js';
import { archetypes, insights, stats } from './learning.js';
import { memory } from './memory.js';
import {
  addPersona,
  aliasPersona,
  editPersona,
  mutePersona,
  removePersona,
  showPersona,
  undoPersona,
  unmutePersona,
} from './persona.js';
import { exportPersona, importPersona, personaPicture } from './persona-files.js';
import {
  addPlaybook,
  canaryPlaybook,
  editPlaybook,
  exportPlaybook,
  importPlaybook,
  listPlaybooks,
  playbookToggles,
  rollBackPlaybook,
  showHistory,
  showPlaybook,
} from './playbook.js';
import { forget, privacy } from './privacy.js';
import { rate } from './rate.js';
import { reminders } from './reminders.js';
import { retry } from './retry.js';
import type { Command } from './shared/command.js';
import { dashboard, space } from './space.js';
import { why } from './why.js';

/** In the order of `help` and the manual. */
export const COMMANDS: readonly Command[] = [
  help,
  cast,
  ask,
  retry,
  roundtable,
  startNew,
  reset,
  exportChat,
  style,
  stage,
  character,
  rate,
  why,
  memory,
  reminders,
  confirm,
  privacy,
  forget,
  channel,
  listCasts,
  newCast,
  editCast,
  castHistory,
  undoCast,
  exportCastFile,
  importCastFile,
  removeCast,
  showPersona,
  addPersona,
  importPersona,
  exportPersona,
  editPersona,
  mutePersona,
  unmutePersona,
  aliasPersona,
  personaPicture,
  undoPersona,
  removePersona,
  addDocument,
  listDocuments,
  removeDocument,
  listPlaybooks,
  showPlaybook,
  addPlaybook,
  editPlaybook,
  ...playbookToggles,
  canaryPlaybook,
  showHistory,
  rollBackPlaybook,
  exportPlaybook,
  importPlaybook,
  archetypes,
  insights,
  stats,
  budget,
  space,
  dashboard,
];
