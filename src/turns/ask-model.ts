import type { Core } from '../core.js';
import { ModelError, messageOf } from '../domain/errors.js';
import type { Completion, ModelRequest } from '../ports/model.js';
import { countTokens } from '../records/usage.js';

/** Every model call goes through here, so that each is timed, logged and charged to its space. */
export async function askModel(
  core: Core,
  { space, turn }: { space: string; turn?: string },
  request: ModelRequest,
): Promise<Completion> {
  const { purpose } = request;
  const startedAt = performance.now();
  try {
    const completion = await core.model.complete(request);
    const { tokens } = completion;
    core.monitor.event('modelCalled', { turn, purpose, tokens, ms: Math.round(performance.now() - startedAt) });
    // The reply does not wait for the bookkeeping.
    countTokens(core, space, tokens).catch((error) =>
      core.monitor.event('dependencyDown', { cause: messageOf(error) }),
    );
    return completion;
  } catch (error) {
    if (error instanceof ModelError) {
      core.monitor.event('modelFailed', { turn, purpose, fault: error.fault });
      core.monitor.alert(`model-${error.fault}`, error.message);
    }
    throw error;
  }
}

/** Like `askModel`, where an answer is only worth having soon. Undefined if it fails or is late. */
export async function askModelWithin(
  ms: number,
  core: Core,
  about: { space: string; turn: string },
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
