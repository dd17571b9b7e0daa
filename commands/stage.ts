import type { Cast } from '../src/domain/cast.js';
import { initialState } from '../src/domain/conversation.js';
import { UsageError } from '../src/domain/errors.js';
import { changeStage, stageOf } from '../src/features/stages/feature.js';
import { setConversationState } from '../src/store/conversations.js';
import { plain } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { openConversation, upcomingConversation } from './kit/conversation.js';
import { bullets, paragraphs, typed } from './kit/wording.js';

const LONGEST_CONTEXT = 1000;

export const stage = defineCommand({
  name: 'stage',
  description: 'See or change the stage of this conversation',
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'to',
      description: 'The stage to move to',
      type: 'word',
      suggest: ({ stages }: Cast) => stages.map(({ id }) => ({ label: id, value: id })),
    },
    { name: 'context', description: 'What the next speaker should keep in mind', type: 'text' },
  ],
  examples: ['stage', 'stage guidance', 'stage action I have chosen the night course'],
  async run(context, { to, context: carried }) {
    const { core, cast, settings } = context;
    if (!settings.flags.stages) throw new UsageError('An admin has switched stages off in this channel.');
    const course = (await openConversation(context))?.course ?? initialState(cast);
    if (!to) {
      return {
        text: paragraphs(
          `The stage is **${plain(stageOf(cast, course).id)}**.`,
          bullets(cast.stages.map(({ id, instructions }) => `${typed(context, `stage ${id}`)} ${plain(instructions)}`)),
        ),
      };
    }
    if (carried && carried.length > LONGEST_CONTEXT) {
      throw new UsageError(`The context is over the limit of ${LONGEST_CONTEXT} characters. Shorten it.`);
    }
    // Worked out first, so that an unknown stage begins no conversation.
    const next = changeStage({ cast, course }, to, { carried: carried || undefined });
    await setConversationState(core, await upcomingConversation(context), next);
    return { text: `The stage is now **${plain(next.stage)}**.` };
  },
});
