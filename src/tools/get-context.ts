import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import { allNoteLines } from '../features/memory/prompt.js';

export const getContext = defineTool({
  name: 'get_context',
  description: "Reads the person's whole working context: focus, open questions, goals, accomplishments and facts.",
  firstSpeakerOnly: true,
  input: z.object({}),
  execute: async (_input, context) => ({ result: (await allNoteLines(context)).join('\n') || 'Nothing is noted.' }),
});
