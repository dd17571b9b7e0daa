import { z } from 'zod';
import type { Completion } from '../../ports/model.js';
import { parsedJson } from '../../text/json.js';

type Calls = Completion['toolCalls'];

/** How local models write a call when the server's chat template fails to pick it out of the text. */
const WRITTEN_CALL = /<tool_call>([\s\S]*?)(?:<\/tool_call>|$)|^\s*(\{[\s\S]*\})\s*$/g;
const WrittenCall = z.union([
  z.object({ name: z.string(), arguments: z.looseObject({}) }),
  z
    .object({ name: z.string(), parameters: z.looseObject({}) })
    .transform(({ name, parameters }) => ({ name, arguments: parameters })),
]);

/** Nothing for arguments that were cut off, or never JSON. The text beside them may still be good. */
export function readToolCall(call: { name: string; arguments?: unknown }): Calls {
  const input = typeof call.arguments === 'string' ? parsedJson(call.arguments || '{}') : call.arguments;
  return input === undefined ? [] : [{ name: call.name, input }];
}

/** Takes calls out of the text, where they would be posted as the persona's words. */
export function withoutWrittenCalls(content: string): { text: string; calls: Calls } {
  const calls: Calls = [];
  const text = content.replace(WRITTEN_CALL, (whole, tagged: string | undefined, bare: string) => {
    const call = WrittenCall.safeParse(parsedJson(tagged ?? bare)).data;
    if (call) calls.push(...readToolCall(call));
    return call || tagged !== undefined ? '' : whole;
  });
  return { text, calls };
}
