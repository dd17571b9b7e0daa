import type { Core } from '../core.js';
import { ModelError, messageOf } from '../domain/errors.js';
import type { Completion, ModelRequest } from '../ports/model.js';
import { countTokens } from '../records/usage.js';

interface About {
  space: string;
  turn?: string;
}

/** Nobody waits for the bookkeeping. */
export function charge(core: Core, space: string, tokens: number): void {
  if (tokens === 0) return;
  countTokens(core, space, tokens).catch((error) => core.monitor.event('dependencyDown', { cause: messageOf(error) }));
}

/** Every model call goes through here, so that each is timed and logged. The caller owes a `charge`. */
export async function askOnCredit(core: Core, { turn }: About, request: ModelRequest): Promise<Completion> {
  const { purpose } = request;
  const startedAt = performance.now();
  try {
    const completion = await core.model.complete(request);
    const { tokens } = completion;
    core.monitor.event('modelCalled', { turn, purpose, tokens, ms: Math.round(performance.now() - startedAt) });
    return completion;
  } catch (error) {
    if (error instanceof ModelError) {
      core.monitor.event('modelFailed', { turn, purpose, fault: error.fault });
      core.monitor.alert(`model-${error.fault}`, error.message);
    }
    throw error;
  }
}

/** Calls the model, and charges the space. */
export async function askModel(core: Core, about: About, request: ModelRequest): Promise<Completion> {
  const completion = await askOnCredit(core, about, request);
  charge(core, about.space, completion.tokens);
  return completion;
}

/** Like `askModel`, where an answer is only worth having soon. Undefined if it fails or is late. */
export async function askModelWithin(
  ms: number,
  core: Core,
  about: About,
  request: ModelRequest & { signal: AbortSignal },
): Promise<Completion | undefined> {
  const deadline = AbortSignal.timeout(ms);
  try {
    return await askModel(core, about, { ...request, signal: AbortSignal.any([request.signal, deadline]) });
  } catch (error) {
    if (error instanceof ModelError || deadline.aborted) return undefined;
    throw error;
  }
}
