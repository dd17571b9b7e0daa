import { STYLES, type Style } from '../src/domain/cast.js';
import { setConversationState } from '../src/store/conversations.js';
import { defineCommand } from './kit/command.js';
import { openConversation, upcomingConversation } from './kit/conversation.js';
import { bullets, paragraphs, typed } from './kit/wording.js';

const CHOICES = [...STYLES, 'none'] as const;

const MEANING: Record<Style | 'none', string> = {
  brainstorm: 'many ideas, none judged yet',
  'guided-discovery': 'questions that help you work it out yourself',
  'deep-dive': 'one point, in detail',
  none: 'whatever suits the moment',
};

export const style = defineCommand({
  name: 'style',
  description: 'See or change how the cast talks in this conversation',
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'style', description: 'The style to use', type: 'word', choices: CHOICES }],
  examples: ['style', 'style brainstorm'],
  async run(context, { style }) {
    if (!style) {
      const current = (await openConversation(context))?.course.style;
      return {
        text: paragraphs(
          current ? `The style is **${current}**.` : 'No style is set.',
          bullets(CHOICES.map((choice) => `${typed(context, `style ${choice}`)} ${MEANING[choice]}`)),
        ),
        buttons: CHOICES.map((choice) => ({ label: choice, line: `style ${choice}` })),
      };
    }
    const conversation = await upcomingConversation(context);
    await setConversationState(context.core, conversation, {
      ...conversation.course,
      style: style === 'none' ? null : style,
    });
    return { text: `The style is now **${style}**: ${MEANING[style]}.` };
  },
});
