import { resetChannel } from '../src/privacy/reset.js';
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
    await requirePart(context, await latestConversation(context));
    if (!(await once(context, 'reset'))) return { text: 'That reset has been done already.' };
    await resetChannel(context.core, context.place, context.cast, context.at);
    await tellChannel(context, 'reset the conversation. The cast remembers none of it.');
    return { text: 'The conversation is erased, and the cast starts afresh.' };
  },
});
