import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../domain/errors.js';
import { FEATURES } from '../features/list.js';
import { checkBinary } from '../infra/sqlite/errors.js';
import type { Database } from '../ports/database.js';
import type { Jobs } from '../ports/jobs.js';
import type { Monitor } from '../ports/monitor.js';
import { refuseIfHalfFilled, type Snapshot } from '../store/copy.js';
import { openStore, type Store } from '../store/store.js';
import type { Settings } from './settings.js';

export interface Backend {
  store: Store;
  jobs: Jobs;
  /** Waits for the jobs that are running and then for `lastWrites`, and disconnects. */
  close(lastWrites?: () => Promise<void>): Promise<void>;
}

/** A database, and the way to the queue that goes with it. */
interface Pair {
  database: Database;
  openJobs(monitor: Monitor): Promise<Jobs>;
}

export const embeddedFile = (settings: Settings): string => resolve(settings.COTERIE_DATA_DIR, 'coterie.db');

async function embedded(file: string, key: string | undefined): Promise<Pair> {
  checkBinary();
  const { connect } = await import('../infra/sqlite/connection.js');
  const { sqliteDatabase } = await import('../infra/sqlite/database.js');
  const { openLocalJobs } = await import('../infra/local-jobs.js');
  const connection = await connect(file, { key });
  return { database: sqliteDatabase(connection), openJobs: (monitor) => openLocalJobs(connection, monitor) };
}

export async function openRedisJobs(redisUrl: string, monitor: Monitor): Promise<Jobs> {
  return (await import('../infra/bullmq/jobs.js')).openBullJobs(redisUrl, monitor);
}

async function servers(mongoUri: string, redisUrl: string): Promise<Pair> {
  const { connectMongo } = await import('../infra/mongo/database.js');
  return { database: await connectMongo(mongoUri), openJobs: (monitor) => openRedisJobs(redisUrl, monitor) };
}

function connectPair(settings: Settings): Promise<Pair> {
  const { MONGODB_URI, REDIS_URL } = settings;
  return MONGODB_URI && REDIS_URL
    ? servers(MONGODB_URI, REDIS_URL)
    : embedded(embeddedFile(settings), settings.COTERIE_ENCRYPTION_KEY);
}

async function readyStore(database: Database): Promise<Store> {
  const store = await openStore(database, Object.assign({}, ...FEATURES.map(({ tables }) => tables)));
  await refuseIfHalfFilled(database);
  return store;
}

/** Picks the back end by the settings, and loads the SDKs of that one only. */
export async function openBackend(settings: Settings, monitor: Monitor): Promise<Backend> {
  const { database, openJobs } = await connectPair(settings);
  try {
    const store = await readyStore(database);
    const jobs = await openJobs(monitor);
    return { store, jobs, close: (lastWrites) => jobs.close().then(lastWrites).finally(database.close) };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** The store without the queue. */
export async function openStoreAlone(settings: Settings): Promise<Store> {
  const database = await openDatabase(settings);
  return readyStore(database).catch(async (error) => {
    await database.close();
    throw error;
  });
}

/** The database alone, as it is, for the commands that fill it. */
export async function openDatabase(settings: Settings): Promise<Database> {
  return (await connectPair(settings)).database;
}

/** The store in today's format, for the commands that copy it. */
export async function openSnapshot(settings: Settings): Promise<Snapshot> {
  const file = embeddedFile(settings);
  if (!settings.MONGODB_URI && !existsSync(file)) {
    throw new UsageError(`There is no database at ${file}. Set COTERIE_DATA_DIR to the folder that the bot uses.`);
  }
  await (await openStoreAlone(settings)).database.close();
  return settings.MONGODB_URI
    ? (await import('../infra/mongo/database.js')).snapshotMongo(settings.MONGODB_URI)
    : (await import('../infra/sqlite/database.js')).snapshotSqlite(file, settings.COTERIE_ENCRYPTION_KEY);
}
