import { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import type { Database } from '../ports/database.js';
import type { TableName } from './store.js';

/** Tables, each with its indexes. */
type Indexes = Partial<Record<TableName, string[][]>>;

const FORMAT_1: Indexes = {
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

const FORMAT_2: Indexes = {
  castVersions: [
    ['space', 'cast', 'number'],
    ['space', 'person'],
  ],
  pictures: [['space', 'cast']],
  citations: [['source'], ['sourceConversation'], ['conversation'], ['space', 'storedAt']],
  impressions: [['conversation'], ['space', 'person', 'cast', 'storedAt'], ['space', 'storedAt']],
  wishes: [
    ['space', 'person'],
    ['space', 'storedAt'],
  ],
  documents: [['space', 'cast']],
  passages: [['document', 'order'], ['document', 'embedder'], ['embedder'], ['space']],
  documentParts: [['document', 'order'], ['space']],
  characters: [
    ['space', 'person'],
    ['space', 'storedAt'],
  ],
  confirmations: [['space', 'person'], ['conversation'], ['storedAt']],
  reminders: [
    ['space', 'person'],
    ['platform', 'tryAt'],
  ],
};

/** What each format adds. A released one never changes. */
const FORMATS = [FORMAT_1, FORMAT_2];

export const TABLE_NAMES = [...new Set(FORMATS.flatMap(Object.keys))] as TableName[];

/** Runs on both databases. It may be cut off, or run by two processes at once, so it must be safe to repeat. */
type Migration = (database: Database) => Promise<void>;

/** A store's format version is the number of these that it has been through. */
const MIGRATIONS: readonly Migration[] = FORMATS.map((tables) => async (database) => {
  for (const [name, indexes] of Object.entries(tables)) await database.createTable(name, indexes);
});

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
