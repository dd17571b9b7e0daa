import type { Jobs } from '../../ports/jobs.js';
import type { Monitor } from '../../ports/monitor.js';
import type { Connection } from '../sqlite/connection.js';
import { openJobTable } from './job-table.js';
import { startWorker, type Worker } from './worker.js';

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
