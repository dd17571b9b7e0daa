import { resetChannel } from '../src/privacy/eraser.js';
import { openAt } from '../src/store/conversations.js';
import { counted } from '../src/text/format.js';
import { once, requirePart, tellChannel } from './kit/audience.js';
import { defineCommand } from './kit/command.js';
import { latestConversation } from './kit/conversation.js';

export const reset = defineCommand({
  name: 'reset',
  description: 'Erase this conversation and start afresh',
  details:
    'None of it reaches a later prompt or export. With none open, it erases the last one. In a shared channel it is for those who took part, and admins.',
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const latest = await latestConversation(context);
    await requirePart(context, latest);
    if (!(await once(context, 'reset'))) return { text: 'That reset has been done already.' };
    const messages = latest ? await context.core.store.messages.count({ conversation: latest.id }) : 0;
    await resetChannel(context.core, context.place, context.cast, context.at);
    await tellChannel(context, 'reset the conversation. The cast remembers none of it.');
    const which = openAt(latest, context.at) ? 'This conversation' : 'The last conversation, which had ended,';
    const erased =
      messages > 0 ? `${which} is erased: ${counted(messages, 'message')}.` : 'There was no conversation to erase.';
    return { text: `${erased} The cast starts afresh, and earlier conversations are kept.` };
  },
});
