import type { ConnectOptions } from 'mongoose';
import { createConnection, mongo } from 'mongoose';
import { CoterieError, messageOf, UnavailableError, UsageError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Database, Keyed, Table } from '../../ports/database.js';
import type { Snapshot } from '../../store/copy.js';
import { within } from '../../util/async.js';
import { changedFields, comparisonsOf, filtersById, plainName } from '../conditions.js';

const DUPLICATE_KEY = 11000;
const SNAPSHOT_TOO_OLD = 239;
const UNAUTHORIZED = 13;
const AUTHENTICATION_FAILED = 18;
const ATLAS_REFUSED = 8000;

/** The server's codes for shutting down, an election, a lost link between members, a timeout and a full disk. */
const TRANSIENT_CODES = [
  6, 7, 50, 64, 89, 91, 133, 134, 189, 262, 9001, 10107, 11600, 11601, 11602, 13435, 13436, 14031,
];

function codeOf(error: unknown): number {
  return error instanceof mongo.MongoServerError ? Number(error.code) : Number.NaN;
}

function isDuplicate(error: unknown): boolean {
  return codeOf(error) === DUPLICATE_KEY;
}

function isRefusal(error: unknown): boolean {
  return [UNAUTHORIZED, AUTHENTICATION_FAILED, ATLAS_REFUSED].includes(codeOf(error));
}

function isOutage(error: unknown): boolean {
  // A write of several rows wraps whatever stopped it.
  if (error instanceof mongo.MongoBulkWriteError && error.errorResponse instanceof Error) {
    return isOutage(error.errorResponse);
  }
  return (
    error instanceof mongo.MongoNetworkError ||
    error instanceof mongo.MongoSystemError ||
    error instanceof mongo.MongoNotConnectedError ||
    error instanceof mongo.MongoTopologyClosedError ||
    error instanceof mongo.MongoClientClosedError ||
    error instanceof mongo.MongoServerClosedError ||
    TRANSIENT_CODES.includes(codeOf(error))
  );
}

const refusal = (label: string, error: unknown): string =>
  `${label} refused access (${messageOf(error)}). Check the user, the password and authSource in MONGODB_URI.`;

const outage = (label: string, error: unknown): string =>
  `${label} is not available (${messageOf(error)}). Check that it is running, and MONGODB_URI.`;

/** Turns the failures that an operator can fix into advice, and leaves bugs as they are. */
export function explain(error: unknown, label: string): unknown {
  if (isRefusal(error)) return new UnavailableError(refusal(label, error), { cause: error });
  if (isOutage(error)) return new UnavailableError(outage(label, error), { cause: error });
  if (codeOf(error) !== SNAPSHOT_TOO_OLD) return error;
  return new CoterieError(
    `${label} dropped the snapshot before it was all read. Raise minSnapshotHistoryWindowInSeconds, or use mongodump.`,
  );
}

/** The parser's own messages are left out, because they quote the address with its password. */
export function malformed(): UsageError {
  return new UsageError(
    'MONGODB_URI is not a valid address. Write it as mongodb://user:password@host:27017/coterie, with any of @ : / ? # % in the password percent-encoded, and check the options after the "?".',
  );
}

/** At the start, a refusal is a wrong setting. */
export function explainAtStart(error: unknown, label: string): CoterieError {
  if (isRefusal(error)) return new UsageError(refusal(label, error));
  const unparsed = error instanceof mongo.MongoAPIError || /Parse|URI|Type/.test((error as Error).name);
  return unparsed ? malformed() : new UnavailableError(outage(label, error));
}

export interface Stored extends mongo.Document {
  _id: string;
}

export interface Source {
  label: string;
  collection: mongo.Collection<Stored>;
  /** Set when reading from a snapshot. */
  session?: mongo.ClientSession;
}

const OPERATORS = { eq: '$eq', in: '$in', notNull: '$ne', gt: '$gt', gte: '$gte', lt: '$lt', lte: '$lte' };

export function storedName(field: string): string {
  return field === 'id' ? '_id' : plainName(field);
}

function toStored({ id, ...fields }: Keyed): Stored {
  return { _id: id, ...fields };
}

/** Every value is wrapped in an explicit operator, so that none can inject one. */
export function toFilter(where: object): mongo.Filter<Stored> {
  const filter: Record<string, object> = {};
  for (const { field, operator, value } of comparisonsOf(where)) {
    filter[storedName(field)] = { ...filter[storedName(field)], [OPERATORS[operator]]: value };
  }
  return filter;
}

function hintFor(where: object): { hint?: string } {
  return filtersById(comparisonsOf(where)) ? { hint: '_id_' } : {};
}

function toUpdate(changes: object): mongo.UpdateFilter<Stored> {
  return { $set: Object.fromEntries(changedFields(changes)) };
}

/** `$inc` would read a dot or a dollar in a name as a path or an operator. Here names are only ever data. */
function toTally(row: Keyed, amounts: Record<string, number>): mongo.Document[] {
  const sums = Object.entries(amounts).map(([name, amount]) => ({
    k: { $literal: name },
    v: { $add: [{ $ifNull: [{ $getField: { field: { $literal: name }, input: '$counts' } }, 0] }, amount] },
  }));
  const counts = { $mergeObjects: ['$counts', { $arrayToObject: [sums] }] };
  return [{ $replaceWith: { $mergeObjects: [{ $literal: toStored(row) }, '$$ROOT', { counts }] } }];
}

function mongoTable<Row extends Keyed>(source: Source, parse: (row: unknown) => Row): Table<Row> {
  const { label, collection, session } = source;
  const toRow = ({ _id, ...fields }: Stored): Row => parse({ id: _id, ...fields });

  function explained<Result>(call: Promise<Result>): Promise<Result> {
    return call.catch((error) => Promise.reject(explain(error, label)));
  }

  return {
    async get(id) {
      const found = await explained(collection.findOne(toFilter({ id }), { session }));
      return found ? toRow(found) : undefined;
    },

    async find(where, { orderBy = [], descending = false, limit } = {}) {
      // To MongoDB a limit of 0 is no limit.
      if (limit === 0) return [];
      const sort = orderBy.map((field): [string, 1 | -1] => [storedName(field), descending ? -1 : 1]);
      const options = { session, sort: sort.length > 0 ? sort : undefined, limit, batchSize: limit, ...hintFor(where) };
      return (await explained(collection.find(toFilter(where), options).toArray())).map(toRow);
    },

    async count(where, limit) {
      return limit === 0 ? 0 : explained(collection.countDocuments(toFilter(where), { session, limit }));
    },

    async distinct(field, where) {
      return explained(collection.distinct(storedName(field), toFilter(where), { session }));
    },

    async insert(row) {
      try {
        await collection.insertOne(toStored(row));
        return true;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw explain(error, label);
      }
    },

    async put(...rows) {
      const writes = rows.map((row) => ({
        replaceOne: { filter: toFilter({ id: row.id }), replacement: toStored(row), upsert: true },
      }));
      if (writes.length > 0) await explained(collection.bulkWrite(writes));
    },

    async patch(where, changes) {
      const options = { returnDocument: 'after' } as const;
      const found = await explained(collection.findOneAndUpdate(toFilter(where), toUpdate(changes), options));
      return found ? toRow(found) : undefined;
    },

    async update(where, changes) {
      return (await explained(collection.updateMany(toFilter(where), toUpdate(changes), hintFor(where)))).matchedCount;
    },

    async tally(row, amounts) {
      await explained(collection.updateOne(toFilter({ id: row.id }), toTally(row, amounts), { upsert: true }));
    },

    async delete(where) {
      return (await explained(collection.deleteMany(toFilter(where), hintFor(where)))).deletedCount;
    },
  };
}

interface Connection {
  label: string;
  client: mongo.MongoClient;
  db: mongo.Db;
  /** A replica set or a sharded cluster, not a lone server. */
  replicated: boolean;
}

/** The same option in the address overrides each of these. */
const DEFAULTS: ConnectOptions = {
  appName: 'coterie',
  serverSelectionTimeoutMS: 3 * SECOND,
  // A server that has gone silent is noticed after the sum of these two, which also ends the calls that wait on it.
  connectTimeoutMS: 3 * SECOND,
  heartbeatFrequencyMS: 2 * SECOND,
};

/**
 * Left to itself, or asked for a majority, a lone server confirms a write up to 100 ms before it is safe from a crash.
 * A replica set keeps its own default, a majority, which outlasts an election too.
 */
const ON_A_LONE_SERVER: mongo.DbOptions = { writeConcern: { w: 1, journal: true } };

/** A turn must read what the one before it wrote, which a secondary may not have yet. */
const REQUIRED: ConnectOptions = { readPreference: 'primary', ignoreUndefined: true };

const ADDRESS = /^[^/]*\/\/(?:[^/?]*@)?([^/?]*)(?:\/([^?@]*))?(\?.*)?$/;
const CLOSE_TIMEOUT_MS = 2 * SECOND;

/**
 * mongoose holds the connection. Rows are validated by their zod schemas, the same for both databases,
 * so they go to its collections directly and not through a second set of schemas.
 */
async function connect(uri: string): Promise<Connection> {
  const [, hosts, name, query = ''] = ADDRESS.exec(uri) ?? [];
  // A port that is not a number may be a piece of the password, and must not end up in a message.
  if (!hosts || /:(?!\d+(,|$))/.test(hosts.replace(/\[[^\]]*\]/g, ''))) throw malformed();
  const label = `MongoDB at ${hosts}/${name || 'coterie'}`;
  const isSet = (option: string): boolean => new RegExp(`[?&]${option}=`, 'i').test(query);
  const unset = Object.entries(DEFAULTS).filter(([option]) => !isSet(option));
  const connection = createConnection();
  try {
    await connection.openUri(uri, { ...Object.fromEntries(unset), ...REQUIRED });
    const client = connection.getClient();
    const hello = await client.db('admin').command({ hello: 1 });
    const replicated = hello.setName !== undefined || hello.msg === 'isdbgrid';
    const db = client.db(name ? undefined : 'coterie', replicated || isSet('journal') ? {} : ON_A_LONE_SERVER);
    // Connecting succeeds without credentials even where they are needed.
    await db.listCollections({}, { nameOnly: true, authorizedCollections: true }).toArray();
    return { label, client, db, replicated };
  } catch (error) {
    await connection.destroy();
    throw explainAtStart(error, label);
  }
}

function mongoDatabase({ label, client, db }: Connection, session?: mongo.ClientSession): Database {
  const rethrow = (error: unknown): Promise<never> => Promise.reject(explain(error, label));
  return {
    label,
    table: (name, parse) => mongoTable({ label, session, collection: db.collection<Stored>(plainName(name)) }, parse),

    async createTable(name, indexes) {
      const keys = indexes.map((fields) => ({ key: new Map(fields.map((field) => [storedName(field), 1])) }));
      // A collection without indexes comes into being with its first row.
      if (keys.length > 0) await db.collection(plainName(name)).createIndexes(keys).catch(rethrow);
    },

    /** MongoDB reuses freed space in its own time, and gives a client no way to overwrite it. */
    async scrub() {},

    async ping() {
      await db.command({ ping: 1 }).catch(rethrow);
    },

    async close() {
      // The driver ends its sessions on the server, which must not delay a shutdown while the server is down.
      await within(CLOSE_TIMEOUT_MS, client.close()).catch(() => {});
      // That call can hang on a server that has just died, and the driver's monitors would then keep the process alive.
      (client as { topology?: { close(): void } }).topology?.close();
    },
  };
}

export async function connectMongo(uri: string): Promise<Database> {
  return mongoDatabase(await connect(uri));
}

/** Only a replica set or a sharded cluster can be read as of one moment. */
export async function snapshotMongo(uri: string): Promise<Snapshot> {
  const connection = await connect(uri);
  const session = connection.replicated ? connection.client.startSession({ snapshot: true }) : undefined;
  return { database: mongoDatabase(connection, session), consistent: connection.replicated };
}
