import { z } from 'zod';
import type { Cast } from '../domain/cast.js';
import type { Course } from '../domain/conversation.js';
import type { Completion, ToolSpec } from '../ports/model.js';
import { changeStage, stageOf } from '../routing/stages.js';

const LONGEST_CONTEXT = 500;

function stageChange(cast: Cast): z.ZodType<{ stage: string; context?: string }> {
  return z.object({
    stage: z.enum(cast.stages.map(({ id }) => id)),
    context: z.string().optional().describe('One sentence to carry into that stage'),
  });
}

/** Only the cast's stage table grants a tool; nothing that is said can. */
export function offeredTools(cast: Cast, course: Course): ToolSpec[] | undefined {
  if (cast.stages.length < 2 || !stageOf(cast, course).tools.includes('change_stage')) return undefined;
  const { $schema: _, ...parameters } = z.toJSONSchema(stageChange(cast));
  const description =
    'Moves the conversation to another stage. Use it rarely, when it has clearly moved on, and still write your message.';
  return [{ name: 'change_stage', description, parameters }];
}

/** The course after a model's tool calls, if any was valid. A stage that it makes up changes nothing. */
export function runTools(cast: Cast, course: Course, calls: Completion['toolCalls']): Course | undefined {
  const { data } = stageChange(cast).safeParse(calls.find(({ name }) => name === 'change_stage')?.input);
  if (!data || data.stage === course.stage) return undefined;
  return changeStage({ cast, course }, data.stage, { carried: data.context?.slice(0, LONGEST_CONTEXT) });
}
