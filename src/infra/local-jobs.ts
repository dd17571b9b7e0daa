import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { messageOf } from '../domain/errors.js';
import type { Jobs } from '../ports/jobs.js';
import type { Monitor } from '../ports/monitor.js';
import type { Connection } from './sqlite/connection.js';

/** The queue's rows. A process locks a job while it runs, and any other may take it once the lock has expired. */
interface JobTable {
  add(queue: string, key: string, backlog: boolean): Promise<void>;
  /** Locks the next job that is not among `running`. */
  take(queue: string, running: string[]): Promise<string | undefined>;
  renewLocks(queue: string, running: string[]): Promise<void>;
  finish(queue: string, key: string): Promise<void>;
  count(queue: string): Promise<number>;
}

const LOCK_MS = 6000;

/** `key` is JSON, so that any text survives. `again` records that the key was added while it ran. */
const SCHEMA = [
  `CREATE TABLE IF NOT EXISTS _jobs (
    position INTEGER PRIMARY KEY, queue TEXT NOT NULL, key TEXT NOT NULL, backlog INTEGER NOT NULL,
    holder TEXT, heldUntil INTEGER NOT NULL DEFAULT 0, again INTEGER NOT NULL DEFAULT 0, UNIQUE (queue, key))`,
  'CREATE INDEX IF NOT EXISTS "_jobs:order" ON _jobs (queue, backlog, position)',
];

const ADD = `
  INSERT INTO _jobs (queue, key, backlog) VALUES (?, ?, ?)
  ON CONFLICT DO UPDATE SET again = 1, backlog = excluded.backlog WHERE holder IS NOT NULL`;

/** As in `timeLeft`, a lock that ends too far ahead was set before the clock was put back, and counts as expired. */
const NEXT = `
  SELECT position FROM _jobs
  WHERE queue = ? AND heldUntil - ? NOT BETWEEN 1 AND ${2 * LOCK_MS} AND key NOT IN (SELECT value FROM json_each(?))
  ORDER BY backlog, position LIMIT 1`;

const TAKE = `UPDATE _jobs SET holder = ?, heldUntil = ?, again = 0 WHERE position = (${NEXT}) RETURNING key`;

const RENEW_LOCKS = `
  UPDATE _jobs SET heldUntil = ? WHERE queue = ? AND holder = ? AND key IN (SELECT value FROM json_each(?))`;

const HELD = 'WHERE queue = ? AND key = ? AND holder = ?';
const REQUEUE = `
  UPDATE _jobs SET holder = NULL, heldUntil = 0, again = 0, position = (SELECT max(position) + 1 FROM _jobs) ${HELD}`;

export async function openJobTable(connection: Connection): Promise<JobTable> {
  const holder = randomUUID();
  const listOf = (keys: string[]): string => JSON.stringify(keys.map((key) => JSON.stringify(key)));
  const exists = await connection.read((sql) => sql.column("SELECT 1 FROM sqlite_schema WHERE name = '_jobs'"));
  if (exists.length === 0) await connection.write((sql) => SCHEMA.map((statement) => sql.run(statement)));

  return {
    async add(queue, key, backlog) {
      await connection.write((sql) => sql.run(ADD, [queue, JSON.stringify(key), Number(backlog)]));
    },

    async take(queue, running) {
      const skipped = listOf(running);
      // Looking first spares an idle worker the write lock.
      const waiting = await connection.read((sql) => sql.column(NEXT, [queue, Date.now(), skipped]));
      if (waiting.length === 0) return undefined;
      const [key] = await connection.write((sql) =>
        sql.column(TAKE, [holder, Date.now() + LOCK_MS, queue, Date.now(), skipped]),
      );
      return key === undefined ? undefined : JSON.parse(key);
    },

    async renewLocks(queue, running) {
      await connection.write((sql) => sql.run(RENEW_LOCKS, [Date.now() + LOCK_MS, queue, holder, listOf(running)]));
    },

    async finish(queue, key) {
      const job = [queue, JSON.stringify(key), holder];
      await connection.write((sql) => sql.run(`DELETE FROM _jobs ${HELD} AND NOT again`, job) || sql.run(REQUEUE, job));
    },

    async count(queue) {
      const text = 'SELECT count(*) FROM _jobs WHERE queue = ?';
      const [count = 0] = await connection.read((sql) => sql.column<number>(text, [queue]));
      return count;
    },
  };
}

export interface Worker {
  readonly queue: string;
  wake(): void;
  close(): Promise<void>;
}

export interface WorkerOptions {
  queue: string;
  concurrency: number;
  run: (key: string) => Promise<void>;
}

/** Only jobs from other processes wait for this: those added here wake the worker at once. */
const POLL_MS = 500;

export function startWorker(table: JobTable, monitor: Monitor, { queue, concurrency, run }: WorkerOptions): Worker {
  const running = new Map<string, Promise<void>>();
  let filling: Promise<void> | undefined;
  let woken = false;
  let closed = false;

  function report(error: unknown): void {
    monitor.event('dependencyDown', { dependency: 'queue', cause: messageOf(error) });
  }

  async function runJob(key: string): Promise<void> {
    await run(key);
    // If this fails, the lock expires and the job runs again.
    await table.finish(queue, key).catch(report);
    running.delete(key);
    wake();
  }

  async function fillFreeSlots(): Promise<void> {
    while (!closed && running.size < concurrency) {
      const key = await table.take(queue, [...running.keys()]);
      if (key === undefined) return;
      running.set(key, runJob(key));
    }
  }

  async function fillWhileWoken(): Promise<void> {
    while (woken) {
      // SQLite never yields, so a long queue would otherwise starve sockets and timers.
      await nextTurnOfLoop();
      woken = false;
      await fillFreeSlots().catch(report);
    }
    filling = undefined;
  }

  function wake(): void {
    woken = true;
    filling ??= fillWhileWoken();
  }

  const poll = setInterval(wake, POLL_MS);
  const heartbeat = setInterval(() => {
    if (running.size > 0) table.renewLocks(queue, [...running.keys()]).catch(report);
  }, LOCK_MS / 4);
  wake();

  return {
    queue,
    wake,
    async close() {
      closed = true;
      clearInterval(poll);
      await filling;
      await Promise.all(running.values());
      clearInterval(heartbeat);
    },
  };
}

/** A queue in the embedded database, so that it survives restarts and other processes can share it. */
export async function openLocalJobs(connection: Connection, monitor: Monitor): Promise<Jobs> {
  const table = await openJobTable(connection);
  const workers: Worker[] = [];

  return {
    async add(queue, key, { backlog = false } = {}) {
      await table.add(queue, key, backlog);
      for (const worker of workers) if (worker.queue === queue) worker.wake();
    },
    work(queue, concurrency, run) {
      workers.push(startWorker(table, monitor, { queue, concurrency, run }));
    },
    depth: (queue) => table.count(queue),
    async ping() {
      await table.count('');
    },
    async close() {
      await Promise.all(workers.map((worker) => worker.close()));
    },
  };
}
