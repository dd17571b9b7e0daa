import { randomUUID } from 'node:crypto';
import { type JobsOptions, Queue } from 'bullmq';
import { messageOf } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Jobs } from '../../ports/jobs.js';
import type { Monitor } from '../../ports/monitor.js';
import { connectRedis } from './redis.js';
import { startWorker } from './worker.js';

const PREFIX = 'coterie';
const REPORT_EVERY_MS = 10 * SECOND;

function jobOptions(key: string, backlog: boolean): JobsOptions {
  return {
    // BullMQ's own ids count from 1 again when Redis is emptied, and would collide with jobs that are still running.
    jobId: randomUUID(),
    deduplication: { id: Buffer.from(JSON.stringify(key)).toString('base64url'), keepLastIfActive: true },
    // Jobs with any priority wait behind those with none.
    priority: backlog ? 1 : undefined,
    removeOnComplete: true,
    removeOnFail: true,
  };
}

export async function openBullJobs(url: string, monitor: Monitor): Promise<Jobs> {
  const redis = await connectRedis(url);
  const queues = new Map<string, Queue>();
  const stoppers: (() => Promise<void>)[] = [];
  let closing: Promise<void> | undefined;
  let reportedAt = -Infinity;

  /** Every connection fails several times a second during an outage. */
  function report(error: Error): void {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    monitor.event('dependencyDown', { dependency: 'queue', cause: messageOf(error) || 'Redis cannot be reached' });
  }

  function queueNamed(name: string): Queue {
    let queue = queues.get(name);
    if (!queue) {
      // BullMQ refuses a colon in a name.
      queue = new Queue(encodeURIComponent(name), { connection: redis.client, prefix: PREFIX });
      queues.set(name, queue.on('error', report));
    }
    return queue;
  }

  async function close(): Promise<void> {
    await Promise.all(stoppers.map((stop) => stop()));
    redis.close();
  }

  return {
    async add(queue, key, { backlog = false } = {}) {
      await redis.promptly(() => queueNamed(queue).add('wake', key, jobOptions(key, backlog)));
    },
    work(queue, concurrency, run) {
      stoppers.push(startWorker(redis, { queue: encodeURIComponent(queue), prefix: PREFIX, concurrency, run, report }));
    },
    depth: (queue) => redis.promptly(() => queueNamed(queue).getJobCountByTypes('waiting', 'prioritized', 'active')),
    async ping() {
      await redis.promptly(() => redis.client.ping());
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
