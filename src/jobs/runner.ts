import type { Core } from '../core.js';
import { messageOf, UnavailableError } from '../domain/errors.js';
import { MINUTE, SECOND } from '../domain/time.js';
import { every, type Repeating } from './every.js';
import { failureKey, recordFailure } from './failures.js';
import type { JobKind } from './kind.js';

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
