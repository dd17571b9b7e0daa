import { UsageError } from '../src/domain/errors.js';
import { requestAnalysis } from '../src/features/learning/records.js';
import { loadMember } from '../src/store/spaces.js';
import { defineCommand } from './shared/command.js';
import { lastNonEmptyConversation } from './shared/conversation.js';

export const rate = defineCommand({
  name: 'rate',
  description: 'Rate this conversation',
  details: 'With none open, it rates the last one. To rate one reply, react to it with 👍 or 👎.',
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'score',
      description: 'From 1, no use, to 5, very helpful',
      type: 'integer',
      min: 1,
      max: 5,
      required: true,
    },
  ],
  examples: ['rate 4'],
  async run(context, { score }) {
    const { core, space, actor } = context;
    const conversation = await lastNonEmptyConversation(context);
    if (!conversation) throw new UsageError('There is no conversation here to rate.');
    const { optedOut } = await loadMember(core.store, space.id, actor.id);
    if (optedOut) throw new UsageError('You have opted out, so your ratings are not kept.');
    await core.store.feedback.put({
      id: `${conversation.id}/${actor.id}`,
      space: space.id,
      conversation: conversation.id,
      person: actor.id,
      message: null,
      rating: score,
      storedAt: core.clock.now(),
    });
    await requestAnalysis(core.store, conversation.id);
    return { text: `Thank you. You rated this conversation ${score} out of 5.` };
  },
});
