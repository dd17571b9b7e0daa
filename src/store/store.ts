import type { z } from 'zod';
import { DashboardToken, Failure, Mark, Tally } from '../domain/bookkeeping.js';
import { StoredCard } from '../domain/cast.js';
import { Channel } from '../domain/channel.js';
import { Confirmation } from '../domain/confirmation.js';
import { Conversation } from '../domain/conversation.js';
import { CoterieError } from '../domain/errors.js';
import { Citation, Message, PostLink } from '../domain/message.js';
import { CastVersion, Picture } from '../domain/own-cast.js';
import type { Policy } from '../domain/policy.js';
import { Member, Space } from '../domain/space.js';
import { Turn } from '../domain/turn.js';
import type { Clock } from '../ports/clock.js';
import type { Database, Keyed, Table } from '../ports/database.js';
import type { Monitor } from '../ports/monitor.js';
import { migrate } from './migrations.js';

const ROWS = {
  spaces: Space,
  cards: StoredCard,
  castVersions: CastVersion,
  pictures: Picture,
  members: Member,
  channels: Channel,
  conversations: Conversation,
  messages: Message,
  posts: PostLink,
  citations: Citation,
  turns: Turn,
  confirmations: Confirmation,

  passes: DashboardToken,
  tallies: Tally,
  marks: Mark,
  failures: Failure,
};

type OwnTables = { [Name in keyof typeof ROWS]: Table<z.infer<(typeof ROWS)[Name]>> };

/** Every table. A feature adds its own to this interface, in its `schemas.ts`. */
export interface Tables extends OwnTables {}

export type TableName = keyof Tables;

export type Schemas = { [Name in TableName]: z.ZodType<NonNullable<Awaited<ReturnType<Tables[Name]['get']>>>> };

/** Everything that Coterie keeps. */
export interface Store extends Tables {
  database: Database;
}

/** What the store's queries and the model's gate need of the running program. */
export interface Services {
  store: Store;
  policy: Policy;
  clock: Clock;
  monitor: Monitor;
}

/** The error names the row and the field, and quotes nothing that anyone said. */
function checked(database: Database, name: string, schema: z.ZodType<Keyed>, row: unknown): Keyed {
  const { data, error } = schema.safeParse(row);
  if (data) return data;
  const which = `the field "${error.issues[0]?.path.join('.')}" of ${JSON.stringify((row as Partial<Keyed> | null)?.id)} in ${name}`;
  throw new CoterieError(
    `${database.label} holds a row that Coterie did not write: ${which} is not valid. Mend or delete that row, or restore a backup.`,
  );
}

/** Brings the database up to the current format, and gives each table its type. */
export async function openStore(database: Database, featureTables: Partial<Schemas> = {}): Promise<Store> {
  await migrate(database);
  const schemas = Object.entries<z.ZodType<Keyed>>({ ...ROWS, ...featureTables });
  const tables = schemas.map(([name, schema]) => [
    name,
    database.table(name, (row) => checked(database, name, schema, row)),
  ]);
  return { ...(Object.fromEntries(tables) as Tables), database };
}
