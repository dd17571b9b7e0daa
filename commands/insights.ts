import { UsageError } from '../src/domain/errors.js';
import { describeInsight } from '../src/features/learning/admin/describe.js';
import {
  listInsights,
  mergeInsight,
  rewordInsight,
  setInsightRetired,
} from '../src/features/learning/admin/knowledge.js';
import { defineCommand } from './kit/command.js';
import { editingOf, listing, offering, whileLearningIsOff } from './kit/knowledge.js';
import { paragraphs } from './kit/wording.js';

const suggest = offering(async (scope) => {
  const lists = await Promise.all([listInsights(scope), listInsights(scope, true)]);
  return lists.flat().map(({ key, text }) => ({ id: key, name: text }));
});

export const insights = defineCommand({
  name: 'insights',
  description: 'List the lessons drawn from conversations, or reword, merge or retire one',
  details: 'Only those with a confidence over 0.7 are used. `retired` lists those that `restore` can bring back.',
  access: 'admin',
  options: [
    {
      name: 'action',
      description: 'What to do',
      type: 'word',
      choices: ['list', 'retired', 'reword', 'merge', 'retire', 'restore'],
    },
    { name: 'id', description: 'The insight', type: 'word', suggest },
    { name: 'to', description: 'Its new words, or the insight to merge it into', type: 'text' },
  ],
  examples: ['insights', 'insights retire 5f2c91ab'],
  async run(context, { action = 'list', id, to }) {
    const scope = editingOf(context);
    if (action === 'list' || action === 'retired') {
      const found = await listInsights(scope, action === 'retired');
      const rows = found.map((insight) => ({ id: insight.key, text: describeInsight(insight) }));
      const none =
        action === 'list' ? 'There are no insights yet. They come as conversations end.' : 'None is retired.';
      return { text: paragraphs(whileLearningIsOff(context), listing(rows) || none) };
    }
    if (!id) throw new UsageError(`Say which insight to ${action}.`);
    if (action === 'retire' || action === 'restore') {
      const { key, retired } = await setInsightRetired(scope, id, action === 'retire');
      return { text: `\`${key}\` is ${retired ? 'retired' : 'restored'}.` };
    }
    if (!to) throw new UsageError(action === 'reword' ? 'Give the new words too.' : 'Say what to merge it into.');
    const insight = await (action === 'reword' ? rewordInsight : mergeInsight)(scope, id, to);
    return { text: paragraphs('Saved.', listing([{ id: insight.key, text: describeInsight(insight) }])) };
  },
});
