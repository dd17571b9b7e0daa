import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import { megabytes } from '../text/format.js';
import { parsedJson } from '../text/json.js';
import type { Avatar, CastFiles } from './source.js';

// A cast as one file: the files of its folder, in JSON.

const FORMAT = 'coterie-cast';
const VERSION = 1;
/** Room for all the documents that a space may hold. */
export const LARGEST_BUNDLE = 128 * 1024 * 1024;
const MOST_FILES = 1000;

/** A file in the cast's folder or one level down. It cannot lead out of the folder, on any system. */
const PATH = /^(?:[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*\/)?[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,120}\.\w+$/u;

const Files = z
  .record(z.string(), z.string())
  .refine((files) => Object.keys(files).length <= MOST_FILES, `holds over ${MOST_FILES} files`)
  .refine((files) => Object.keys(files).every((path) => PATH.test(path)), "names a file outside a cast's folder");

const Bundle = z.object({
  name: z.string(),
  files: Files,
  /** In base64. */
  pictures: Files.default({}),
  /** What admins have uploaded for the cast to search. */
  documents: z.array(z.object({ name: z.string(), text: z.string() })).default([]),
});
export type Bundle = z.infer<typeof Bundle>;

export function bytesOf(avatar: Exclude<Avatar, { url: string }>): Promise<Buffer> {
  return 'file' in avatar ? readFile(avatar.file) : Promise.resolve(Buffer.from(avatar.png));
}

export async function writeBundle(name: string, files: CastFiles, documents: Bundle['documents']): Promise<string> {
  const pictures: Bundle['pictures'] = {};
  for (const [path, avatar] of files.pictures) {
    if (!('url' in avatar)) pictures[path] = (await bytesOf(avatar)).toString('base64');
  }
  const bundle: Bundle = { name, files: Object.fromEntries(files.texts), pictures, documents };
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...bundle }, null, 2)}\n`;
}

export function checkBundleSize({ size }: { size: number }): void {
  if (size > LARGEST_BUNDLE) throw new UsageError(`A cast's file may be ${megabytes(LARGEST_BUNDLE)} at most.`);
}

export function readBundle(bytes: Uint8Array): Bundle {
  checkBundleSize({ size: bytes.length });
  const json = parsedJson(new TextDecoder().decode(bytes));
  const head = z.object({ format: z.literal(FORMAT), version: z.coerce.number().catch(0) }).safeParse(json).data;
  if (!head) {
    const cause = json === undefined ? 'It is not JSON in UTF-8, or it is cut short' : 'It is some other JSON';
    throw new UsageError(
      `This is not a cast as "casts export" writes it. ${cause}. For a character card, use "persona import".`,
    );
  }
  if (head.version !== VERSION) {
    throw new UsageError(
      `This cast's file has version ${String(head.version).slice(0, 20)}, and this Coterie reads version ${VERSION}. Upgrade Coterie.`,
    );
  }
  const { data, error } = Bundle.safeParse(json);
  if (!error) return data;
  const [issue] = error.issues;
  throw new UsageError(
    `This cast's file is damaged ("${String(issue?.path[0])}": ${issue?.message}). Export it again.`,
  );
}
