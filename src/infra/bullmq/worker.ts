import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { type Job, WaitingError, Worker, type WorkerOptions } from 'bullmq';
import { SECOND } from '../../domain/time.js';
import type { RedisLink } from './redis.js';

export interface Work {
  queue: string;
  prefix: string;
  concurrency: number;
  run: (key: string) => Promise<void>;
  report: (error: Error) => void;
}

/** A dead worker's job runs again within the lock's time and two checks, however often that has happened to it. */
const RECOVERY = {
  lockDuration: 6 * SECOND,
  lockRenewTime: 2 * SECOND,
  stalledInterval: SECOND,
  maxStalledCount: 1_000_000,
  runRetryDelay: SECOND / 2,
  drainDelay: 2,
} satisfies Partial<WorkerOptions>;

/** Returns the function that stops it. */
export function startWorker(redis: RedisLink, { queue, prefix, concurrency, run, report }: Work): () => Promise<void> {
  const running = new Map<string, Promise<void>>();
  let stopping = false;

  async function handle(job: Job<string>, token?: string): Promise<void> {
    const key = job.data;
    // When Redis has lost its data, it no longer knows that this key is running.
    while (running.has(key)) await running.get(key);
    if (stopping) {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    const finished = run(key).finally(() => running.delete(key));
    running.set(key, finished);
    await finished;
  }

  const worker = new Worker(queue, handle, { connection: redis.client, prefix, concurrency, ...RECOVERY });
  worker.on('error', report);

  // BullMQ's own graceful close waits for Redis for ever, so the draining is done here.
  return async () => {
    stopping = true;
    await worker.pause(true);
    await Promise.all(running.values());
    await nextTurnOfLoop();
    // Redis answers in order: after this, it has recorded the jobs as done. If it is away, they run once more.
    await redis.promptly(() => redis.client.ping()).catch(report);
    await worker.close(true);
  };
}
