import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import { searchMemory } from '../features/memory/prompt.js';

export const searchHistory = defineTool({
  name: 'search_history',
  description: 'Searches what was said to and by the cast before. Use it when asked about something not shown to you.',
  input: z.object({ question: z.string().trim().min(1).max(500).describe('With any names and dates that you know') }),
  activity: (_input, { t }) => t('tools.searching'),
  async execute({ question }, context) {
    const { lines, shown } = await searchMemory(context, question);
    return { result: lines.join('\n') || 'Nothing was found.', shown };
  },
});
