import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import { changeStage } from '../features/stages/feature.js';

const LONGEST_CONTEXT = 500;

export const changeStageTool = defineTool({
  name: 'change_stage',
  description:
    'Moves the conversation to another stage. Use it rarely, when it has clearly moved on, and still write your message.',
  firstSpeakerOnly: true,
  applies: ({ cast, settings }) => settings.flags.stages && cast.stages.length > 1,
  input: ({ cast }) =>
    z.object({
      stage: z.enum(cast.stages.map(({ id }) => id)),
      context: z.string().optional().describe('One sentence to carry into that stage'),
    }),
  execute({ stage, context: carried }, context) {
    if (stage === context.course.stage) return {};
    const state = changeStage(context, stage, { carried: carried?.slice(0, LONGEST_CONTEXT) });
    return { effects: [{ type: 'state', state }] };
  },
});
