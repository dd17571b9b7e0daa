import { type ConnectOptions, createConnection, type mongo } from 'mongoose';
import { SECOND } from '../../domain/time.js';
import type { Database } from '../../ports/database.js';
import type { Snapshot } from '../../store/copy.js';
import { within } from '../../util/async.js';
import { plainName } from '../conditions.js';
import { explain, explainAtStart, malformed } from './errors.js';
import { mongoTable, type Stored, storedName } from './table.js';

interface Link {
  label: string;
  client: mongo.MongoClient;
  db: mongo.Db;
  /** A replica set or a sharded cluster, not a lone server. */
  replicated: boolean;
}

/** Each gives way to the same option in the address. */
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
async function link(uri: string): Promise<Link> {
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

function mongoDatabase({ label, client, db }: Link, session?: mongo.ClientSession): Database {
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
      // The driver says goodbye to the server, which must not hold up a shutdown while the server is away.
      await within(CLOSE_TIMEOUT_MS, client.close()).catch(() => {});
      // A goodbye to a server that has just died can hang, and the driver's monitors would then keep the process alive.
      (client as { topology?: { close(): void } }).topology?.close();
    },
  };
}

export async function connectMongo(uri: string): Promise<Database> {
  return mongoDatabase(await link(uri));
}

/** Only a replica set or a sharded cluster can be read as of one moment. */
export async function snapshotMongo(uri: string): Promise<Snapshot> {
  const linked = await link(uri);
  const session = linked.replicated ? linked.client.startSession({ snapshot: true }) : undefined;
  return { database: mongoDatabase(linked, session), consistent: linked.replicated };
}
