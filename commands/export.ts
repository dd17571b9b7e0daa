import { EXPORT_FORMATS, exportConversation } from '../src/export/export.js';
import { requestAnalysis } from '../src/features/learning/records.js';
import { counted } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { lastSpokenIn } from './kit/conversation.js';

export const exportChat = defineCommand({
  name: 'export',
  description: 'Get the whole conversation as a file',
  details: 'With none open, it gives the last one. A conversation too large for one file comes in several.',
  access: 'anyone',
  options: [
    {
      name: 'format',
      description: 'Markdown, unless you choose JSON',
      type: 'word',
      choices: EXPORT_FORMATS,
      synonyms: { markdown: 'md' },
    },
  ],
  examples: ['export', 'export json'],
  async run(context, { format = 'md' }) {
    const { core, channel, platform } = context;
    const conversation = await lastSpokenIn(context);
    const subject = { channel: channel.id, conversation, format, maxFileBytes: platform.maxFileBytes };
    const { files, messages } = await exportConversation(core, subject);
    if (messages === 0) return { text: 'There is no conversation here to export.' };
    if (conversation) await core.store.conversations.patch({ id: conversation.id }, { exported: true });
    if (conversation && !conversation.exported) await requestAnalysis(core.store, conversation.id);
    const split = files.length > 1 ? `, in ${files.length} files` : '';
    return { text: `Here is the conversation: ${counted(messages, 'message')}${split}.`, files };
  },
});
