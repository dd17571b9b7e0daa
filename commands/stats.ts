import { describeStats, STATS_DAYS, spaceStats } from '../src/features/learning/admin/stats.js';
import { plain } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { editingOf, whileLearningIsOff } from './kit/knowledge.js';
import { bullets, paragraphs } from './kit/wording.js';

export const stats = defineCommand({
  name: 'stats',
  description: 'Show how conversations have gone, and whether playbooks help',
  access: 'admin',
  options: [
    {
      name: 'days',
      description: `How far back to look; ${STATS_DAYS.usual} unless you say`,
      type: 'integer',
      min: 1,
      max: STATS_DAYS.most,
    },
  ],
  examples: ['stats', 'stats 7'],
  async run(context, { days }) {
    const { headline, lines } = describeStats(await spaceStats(editingOf(context), days));
    return { text: paragraphs(whileLearningIsOff(context), headline, bullets(lines.map(plain))) };
  },
});
