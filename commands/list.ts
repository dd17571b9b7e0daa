import { archetypes } from './archetypes.js';
import { ask } from './ask.js';
import { budget } from './budget.js';
import { cast } from './cast.js';
import { channel } from './channel.js';
import { dashboard } from './dashboard.js';
import { exportChat } from './export.js';
import { forget } from './forget.js';
import { help } from './help.js';
import { insights } from './insights.js';
import type { Command } from './kit/command.js';
import { memory } from './memory.js';
import { startNew } from './new.js';
import { addPersona } from './persona/add.js';
import { aliasPersona } from './persona/aliases.js';
import { editPersona } from './persona/edit.js';
import { importPersona } from './persona/import.js';
import { mutePersona } from './persona/mute.js';
import { showPersona } from './persona/show.js';
import { undoPersona } from './persona/undo.js';
import { unmutePersona } from './persona/unmute.js';
import { canaryPlaybook, playbookSwitches, rollBackPlaybook } from './playbook/control.js';
import { addPlaybook, editPlaybook } from './playbook/edit.js';
import { listPlaybooks, showHistory, showPlaybook } from './playbook/look.js';
import { exportPlaybook, importPlaybook } from './playbook/move.js';
import { privacy } from './privacy.js';
import { rate } from './rate.js';
import { reset } from './reset.js';
import { retry } from './retry.js';
import { roundtable } from './roundtable.js';
import { space } from './space.js';
import { stage } from './stage.js';
import { stats } from './stats.js';
import { style } from './style.js';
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
  rate,
  why,
  memory,
  privacy,
  forget,
  channel,
  showPersona,
  addPersona,
  importPersona,
  editPersona,
  mutePersona,
  unmutePersona,
  aliasPersona,
  undoPersona,
  listPlaybooks,
  showPlaybook,
  addPlaybook,
  editPlaybook,
  ...playbookSwitches,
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
