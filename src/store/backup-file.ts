import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { CoterieError, keyError, messageOf, UsageError } from '../domain/errors.js';
import { AnyRow } from './copy.js';

// An encrypted backup is the plain one under AES-256-GCM: MAGIC, a salt, a check of the key, the data, and the tag.

/** Ends in the version of this layout. */
const MAGIC = Buffer.from('coterie-encrypted-backup-1\n');
const BYTES = { salt: 16, key: 32, iv: 12, check: 16, tag: 16 };
const HEADER_BYTES = MAGIC.length + BYTES.salt + BYTES.check;

/** Each file has its own salt, and so its own key and nonce. */
function derive(secret: string, salt: Buffer): { key: Buffer; iv: Buffer; check: Buffer } {
  const bytes = scryptSync(secret, salt, BYTES.key + BYTES.iv + BYTES.check);
  return {
    key: bytes.subarray(0, BYTES.key),
    iv: bytes.subarray(BYTES.key, -BYTES.check),
    check: bytes.subarray(-BYTES.check),
  };
}

/** A step for `pipeline`. With no key it changes nothing. */
export function encrypting(secret: string | undefined): (plain: AsyncIterable<Buffer>) => AsyncIterable<Buffer> {
  return async function* (plain) {
    if (!secret) return yield* plain;
    const salt = randomBytes(BYTES.salt);
    const { key, iv, check } = derive(secret, salt);
    const cipher = createCipheriv('aes-256-gcm', key, iv);
    yield Buffer.concat([MAGIC, salt, check]);
    for await (const chunk of plain) yield cipher.update(chunk);
    yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
  };
}

async function bytesAt(file: string, position: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), { position }).finally(() => handle.close());
  return buffer.subarray(0, bytesRead);
}

async function isEncrypted(file: string): Promise<boolean> {
  return MAGIC.equals(await bytesAt(file, 0, MAGIC.length));
}

/** A file's bytes, decrypted if need be. Only reading to the end proves that they were not altered. */
async function* decrypted(file: string, secret: string | undefined): AsyncGenerator<Buffer> {
  if (!(await isEncrypted(file))) return yield* createReadStream(file);
  const tagAt = (await stat(file)).size - BYTES.tag;
  if (tagAt <= HEADER_BYTES) throw new Error('cut short');
  const header = await bytesAt(file, MAGIC.length, BYTES.salt + BYTES.check);
  const derived = secret ? derive(secret, header.subarray(0, BYTES.salt)) : undefined;
  if (!derived?.check.equals(header.subarray(BYTES.salt))) throw keyError(file, secret);
  const decipher = createDecipheriv('aes-256-gcm', derived.key, derived.iv).setAuthTag(
    await bytesAt(file, tagAt, BYTES.tag),
  );
  for await (const chunk of createReadStream(file, { start: HEADER_BYTES, end: tagAt - 1 }))
    yield decipher.update(chunk);
  yield decipher.final();
}

/** Of the file's layout. The rows in it have the store's own `format`. */
export const BACKUP_VERSION = 1;

const Header = z.object({
  coterie: z.literal('backup'),
  version: z.number().int(),
  format: z.number().int().nonnegative(),
  id: z.string(),
  createdAt: z.string(),
  consistent: z.boolean(),
});
export type Header = z.infer<typeof Header>;

const TableName = z.string().regex(/^[a-z]\w*$/i);

/** A backup is gzipped JSON Lines: the header, one line for each row, and the counts. */
const Line = z.union([
  z.object({ table: TableName, row: AnyRow }),
  z.object({ counts: z.record(TableName, z.number()) }),
  Header,
]);
export type Line = z.infer<typeof Line>;

/** Four times the largest row that MongoDB takes. A small file can unpack to one endless line. */
const LONGEST_LINE = 64 * 1024 * 1024;

const OPENING = /^\{"coterie":"backup","version":(\d+)/;

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeLines(file: string, batches: AsyncIterable<object[]>, key?: string): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  async function* text(): AsyncGenerator<string> {
    for await (const lines of batches) yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
  try {
    // Opened first, or a failure could remove the file before it exists.
    const handle = await open(partial, 'w', 0o600);
    await pipeline(text, createGzip(), encrypting(key), createWriteStream('', { fd: handle, flush: true }));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new CoterieError(`Cannot write ${file} (${code}). Check that its folder exists, is writable and has room.`);
  }
}

export function damaged(file: string, how: string): UsageError {
  return new UsageError(`${file} is cut short or damaged (${how}). Copy it again, or use another backup.`);
}

export function tooNew(file: string): UsageError {
  return new UsageError(`${file} was made by a newer Coterie. Upgrade Coterie to restore it.`);
}

function foreign(file: string): UsageError {
  return new UsageError(`${file} is not a Coterie backup. Give the file that "coterie backup" wrote, not unpacked.`);
}

function checkOpening(file: string, text: string): void {
  const version = OPENING.exec(text)?.[1];
  if (!version) throw foreign(file);
  if (Number(version) > BACKUP_VERSION) throw tooNew(file);
}

function explain(file: string, error: unknown, opened: boolean): UsageError {
  const { syscall, code } = error as NodeJS.ErrnoException;
  if (error instanceof UsageError) return error;
  if (syscall) return new UsageError(`Cannot read ${file} (${code}). Check the path, and that this user may read it.`);
  if (!opened) return foreign(file);
  // A parser's message would quote what people said.
  return damaged(file, code ? messageOf(error) : 'a line is not valid');
}

function parsed(lines: string[]): Line[] {
  return lines.filter((line) => line.trim()).map((line) => Line.parse(JSON.parse(line)));
}

export async function* readLines(file: string, key?: string): AsyncGenerator<Line> {
  const text = createGunzip().setEncoding('utf8');
  // A failure to read reaches the loop below through `text`.
  pipeline(decrypted(file, key), text).catch(() => {});
  let rest: string | undefined;
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      if (rest === undefined) checkOpening(file, chunk);
      const [first, ...others] = chunk.split('\n');
      const lines = [`${rest ?? ''}${first}`, ...others];
      rest = lines.pop() ?? '';
      if (rest.length > LONGEST_LINE) throw damaged(file, `a line is over ${LONGEST_LINE / 1024 / 1024} MB`);
      yield* parsed(lines);
    }
    yield* parsed([rest ?? '']);
  } catch (error) {
    throw explain(file, error, rest !== undefined || (await isEncrypted(file).catch(() => false)));
  }
  if (rest === undefined) throw foreign(file);
}

export async function isBackup(file: string): Promise<boolean> {
  if (await isEncrypted(file).catch(() => false)) return true;
  try {
    for await (const line of readLines(file)) return 'coterie' in line;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
  return false;
}
