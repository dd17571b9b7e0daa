import type { Database } from '../ports/database.js';

export async function createDashboardTables(database: Database): Promise<void> {
  await database.createTable('passes', [['expiresAt'], ['space', 'person']]);
  await database.createTable('turns', [['space', 'public', 'storedAt']]);
}
