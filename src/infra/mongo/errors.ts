import { mongo } from 'mongoose';
import { CoterieError, messageOf, UnavailableError, UsageError } from '../../domain/errors.js';

const DUPLICATE_KEY = 11000;
const SNAPSHOT_TOO_OLD = 239;
const UNAUTHORIZED = 13;
const AUTHENTICATION_FAILED = 18;
const ATLAS_REFUSED = 8000;

/** The server's codes for shutting down, an election, a lost link between members, a timeout and a full disk. */
const PASSING = [6, 7, 50, 64, 89, 91, 133, 134, 189, 262, 9001, 10107, 11600, 11601, 11602, 13435, 13436, 14031];

function codeOf(error: unknown): number {
  return error instanceof mongo.MongoServerError ? Number(error.code) : Number.NaN;
}

export function isDuplicate(error: unknown): boolean {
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
    PASSING.includes(codeOf(error))
  );
}

const refusal = (label: string, error: unknown): string =>
  `${label} refused access (${messageOf(error)}). Check the user, the password and authSource in MONGODB_URI.`;

const outage = (label: string, error: unknown): string =>
  `${label} is not available (${messageOf(error)}). Check that it is running, and MONGODB_URI.`;

/** Turns the failures that an operator can mend into advice, and leaves bugs as they are. */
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
