import type { z } from 'zod';
import { Failure, Mark, Tally } from '../domain/bookkeeping.js';
import { StoredCard } from '../domain/card.js';
import { Channel } from '../domain/channel.js';
import { Conversation, Feedback } from '../domain/conversation.js';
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
import { Message, PostLink } from '../domain/message.js';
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

/** Brings the database up to the current format, and gives each table its type. */
export async function openStore(database: Database): Promise<Store> {
  await migrate(database);
  const tables = TABLE_NAMES.map((name) => [name, database.table<Keyed>(name, (row) => ROWS[name].parse(row))]);
  return { ...(Object.fromEntries(tables) as Tables), database };
}
