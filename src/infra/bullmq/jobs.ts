import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import type { Job, JobsOptions, WorkerOptions } from 'bullmq';
import { Queue, WaitingError, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { CoterieError } from '../../domain/errors.js';
import { messageOf, UnavailableError, UsageError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Jobs } from '../../ports/jobs.js';
import type { Monitor } from '../../ports/monitor.js';
import { createCooldown, within } from '../../util/async.js';

interface RedisConnection {
  /** Waits out any outage, as BullMQ's workers need. */
  client: Redis;
  /** For callers that must not wait: throws `UnavailableError` at once if Redis is down, and after 3 s if it hangs. */
  failFast<Result>(call: () => Promise<Result>): Promise<Result>;
  /** Also ends the reconnecting of the copies that BullMQ makes of the client. */
  close(): void;
}

const PREFIX = 'coterie';
const TIMEOUT_MS = 3 * SECOND;
const RECONNECT_MS = 250;

function labelOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.host && /^\/?\d*$/.test(parsed.pathname) && !`${parsed.search}${parsed.hash}`.includes('@')) {
    return `Redis at ${parsed.host}`;
  }
  throw new UsageError(
    'REDIS_URL is not a valid address. Write it as redis://:password@host:6379/0, with any of @ : / ? # % in the password percent-encoded.',
  );
}

function outage(label: string, error: unknown): UnavailableError {
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
  return new UnavailableError(`${label} is not available (${cause}). Check that it is running, and REDIS_URL.`);
}

function explainAtStart(label: string, error: unknown): CoterieError {
  const message = messageOf(error);
  if (/^(NOAUTH|WRONGPASS|NOPERM)|AUTH/.test(message)) {
    return new UsageError(`${label} refused access. Check the user and the password in REDIS_URL.`);
  }
  if (message.includes('DB index')) return new UsageError(`${label} has no such database. Check the end of REDIS_URL.`);
  return outage(label, error);
}

async function connectRedis(url: string): Promise<RedisConnection> {
  const label = labelOf(url);
  let open = false;
  // ioredis decodes the password, and would choke on a percent sign that stands for itself.
  const client = new Redis(url.replace(/%(?![\da-f]{2})/gi, '%25'), {
    maxRetriesPerRequest: null,
    connectTimeout: TIMEOUT_MS,
    disconnectTimeout: 0,
    retryStrategy: () => (open ? RECONNECT_MS : null),
    // After a failover the old primary still answers, as a replica.
    reconnectOnError: (error) => error.message.startsWith('READONLY'),
  });
  // Failures reach us through calls and through BullMQ. With no listener, ioredis would print each one.
  client.on('error', () => {});

  try {
    await within(TIMEOUT_MS, once(client, 'ready'));
  } catch (error) {
    client.disconnect();
    throw explainAtStart(label, error);
  }
  open = true;

  return {
    client,
    async failFast(call) {
      if (!open || client.status !== 'ready') throw outage(label, 'not connected');
      return within(TIMEOUT_MS, call()).catch((error) => Promise.reject(outage(label, error)));
    },
    close() {
      open = false;
      client.disconnect();
    },
  };
}

export interface Work {
  queue: string;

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
export function startWorker(redis: RedisConnection, { queue, concurrency, run, report }: Work): () => Promise<void> {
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

  const worker = new Worker(queue, handle, { connection: redis.client, prefix: PREFIX, concurrency, ...RECOVERY });
  worker.on('error', report);

  // BullMQ's own graceful close waits for Redis for ever, so the draining is done here.
  return async () => {
    stopping = true;
    await worker.pause(true);
    await Promise.all(running.values());
    await nextTurnOfLoop();
    // Redis answers in order: after this, it has recorded the jobs as done. If it is down, they run once more.
    await redis.failFast(() => redis.client.ping()).catch(report);
    await worker.close(true);
  };
}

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
  const quiet = createCooldown(REPORT_EVERY_MS);

  /** Throttled, because every connection fails several times a second during an outage. */
  function report(error: Error): void {
    if (quiet.lasts()) return;
    quiet.begin();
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
      await redis.failFast(() => queueNamed(queue).add('wake', key, jobOptions(key, backlog)));
    },
    work(queue, concurrency, run) {
      stoppers.push(startWorker(redis, { queue: encodeURIComponent(queue), concurrency, run, report }));
    },
    depth: (queue) => redis.failFast(() => queueNamed(queue).getJobCountByTypes('waiting', 'prioritized', 'active')),
    async ping() {
      await redis.failFast(() => redis.client.ping());
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
