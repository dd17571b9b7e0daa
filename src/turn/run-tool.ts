import { z } from 'zod';
import type { Tool, ToolOutput } from '../core/tool.js';
import type { ReplyContext } from '../core/turn.js';
import { CoterieError, UnavailableError } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import type { ToolSpec } from '../ports/model.js';
import { ifWithin } from '../util/async.js';
import { bestEffort } from './notices.js';
import { linkPost } from './send.js';

export function schemaOf({ input }: Tool, context: ReplyContext): z.ZodType {
  return typeof input === 'function' ? input(context) : input;
}

export function specOf(tool: Tool, context: ReplyContext): ToolSpec {
  const { $schema: _, ...parameters } = tool.parameters ?? z.toJSONSchema(schemaOf(tool, context), { io: 'input' });
  return { name: tool.name, description: tool.description, parameters };
}

/** Posts what the persona is doing, as a stage action. */
export function showActivity(context: ReplyContext, activity: string, callNumber: number): Promise<void> {
  const { core, turn, persona, channel, lease, startedAt } = context;
  const { place } = channel;
  const key = `${turn.id}/${persona.id}/tool/${startedAt}/${callNumber}`;
  const posting = core
    .platform(place.platform)
    .post(place, { key, persona, text: `${activity}…`, kind: 'action' }, lease.signal)
    .then((postId) => linkPost(core, place, postId, { person: turn.person, persona: persona.id, message: null }));
  return bestEffort(core, place, posting);
}

/** What the model may be told of an error. An outage of the store is the turn's problem, and is thrown on. */
export function causeOf({ core, turn, lease }: ReplyContext, tool: Tool, error: unknown): string {
  if (error instanceof UnavailableError) throw error;
  if (!tool.needsConfirmation) lease.signal.throwIfAborted();
  const known = error instanceof CoterieError;
  // The message may quote the arguments, which are what someone said.
  core.monitor.event('toolFailed', { turn: turn.id, tool: tool.name, cause: (error as Error)?.constructor?.name });
  return known ? error.message : 'It met an error.';
}

/** Runs a tool within the time limit. One that changes something is not stopped halfway when its turn is. */
export async function execute(tool: Tool, input: unknown, context: ReplyContext): Promise<ToolOutput> {
  const { core, lease, channel } = context;
  const { toolTimeoutMs } = core.policy;
  const late = new AbortController();
  const signal = tool.needsConfirmation ? late.signal : AbortSignal.any([late.signal, lease.signal]);
  const output = await ifWithin(toolTimeoutMs, (async () => tool.execute(input, { ...context, signal }))());
  if (!output) {
    late.abort();
    const doubt = tool.needsConfirmation ? ', and may or may not have happened' : '';
    throw new CoterieError(`It timed out after ${toolTimeoutMs / SECOND} s${doubt}.`);
  }
  const { place } = channel;
  if (output.announcement)
    await bestEffort(core, place, core.platform(place.platform).announce(place, output.announcement));
  return output;
}
