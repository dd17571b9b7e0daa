import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import { CoterieError, keyError, UsageError } from '../../domain/errors.js';
import { damagedFile, explain, isLocked, isUnreadable } from './errors.js';

/** Where SQLite's header has three bytes that never vary, and that the cipher leaves as they are. */
const CONSTANT_BYTES = { at: 21, hex: '402020' };

/** Reads the header alone. Opened in the usual way with a wrong key, SQLite would spoil a log that a crash has left. */
function opensWith(file: string, encryptionKey: string | undefined): boolean {
  let native: Libsql.Database | undefined;
  try {
    native = new Libsql(`${pathToFileURL(file)}?immutable=1`, { encryptionKey } as Libsql.Options);
    native.exec('PRAGMA schema_version');
    return true;
  } catch (error) {
    // Any other failure is met again, and explained, when the file is opened.
    return !isUnreadable(error);
  } finally {
    native?.close();
  }
}

function looksEncrypted(file: string): boolean {
  const descriptor = openSync(file, 'r');
  const bytes = Buffer.alloc(CONSTANT_BYTES.hex.length / 2);
  readSync(descriptor, bytes, { position: CONSTANT_BYTES.at });
  closeSync(descriptor);
  return bytes.toString('hex') === CONSTANT_BYTES.hex;
}

/** The key to open a file with. A new file takes the operator's, and one that is plain stays so until it is encrypted. */
export function keyFor(file: string, key: string | undefined): string | undefined {
  if (statSync(file).size === 0) return key;
  if (opensWith(file, undefined)) return undefined;
  if (key && opensWith(file, key)) return key;
  throw looksEncrypted(file) ? keyError(`The database ${file}`, key) : damagedFile(file);
}

/** Encrypts a plain database by way of a copy, so that being cut off leaves it whole. */
export async function encryptFile(file: string, getKey: () => Promise<string>): Promise<void> {
  const copy = `${file}.encrypting`;
  const plain = new Libsql(file);
  try {
    // SQLite refuses to leave WAL mode while any other connection is open.
    plain.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; COMMIT');
    const key = await getKey();
    writeFileSync(copy, '', { mode: 0o600 });
    plain.exec(`VACUUM INTO ${quoted(copy)}`);
    const encrypted = new Libsql(copy);
    encrypted.exec(`PRAGMA journal_mode = OFF; PRAGMA rekey = ${quoted(key)}`);
    encrypted.close();
    if (keyFor(copy, key) !== key) throw new CoterieError(`${file} could not be encrypted, and is as it was.`);
    renameSync(copy, file);
  } catch (error) {
    throw isLocked(error)
      ? new UsageError(`${file} is in use. Stop Coterie, and run this again.`)
      : explain(error, file);
  } finally {
    plain.close();
    rmSync(copy, { force: true });
  }
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
