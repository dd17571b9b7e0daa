import { join } from 'node:path';
import type { Jobs } from '../ports/jobs.js';
import type { Monitor } from '../ports/monitor.js';
import { openStore, type Store } from '../store/store.js';
import type { Settings } from './settings.js';

export interface Backend {
  store: Store;
  jobs: Jobs;
  /** Waits for the jobs that are running, then disconnects. */
  close(): Promise<void>;
}

export async function openBackend(settings: Settings, monitor: Monitor): Promise<Backend> {
  const { connect } = await import('../infra/sqlite/connection.js');
  const { sqliteDatabase } = await import('../infra/sqlite/database.js');
  const { openLocalJobs } = await import('../infra/local-jobs/jobs.js');
  const connection = await connect(join(settings.COTERIE_DATA_DIR, 'coterie.db'));
  const store = await openStore(sqliteDatabase(connection));
  const jobs = await openLocalJobs(connection, monitor);
  return {
    store,
    jobs,
    async close() {
      await jobs.close();
      await store.database.close();
    },
  };
}
