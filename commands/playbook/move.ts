import { exportPlaybooks } from '../../src/learning/admin/export.js';
import { defineCommand } from '../kit/command.js';
import { editingOf } from '../kit/knowledge.js';
import { typed } from '../kit/wording.js';
import { PLAYBOOK_OPTION } from './fields.js';

export const exportPlaybook = defineCommand({
  name: 'playbook export',
  description: 'Get the playbooks, or one of them, as a YAML file',
  access: 'admin',
  options: [{ ...PLAYBOOK_OPTION, required: false }],
  examples: ['playbook export', 'playbook export anxious-planner'],
  async run(context, { id }) {
    return {
      text: `Edit this in any editor, and bring it here or to another space with ${typed(context, 'playbook import')}.`,
      files: [{ name: 'playbooks.yaml', content: await exportPlaybooks(editingOf(context), id) }],
    };
  },
});
