import { checkSize } from '../../src/cast/files.js';
import { UsageError } from '../../src/domain/errors.js';
import { describeImport } from '../../src/features/learning/admin/describe.js';
import { exportPlaybooks, importPlaybooks, readBounded } from '../../src/features/learning/admin/yaml.js';
import { plain } from '../../src/text/format.js';
import { type Context, defineCommand } from '../kit/command.js';
import { editingOf } from '../kit/knowledge.js';
import { download } from '../kit/upload.js';
import { bullets, paragraphs, typed } from '../kit/wording.js';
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

const HOW_TO_SEND =
  'On Discord, attach the YAML file as `file`. On Slack, share it in a message that says `@Coterie /playbook import`. In the terminal, give its path. In a browser, use the dashboard.';

async function fileOf(
  context: Context,
  path: string | undefined,
): Promise<{ name: string; bytes: Buffer } | undefined> {
  const { upload, platform } = context;
  if (!upload) return path && platform.readsLocalFiles ? { name: path, bytes: await readBounded(path) } : undefined;
  checkSize(upload.name, upload.size);
  return { name: upload.name, bytes: await download(context, upload) };
}

export const importPlaybook = defineCommand({
  name: 'playbook import',
  description: 'Add and replace playbooks from a YAML file',
  details: `${HOW_TO_SEND} A file with a mistake changes nothing.`,
  access: 'admin',
  options: [{ name: 'file', description: 'A file like the one that export gives', type: 'file' }],
  examples: ['playbook import'],
  async run(context, { file: path }) {
    const file = await fileOf(context, path);
    if (!file) return { text: `No file came with that. ${HOW_TO_SEND}` };
    try {
      return { text: plain(describeImport(await importPlaybooks(editingOf(context), file.name, file.bytes))) };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { text: paragraphs('Nothing was imported.', bullets(error.message.split('\n').map(plain))) };
    }
  },
});
