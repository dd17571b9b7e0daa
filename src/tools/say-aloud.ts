import { z } from 'zod';
import { defineTool } from '../core/tool.js';

/** Every persona is granted it where replies can be spoken. */
export const sayAloud = defineTool({
  name: 'say_aloud',
  description: 'Adds a recording of your reply, in your voice, beside its text. Only when they ask to hear it.',
  input: z.object({}),
  execute: () => ({ effects: [{ type: 'speech' }] }),
});
