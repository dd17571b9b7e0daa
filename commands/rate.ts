import { UsageError } from '../src/domain/errors.js';
import { requestAnalysis } from '../src/features/learning/records.js';
import { loadMember } from '../src/store/spaces.js';
import { inEnglish } from '../src/text/messages.js';
import { defineCommand } from './shared/command.js';
import { lastNonEmptyConversation } from './shared/conversation.js';

export const rate = defineCommand({
  name: 'rate',
  description: inEnglish('command.rate'),
  details: inEnglish('command.rate.details'),
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'score',
      description: inEnglish('command.rate.score'),
      type: 'integer',
      min: 1,
      max: 5,
      required: true,
    },
  ],
  examples: ['rate 4'],
  async run(context, { score }) {
    const { core, space, actor, t } = context;
    const conversation = await lastNonEmptyConversation(context);
    if (!conversation) throw new UsageError(t('rate.nothing'));
    const { optedOut } = await loadMember(core.store, space.id, actor.id);
    if (optedOut) throw new UsageError(t('rate.optedOut'));
    await core.store.feedback.put({
      id: `${conversation.id}/${actor.id}`,
      space: space.id,
      conversation: conversation.id,
      person: actor.id,
      message: null,
      rating: score,
      storedAt: core.clock.now(),
    });
    await core.store.impressions.update({ conversation: conversation.id, person: actor.id }, { rating: score });
    await requestAnalysis(core.store, conversation.id);
    return { text: t('rate.done', { score }) };
  },
});
