import type { Database } from '../ports/database.js';

export async function createKnowledgeTables(database: Database): Promise<void> {
  await database.createTable('archetypes', [['space', 'cast']]);
  await database.createTable('playbooks', [['space', 'cast']]);
  await database.createTable('playbookVersions', [
    ['playbook', 'version'],
    ['space', 'person'],
  ]);
  await database.createTable('insights', [
    ['space', 'cast', 'retired', 'confidence'],
    ['space', 'cast', 'retired', 'archetype', 'confidence'],
    ['space', 'cast', 'retired', 'archetype', 'category', 'confidence'],
    ['space', 'cast', 'topic', 'confidence'],
    ['space', 'updatedAt'],
  ]);
  await database.createTable('knowledgeEdits', [
    ['space', 'cast', 'at'],
    ['space', 'person'],
  ]);
  await database.createTable('experiences', [
    ['conversation'],
    ['space', 'storedAt'],
    ['space', 'cast', 'storedAt'],
    ['space', 'person', 'storedAt'],
    ['space', 'arm', 'rated', 'storedAt'],
  ]);
  await database.createTable('learningDays', [['space', 'day']]);
  await database.createTable('reviews', [['due']]);
  await database.createTable('conversations', [['learningDue'], ['insights']]);
}
