import type { Database } from '../ports/database.js';

/** The tables of the first release, each with its indexes. What comes later goes in a migration of its own. */
const TABLES: Record<string, string[][]> = {
  spaces: [],
  cards: [['space']],
  members: [['space', 'optedOut']],
  channels: [['space', 'seenUntil'], ['platform', 'seenUntil'], ['parent']],
  conversations: [
    ['channel', 'number'],
    ['state', 'storedAt'],
    ['summaryDue'],
    ['space', 'storedAt'],
    ['learningDue'],
    ['insights'],
    ['notesDue'],
  ],
  messages: [
    ['channel', 'state', 'turn', 'arrival'],
    ['state', 'platform', 'space'],
    ['conversation', 'turn', 'arrival'],
    ['conversation', 'storedAt'],
    ['channel', 'conversation', 'turn', 'arrival'],
    ['space', 'person', 'storedAt', 'arrival'],
    ['space', 'storedAt'],
  ],
  posts: [['message'], ['space', 'person'], ['space', 'storedAt']],
  turns: [
    ['channel', 'number'],
    ['channel', 'conversation', 'number'],
    ['space', 'person', 'storedAt'],
    ['answered', 'storedAt'],
    ['space', 'storedAt'],
    ['space', 'public', 'storedAt'],
  ],
  feedback: [['conversation'], ['space', 'person', 'storedAt'], ['space', 'storedAt']],
  memories: [
    ['scope', 'order'],
    ['scope', 'stamp', 'order'],
    ['scope', 'person', 'order'],
    ['conversation', 'noted', 'order'],
    ['noted', 'storedAt'],
    ['embedder'],
    ['space', 'person', 'storedAt'],
    ['space', 'storedAt'],
  ],
  erasures: [['scope', 'stamp'], ['stamp']],
  notes: [
    ['scope', 'person'],
    ['conversation'],
    ['source', 'person', 'at'],
    ['space', 'person', 'storedAt'],
    ['space', 'storedAt'],
    ['kind', 'usedAt'],
  ],
  archetypes: [['space', 'cast']],
  playbooks: [['space', 'cast']],
  playbookVersions: [
    ['playbook', 'version'],
    ['space', 'person'],
  ],
  insights: [
    ['space', 'cast', 'retired', 'confidence'],
    ['space', 'cast', 'retired', 'archetype', 'confidence'],
    ['space', 'cast', 'retired', 'archetype', 'category', 'confidence'],
    ['space', 'cast', 'topic', 'confidence'],
    ['space', 'updatedAt'],
  ],
  knowledgeEdits: [
    ['space', 'cast', 'at'],
    ['space', 'person'],
  ],
  experiences: [
    ['conversation'],
    ['space', 'storedAt'],
    ['space', 'cast', 'storedAt'],
    ['space', 'person', 'storedAt'],
    ['space', 'arm', 'rated', 'storedAt'],
  ],
  learningDays: [['space', 'day']],
  reviews: [['due'], ['space']],
  passes: [['expiresAt'], ['space', 'person']],
  tallies: [['expiresAt']],
  marks: [['expiresAt']],
  failures: [['setAside', 'queue']],
};

export async function createFirstFormat(database: Database): Promise<void> {
  for (const [name, indexes] of Object.entries(TABLES)) await database.createTable(name, indexes);
}
