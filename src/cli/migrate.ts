import { openDatabase, openSnapshot } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { copyStore, totalOf } from '../store/copy.js';
import { showRows } from './kit/progress.js';

/** Copies the embedded store to MongoDB, and leaves it as it is. */
export async function migrate(settings: Settings): Promise<void> {
  if (!settings.MONGODB_URI) {
    throw new UsageError('There is nowhere to migrate to. Set MONGODB_URI and REDIS_URL, and run this again.');
  }
  const { database: source } = await openSnapshot({ ...settings, MONGODB_URI: undefined });
  try {
    const target = await openDatabase(settings);
    const copying = copyStore(source, target, showRows);
    const counts = await copying.finally(target.close);
    console.log(
      counts
        ? `Copied ${totalOf(counts)} rows from ${source.label} to ${target.label}. The count of every table matches.`
        : `${source.label} has been migrated to ${target.label} already. Nothing was copied, so that newer data there is kept.`,
    );
  } finally {
    await source.close();
  }
}
