import type { z } from 'zod';
import { Failure, Mark, Tally } from '../domain/bookkeeping.js';
import { StoredCard } from '../domain/card.js';
import { Channel } from '../domain/channel.js';
import { Conversation, Feedback } from '../domain/conversation.js';
import { CoterieError } from '../domain/errors.js';
import {
  Archetype,
  Experience,
  Insight,
  KnowledgeEdit,
  LearningDay,
  Playbook,
  PlaybookVersion,
  Review,
} from '../domain/knowledge.js';
import { Erasure, Memory, Note } from '../domain/memory.js';
import { Citation, Message, PostLink } from '../domain/message.js';
import { Pass } from '../domain/pass.js';
import { Member, Space } from '../domain/space.js';
import { Turn } from '../domain/turn.js';
import type { Database, Keyed, Table } from '../ports/database.js';
import { migrate } from './migrations.js';

const ROWS = {
  spaces: Space,
  cards: StoredCard,
  members: Member,
  channels: Channel,
  conversations: Conversation,
  messages: Message,
  posts: PostLink,
  citations: Citation,
  turns: Turn,
  feedback: Feedback,
  memories: Memory,
  erasures: Erasure,
  notes: Note,
  archetypes: Archetype,
  playbooks: Playbook,
  playbookVersions: PlaybookVersion,
  insights: Insight,
  knowledgeEdits: KnowledgeEdit,
  experiences: Experience,
  learningDays: LearningDay,
  reviews: Review,
  passes: Pass,
  tallies: Tally,
  marks: Mark,
  failures: Failure,
};

export type TableName = keyof typeof ROWS;
export const TABLE_NAMES = Object.keys(ROWS) as TableName[];

type Tables = { [Name in TableName]: Table<z.infer<(typeof ROWS)[Name]>> };

/** Everything that Coterie keeps. */
export interface Store extends Tables {
  database: Database;
}

/** The error names the row and the field, and quotes nothing that anyone said. */
function checked(database: Database, name: TableName, row: unknown): Keyed {
  const { data, error } = ROWS[name].safeParse(row);
  if (data) return data;
  const which = `the field "${error.issues[0]?.path.join('.')}" of ${JSON.stringify((row as Partial<Keyed> | null)?.id)} in ${name}`;
  throw new CoterieError(
    `${database.label} holds a row that Coterie did not write: ${which} is not valid. Mend or delete that row, or restore a backup.`,
  );
}

/** Brings the database up to the current format, and gives each table its type. */
export async function openStore(database: Database): Promise<Store> {
  await migrate(database);
  const tables = TABLE_NAMES.map((name) => [name, database.table<Keyed>(name, (row) => checked(database, name, row))]);
  return { ...(Object.fromEntries(tables) as Tables), database };
}
