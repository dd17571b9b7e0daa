import type { Core } from '../core.js';
import type { Failure } from '../domain/bookkeeping.js';
import { CoterieError, messageOf } from '../domain/errors.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { JobKind } from './kind.js';

const BACKOFF = { first: SECOND, longest: 30 * SECOND };
/** Both must be reached, so that a busy channel does not use up its attempts in one short outage. */
const GIVE_UP = { attempts: 6, after: 2 * MINUTE };

export function failureKey({ queue }: JobKind, key: string): string {
  return `${queue}/${key}`;
}

/** Only our own errors are sure to hold nothing that anyone said, so of any other only its kind and origin are kept. */
function describe(error: unknown): string {
  if (error instanceof CoterieError || !(error instanceof Error)) return messageOf(error);
  return `${error.name} ${
    error.stack
      ?.split('\n')
      .find((line) => /^\s+at /.test(line))
      ?.trim() ?? ''
  }`.trim();
}

/** Counts a failed run. The sweep queues it again after a pause, until it has failed for too long. */
export async function recordFailure(core: Core, kind: JobKind, key: string, error: unknown): Promise<void> {
  const { store, clock, monitor } = core;
  const { queue } = kind;
  const id = failureKey(kind, key);
  const now = clock.now();
  const before = await store.failures.get(id);
  const attempts = (before?.attempts ?? 0) + 1;
  const wait = Math.min(BACKOFF.longest, BACKOFF.first * 2 ** (attempts - 1));
  const cause = describe(error);
  const firstAt = before?.firstAt ?? now;
  const failure: Failure = { id, queue, key, attempts, firstAt, retryAt: now + wait, setAside: false, error: cause };

  if (attempts < GIVE_UP.attempts || now - firstAt < GIVE_UP.after) {
    await store.failures.put(failure);
    monitor.event('jobFailed', { queue, key, attempts, cause });
    return;
  }
  // Under an id of its own, because the same key goes on to run other work.
  await store.failures.put({ ...failure, id: `${id}/aside`, setAside: true });
  await kind.setAside(key);
  await store.failures.delete({ id });
  monitor.event('jobSetAside', { queue, key, attempts, cause });
  monitor.alert(
    'set-aside',
    `A job kept failing and was set aside: ${cause} See "coterie doctor", then run "coterie jobs retry".`,
  );
}

/** Makes the work that was set aside due again. Returns how many jobs that was. */
export async function retrySetAside({ store }: Core, kinds: JobKind[]): Promise<number> {
  let retried = 0;
  for (const { id, queue, key } of await store.failures.find({ setAside: true })) {
    const kind = kinds.find((candidate) => candidate.queue === queue);
    if (!kind) continue;
    await kind.restore(key);
    await store.failures.delete({ id });
    retried++;
  }
  return retried;
}
