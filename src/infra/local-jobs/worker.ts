import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { messageOf } from '../../domain/errors.js';
import type { Monitor } from '../../ports/monitor.js';
import { HOLD_MS, type JobTable } from './job-table.js';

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
    // If this fails, the hold runs out and the job runs again.
    await table.finish(queue, key).catch(report);
    running.delete(key);
    wake();
  }

  async function fillFreePlaces(): Promise<void> {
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
      await fillFreePlaces().catch(report);
    }
    filling = undefined;
  }

  function wake(): void {
    woken = true;
    filling ??= fillWhileWoken();
  }

  const poll = setInterval(wake, POLL_MS);
  const heartbeat = setInterval(() => {
    if (running.size > 0) table.keepHolding(queue, [...running.keys()]).catch(report);
  }, HOLD_MS / 4);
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
