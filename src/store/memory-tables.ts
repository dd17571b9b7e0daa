import type { Database } from '../ports/database.js';

export async function createMemoryTables(database: Database): Promise<void> {
  await database.createTable('conversations', [['notesDue']]);
  await database.createTable('memories', [
    ['scope', 'order'],
    ['scope', 'stamp', 'order'],
    ['scope', 'person', 'order'],
    ['conversation', 'noted', 'order'],
    ['noted', 'storedAt'],
    ['embedder'],
    ['space', 'person', 'storedAt'],
    ['space', 'storedAt'],
  ]);
  await database.createTable('erasures', [['scope', 'stamp'], ['stamp']]);
  await database.createTable('notes', [
    ['scope', 'person'],
    ['conversation'],
    ['source', 'person', 'at'],
    ['space', 'person', 'storedAt'],
    ['space', 'storedAt'],
    ['kind', 'usedAt'],
  ]);
}
