import type { Button } from '../../src/domain/command.js';
import {
  describeDifference,
  describeOrder,
  describeStatus,
  describeVersion,
  type PlaybookRow,
  playbookLines,
  playbookRows,
  requireRow,
} from '../../src/features/learning/admin/describe.js';
import { playbookHistory, requirePlaybook } from '../../src/features/learning/admin/playbooks.js';
import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { editingOf, listing, whileLearningIsOff } from '../kit/knowledge.js';
import { bullets, paragraphs, typed } from '../kit/wording.js';
import { PLAYBOOK_OPTION } from './fields.js';

const VERSIONS_SHOWN = 10;

export const listPlaybooks = defineCommand({
  name: 'playbook list',
  description: 'List the playbooks, and how each has done',
  access: 'admin',
  options: [],
  examples: [],
  async run(context) {
    const rows = (await playbookRows(editingOf(context))).map((row) => ({
      id: row.id,
      text: `${row.name}: ${describeOrder(row)} (${describeStatus(row)})`,
    }));
    const next = rows[0]
      ? `To see one: ${typed(context, `playbook show ${rows[0].id}`)}`
      : `There are no playbooks yet. To write one: ${typed(context, 'playbook add')}`;
    return { text: paragraphs(whileLearningIsOff(context), listing(rows), next) };
  },
});

function buttonsFor({ id, pinned, disabled }: PlaybookRow): Button[] {
  return ['Edit', 'History', pinned ? 'Unpin' : 'Pin', disabled ? 'Enable' : 'Disable'].map((label) => ({
    label,
    line: `playbook ${label.toLowerCase()} ${id}`,
  }));
}

export const showPlaybook = defineCommand({
  name: 'playbook show',
  description: "Show a playbook's steps and record",
  access: 'admin',
  options: [PLAYBOOK_OPTION],
  examples: ['playbook show anxious-planner'],
  async run(context, { id }) {
    const row = await requireRow(editingOf(context), id);
    const text = paragraphs(`**${plain(row.name)}** (\`${row.id}\`)`, bullets(playbookLines(row).map(plain)));
    return { text, buttons: buttonsFor(row) };
  },
});

export const showHistory = defineCommand({
  name: 'playbook history',
  description: 'Show who changed a playbook, and what they changed',
  access: 'admin',
  options: [PLAYBOOK_OPTION],
  examples: ['playbook history anxious-planner'],
  async run(context, { id }) {
    const scope = editingOf(context);
    const playbook = await requirePlaybook(scope, id);
    const history = await playbookHistory(scope, playbook);
    const versions = history.slice(0, VERSIONS_SHOWN).map((entry) => {
      const changes = bullets(entry.differences.map(describeDifference).map(plain));
      return `**${plain(describeVersion(entry))}**\n${changes}`.trim();
    });
    const back =
      history[1] && `To go back: ${typed(context, `playbook rollback ${playbook.key} ${history[1].version}`)}`;
    const more = history.length > VERSIONS_SHOWN && 'Older versions are in the dashboard.';
    return { text: paragraphs(...versions, more, back) };
  },
});
