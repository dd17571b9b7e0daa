import type { Answer } from '../../src/domain/command.js';
import { describeCanary, describeSaved } from '../../src/features/learning/admin/describe.js';
import { rollBack, type Saved, setCanary, TOGGLES } from '../../src/features/learning/admin/playbooks.js';
import { plain } from '../../src/text/format.js';
import { type Command, defineCommand } from '../kit/command.js';
import { editingOf } from '../kit/knowledge.js';
import { PLAYBOOK_OPTION } from './fields.js';

function told(saved: Saved, done: string): Answer {
  return { text: plain(describeSaved(saved, done)) };
}

export const playbookSwitches: Command[] = Object.entries(TOGGLES).map(([name, { description, done, apply }]) =>
  defineCommand({
    name: `playbook ${name}`,
    description,
    access: 'admin',
    options: [PLAYBOOK_OPTION],
    examples: [`playbook ${name} anxious-planner`],
    run: async (context, { id }) => told(await apply(editingOf(context), id), done),
  }),
);

export const canaryPlaybook = defineCommand({
  name: 'playbook canary',
  description: "Give a playbook's latest steps to only some conversations",
  details: 'The rest get the steps that it had before, or do without it if it is new. 100 ends the canary.',
  access: 'admin',
  options: [
    PLAYBOOK_OPTION,
    { name: 'percent', description: 'How many in a hundred', type: 'integer', min: 1, max: 100, required: true },
  ],
  examples: ['playbook canary anxious-planner 20'],
  async run(context, { id, percent }) {
    const saved = await setCanary(editingOf(context), id, percent / 100);
    return told(saved, describeCanary(saved.playbook));
  },
});

export const rollBackPlaybook = defineCommand({
  name: 'playbook rollback',
  description: 'Bring back an earlier version of a playbook',
  details: 'It comes back as a new version, so nothing is lost.',
  access: 'admin',
  options: [PLAYBOOK_OPTION, { name: 'version', description: 'The one before, unless you say', type: 'integer' }],
  examples: ['playbook rollback anxious-planner', 'playbook rollback anxious-planner 0'],
  run: async (context, { id, version }) => told(await rollBack(editingOf(context), id, version), 'Rolled back.'),
});
