import { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import type { Database } from '../ports/database.js';
import { createFirstFormat } from './first-format.js';

/** Runs on both databases. It may be cut off, or run by two processes at once, so it must be safe to repeat. */
export type Migration = (database: Database) => Promise<void>;

async function addCitations(database: Database): Promise<void> {
  await database.createTable('citations', [
    ['source'],
    ['sourceConversation'],
    ['conversation'],
    ['space', 'storedAt'],
  ]);
}

/** A store's format version is the number of these that it has been through. Released ones never change. */
const MIGRATIONS: readonly Migration[] = [createFirstFormat, addCitations];

export const FORMAT_VERSION = MIGRATIONS.length;

const Format = z.object({ id: z.string(), version: z.number() });

export async function migrate(database: Database, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  await database.createTable('meta', []);
  const meta = database.table('meta', Format.parse);
  const found = (await meta.get('format'))?.version ?? 0;
  if (found > migrations.length) {
    throw new UsageError(
      `${database.label} has format ${found}, and this Coterie reads up to ${migrations.length}. Upgrade Coterie, or restore a backup made by this version.`,
    );
  }
  if (found === 0) await meta.insert({ id: 'format', version: 0 });
  for (const [version, migration] of migrations.entries()) {
    if (version < found) continue;
    await migration(database);
    await meta.patch({ id: 'format', version }, { version: version + 1 });
  }
}
