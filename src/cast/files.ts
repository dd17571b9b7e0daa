import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';

export const IMAGE = /\.(?:png|jpe?g|gif|webp)$/i;

/** The paths in a folder whose names match, in a fixed order and without hidden files or editors' lock files. */
export async function filesIn(folder: string | undefined, pattern: RegExp): Promise<string[]> {
  if (folder === undefined) return [];
  const names = await readdir(folder).catch(unreadable(folder));
  return names
    .filter((name) => pattern.test(name) && !/^[.~]/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

export async function readText(file: string): Promise<string> {
  const found = await stat(file).catch(unreadable(file));
  if (!found.isFile()) throw new UsageError(`${file} is not a file. Rename it or move it out of the cast's folder.`);
  checkSize(file, found.size);
  return decodeText(file, await readFile(file).catch(unreadable(file)));
}

export function checkSize(file: string, bytes: number): void {
  if (bytes <= LIMITS.castFileBytes) return;
  throw new UsageError(`${file} is larger than the limit of ${LIMITS.castFileBytes / 1024} KB. Shorten it.`);
}

/** A text file's content, with plain line ends and no trailing spaces. Throws if it is too large or not UTF-8. */
export function decodeText(file: string, bytes: Uint8Array): string {
  checkSize(file, bytes.length);
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\ufffd') || text.includes('\0')) {
    throw new UsageError(`${file} is not UTF-8 text. Save it again with the encoding UTF-8.`);
  }
  return plainLines(text)
    .map((line) => line.trimEnd())
    .join('\n');
}

/** The lines of a text, without terminal escape codes or non-breaking spaces. */
export function plainLines(text: string): string[] {
  return stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/);
}

/** A file that was copied from a chat with its code fence, without that fence. Its lines keep their numbers. */
export function unfenced(text: string): string {
  return text.replace(/^(\s*)```\w*(\r?\n.*\n)```\s*$/s, '$1$2');
}

export interface ImageOrigin {
  /** The file that names the image, the cast's folder, and the line for an error. */
  file: string;
  folder: string;
  where: string;
}

/** The image that a file names, beside that file or from the top of the cast's folder. It will be made public. */
export async function findImage(typed: string, from: ImageOrigin): Promise<string> {
  const fault = (cause: string): UsageError => new UsageError(`${from.where}: the avatar "${typed}" ${cause}`);
  const outside = fault("is outside the cast's folder. Copy it into the folder, or give a web address.");
  const paths = [dirname(from.file), from.folder].map((base) => resolve(base, typed.replaceAll('\\', '/')));
  const inside = paths.filter((path) => isInside(from.folder, path));
  if (inside.length === 0) throw outside;
  if (!IMAGE.test(typed)) throw fault('is not a PNG, JPEG, GIF or WebP image. Convert it to one of those.');

  for (const path of inside) {
    const found = await stat(path).catch(() => null);
    if (!found?.isFile()) continue;
    if (!isInside(await realpath(from.folder), await realpath(path))) throw outside;
    if (found.size <= LIMITS.imageBytes) return path;
    throw fault(`is larger than the limit of ${LIMITS.imageBytes / 1024 / 1024} MB. Scale it down to 256 pixels.`);
  }
  throw fault(`does not exist. Put it at ${inside.at(-1)}, or remove the line.`);
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Check that it exists and its permissions.`);
  };
}

/** Gathers a cast's mistakes, so that one does not hide the next. */
export interface Problems {
  any(): boolean;
  add(text: string): void;
  /** Undefined if `work` throws a `UsageError`, which is then added. */
  attempt<Value>(work: () => Value | Promise<Value>): Promise<Value | undefined>;
  /** One `UsageError`, with a line for each. */
  error(): UsageError;
}

export function gatherProblems(): Problems {
  const found: string[] = [];
  return {
    any: () => found.length > 0,
    add: (text) => void found.push(text),
    async attempt(work) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        found.push(error.message);
        return undefined;
      }
    },
    error: () => new UsageError(found.join('\n')),
  };
}
