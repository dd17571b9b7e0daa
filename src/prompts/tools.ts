import { z } from 'zod';
import type { Cast, ToolName } from '../domain/cast.js';
import type { Course } from '../domain/conversation.js';
import type { Jotting } from '../domain/memory.js';
import { GET_CONTEXT, NOTE_TOOLS } from '../memory/notes/tools.js';
import type { Completion, ToolSpec } from '../ports/model.js';
import { changeStage, stageOf } from '../routing/stages.js';

const LONGEST_CONTEXT = 500;
const NoteCall = z.object({ text: z.string().trim().min(1) });

/** What a model's tool calls come to. */
interface Effects {
  /** The course after them, if they changed it. */
  course: Course | undefined;
  jottings: Jotting[];
  wantsContext: boolean;
}

function stageChange(cast: Cast): z.ZodType<{ stage: string; context?: string }> {
  return z.object({
    stage: z.enum(cast.stages.map(({ id }) => id)),
    context: z.string().optional().describe('One sentence to carry into that stage'),
  });
}

function parametersOf(schema: z.ZodType): ToolSpec['parameters'] {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema);
  return parameters;
}

const CONTEXT_TOOLS: (ToolSpec & { name: ToolName })[] = [
  { ...GET_CONTEXT, parameters: parametersOf(z.object({})) },
  ...NOTE_TOOLS.map(({ name, description }) => ({
    name,
    description: `${description} Still write your message.`,
    parameters: parametersOf(NoteCall),
  })),
];

function stageTool(cast: Cast): ToolSpec {
  const description =
    'Moves the conversation to another stage. Use it rarely, when it has clearly moved on, and still write your message.';
  return { name: 'change_stage', description, parameters: parametersOf(stageChange(cast)) };
}

/** Only the cast's stage table grants a tool; nothing that is said can. */
export function offeredTools(cast: Cast, course: Course): ToolSpec[] | undefined {
  const granted = stageOf(cast, course).tools;
  const tools = [
    ...(cast.stages.length > 1 && granted.includes('change_stage') ? [stageTool(cast)] : []),
    ...CONTEXT_TOOLS.filter(({ name }) => granted.includes(name)),
  ];
  return tools.length > 0 ? tools : undefined;
}

/** A call that is not valid, or of a tool that the stage does not grant, changes nothing. */
export function runTools(cast: Cast, course: Course, calls: Completion['toolCalls']): Effects {
  const granted = stageOf(cast, course).tools;
  const callOf = (tool: ToolName): Completion['toolCalls'][number] | undefined =>
    granted.includes(tool) ? calls.find(({ name }) => name === tool) : undefined;
  const change = callOf('change_stage');
  const next = change && stageChange(cast).safeParse(change.input).data;
  const carried = next?.context?.slice(0, LONGEST_CONTEXT);
  return {
    course: next && next.stage !== course.stage ? changeStage({ cast, course }, next.stage, { carried }) : undefined,
    jottings: NOTE_TOOLS.flatMap(({ name, kind }) => {
      const call = callOf(name);
      const text = call && NoteCall.safeParse(call.input).data?.text;
      return text ? { kind, text } : [];
    }),
    wantsContext: callOf(GET_CONTEXT.name) !== undefined,
  };
}
