import type { Core } from '../core/core.js';
import type { JobKind } from '../core/feature.js';
import type { Failure } from '../domain/bookkeeping.js';
import { CoterieError, messageOf, UnavailableError } from '../domain/errors.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Repeating } from '../util/async.js';
import { every } from '../util/async.js';

const BACKOFF = { first: SECOND, longest: 30 * SECOND };
/** Both must be reached, so that a busy channel does not use up its attempts in one short outage. */
const GIVE_UP = { attempts: 6, after: 2 * MINUTE };

function failureKey({ queue }: JobKind, key: string): string {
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

const SWEEP_EVERY = 3 * SECOND;

export function reportOutage({ monitor }: Core, error: unknown): void {
  monitor.event('dependencyDown', { cause: messageOf(error) });
  monitor.alert('backend', messageOf(error));
}

async function runOnce(core: Core, kind: JobKind, key: string): Promise<void> {
  try {
    await kind.run(key);
    await core.store.failures.delete({ id: failureKey(kind, key) });
  } catch (error) {
    // An outage is nobody's fault: the sweep queues the work again, as often as it takes.
    if (error instanceof UnavailableError) throw error;
    await recordFailure(core, kind, key, error);
  }
}

/** Saving work and queueing it are not one step, and a queue can be wiped, so what is due is queued again and again. */
async function sweep({ store, jobs, clock }: Core, kind: JobKind): Promise<void> {
  const now = clock.now();
  const [due, resting] = await Promise.all([
    kind.due(),
    store.failures.distinct('key', { queue: kind.queue, setAside: false, retryAt: { gt: now, lte: now + MINUTE } }),
  ]);
  const backingOff = new Set(resting);
  await Promise.all(
    due.filter((key) => !backingOff.has(key)).map((key) => jobs.add(kind.queue, key, { backlog: true })),
  );
}

/** Runs a kind of job in this process until the queue is closed, and sweeps for it until stopped. */
export function runJobs(core: Core, kind: JobKind): Repeating {
  const onError = (error: unknown): void => reportOutage(core, error);
  core.jobs.work(kind.queue, kind.concurrency, (key) => runOnce(core, kind, key).catch(onError));
  return every(SWEEP_EVERY, () => sweep(core, kind).catch(onError));
}
