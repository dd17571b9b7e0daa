import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { keyError } from '../domain/errors.js';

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

export async function isEncrypted(file: string): Promise<boolean> {
  return MAGIC.equals(await bytesAt(file, 0, MAGIC.length));
}

/** A file's bytes, decrypted if need be. Only reading to the end proves that they were not altered. */
export async function* decrypted(file: string, secret: string | undefined): AsyncGenerator<Buffer> {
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
