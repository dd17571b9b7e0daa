import { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import type { Database } from '../ports/database.js';
import { createDashboardTables } from './dashboard-tables.js';
import { createKnowledgeTables } from './knowledge-tables.js';
import { createMemoryTables } from './memory-tables.js';

/** Runs on both databases. It may be cut off, or run by two processes at once, so it must be safe to repeat. */
export type Migration = (database: Database) => Promise<void>;

async function createFirstTables(database: Database): Promise<void> {
  await database.createTable('spaces', []);
  await database.createTable('cards', [['space']]);
  await database.createTable('members', [['space', 'optedOut']]);
  await database.createTable('channels', [
    ['space', 'seenUntil'],
    ['platform', 'seenUntil'],
  ]);
  await database.createTable('conversations', [
    ['channel', 'number'],
    ['state', 'storedAt'],
    ['summaryDue'],
    ['space', 'storedAt'],
  ]);
  await database.createTable('messages', [
    ['channel', 'state', 'turn', 'arrival'],
    ['state', 'platform', 'space'],
    ['conversation', 'turn', 'arrival'],
    ['conversation', 'storedAt'],
    ['channel', 'conversation', 'turn', 'arrival'],
    ['space', 'person', 'storedAt', 'arrival'],
    ['space', 'storedAt'],
  ]);
  await database.createTable('posts', [['message'], ['space', 'person'], ['space', 'storedAt']]);
  await database.createTable('turns', [
    ['channel', 'number'],
    ['channel', 'conversation', 'number'],
    ['space', 'person', 'storedAt'],
    ['answered', 'storedAt'],
    ['space', 'storedAt'],
  ]);
  await database.createTable('feedback', [['conversation'], ['space', 'person', 'storedAt'], ['space', 'storedAt']]);
  await database.createTable('tallies', [['expiresAt']]);
  await database.createTable('marks', [['expiresAt']]);
  await database.createTable('failures', [['setAside', 'queue']]);
}

/** A store's format version is the number of these that it has been through. Released ones never change. */
const MIGRATIONS: readonly Migration[] = [
  createFirstTables,
  createKnowledgeTables,
  createDashboardTables,
  createMemoryTables,
];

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
