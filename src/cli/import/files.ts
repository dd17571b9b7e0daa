// Finds the records in a transcript: one file, or an export as a folder or a zip.

import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { numberedLines, parseObject, textOf } from '../../../adapters/terminal/input.js';
import { messageOf, UsageError } from '../../domain/errors.js';
import { megabytes } from '../../text/format.js';

/** JSON is parsed whole. JSON Lines may be of any size. */
const LARGEST_JSON = 256 * 1024 * 1024;
/** A folder's messages are in the files of the first kind that it has: Slack's days, Discord's data package, or any. */
const KINDS_OF_FILE = [/(^|\/)\d{4}-\d\d-\d\d\.json$/, /(^|\/)messages\.json$/, /^[^/]+\.(jsonl?|ndjson)$/i];
const NOT_JSON = /\.(csv|tsv|html?)$/i;

export interface TranscriptFile {
  /** Within the export, with forward slashes. */
  name: string;
  size: number;
  open(): Promise<Readable>;
}

export interface Transcript {
  files: TranscriptFile[];
  /** The content of a file that describes the export, such as `users.json`, if it has one. */
  find(name: string): Promise<unknown>;
  close(): void;
}

/** A line, or an element of a file's list of messages. Reading it may throw a `UsageError`. */
export interface TranscriptRecord {
  number: number;
  read(): Record<string, unknown>;
}

/** Discord's data package gives its ids as numbers, with more digits than JavaScript keeps. */
function withIdsAsText(json: string): string {
  return json.replace(/("id"\s*:\s*)(\d{16,})(?=\s*[,}])/gi, '$1"$2"');
}

function parseJson(bytes: Buffer): unknown {
  try {
    return isUtf8(bytes) ? JSON.parse(withIdsAsText(new TextDecoder().decode(bytes))) : undefined;
  } catch {
    return undefined;
  }
}

async function onDisk(path: string, name: string): Promise<TranscriptFile> {
  return { name, size: (await stat(path)).size, open: async () => createReadStream(path) };
}

async function inFolder(folder: string): Promise<TranscriptFile[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.(jsonl?|ndjson)$/i.test(name));
  return Promise.all(names.map((name) => onDisk(join(folder, name), name.replaceAll('\\', '/'))));
}

async function inZip(archive: yauzl.ZipFile): Promise<TranscriptFile[]> {
  const files: TranscriptFile[] = [];
  for await (const entry of archive.eachEntry()) {
    files.push({
      name: entry.fileName,
      size: entry.uncompressedSize,
      open: () => archive.openReadStreamPromise(entry),
    });
  }
  return files;
}

/** A day's file is one folder below `users.json`, and a data package's is two below `account`. */
async function beside(folder: string, name: string): Promise<unknown> {
  for (const up of ['.', '..', '../..']) {
    const bytes = await readFile(join(folder, up, name)).catch(() => undefined);
    if (bytes) return parseJson(bytes);
  }
  return undefined;
}

async function openPath(path: string): Promise<Transcript> {
  const close = (): void => {};
  if ((await stat(path)).isDirectory())
    return { files: await inFolder(path), find: (name) => beside(path, name), close };
  if (!/\.zip$/i.test(path))
    return { files: [await onDisk(path, basename(path))], find: (name) => beside(dirname(resolve(path)), name), close };
  const archive = await yauzl.openPromise(path, { lazyEntries: true, autoClose: false });
  const files = await inZip(archive);
  async function find(name: string): Promise<unknown> {
    const file = files.find((each) => `/${each.name}`.endsWith(`/${name}`) && each.size <= LARGEST_JSON);
    return file && parseJson(await buffer(await file.open()));
  }
  return { files, find, close: () => archive.close() };
}

export async function openTranscript(path: string): Promise<Transcript> {
  const transcript = await openPath(path).catch((error) => {
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Name an export, or a file of JSON Lines.`);
  });
  const { files } = transcript;
  const kind = KINDS_OF_FILE.find((pattern) => files.some(({ name }) => pattern.test(name)));
  const isOneFile = files[0]?.name === basename(path);
  const wanted = isOneFile ? files : files.filter(({ name }) => kind?.test(name));
  if (wanted.length === 0 || NOT_JSON.test(path)) {
    transcript.close();
    throw new UsageError(`${path} holds no messages in JSON. Export the channel again, and choose JSON as the format.`);
  }
  return { ...transcript, files: wanted.sort((a, b) => a.name.localeCompare(b.name)) };
}

function listIn(json: unknown): unknown[] | undefined {
  const list = json instanceof Object && 'messages' in json ? json.messages : json;
  return Array.isArray(list) ? list : undefined;
}

/** It throws a `UsageError` for a file that is plainly one JSON value and cannot be parsed. */
export async function* recordsOf(file: TranscriptFile): AsyncGenerator<TranscriptRecord> {
  const bytes = file.size <= LARGEST_JSON ? await buffer(await file.open()) : undefined;
  const json = bytes && parseJson(bytes);
  const list = listIn(json);
  if (json instanceof Object) {
    const records = list ?? [json];
    for (const [index, record] of records.entries())
      yield { number: index + 1, read: () => parseObject(JSON.stringify(record)) };
    return;
  }
  let isFirst = true;
  for await (const { number, bytes: line } of numberedLines(await file.open())) {
    if (
      isFirst &&
      /^(\[\s*(\{.*)?|\{)$/s.test(
        line
          .toString()
          .replace(/[\0\uFFFD]/g, '')
          .trim(),
      )
    ) {
      if (!bytes) throw new UsageError(`It is over the limit of ${megabytes(LARGEST_JSON)}. Export it in parts.`);
      throw new UsageError(
        isUtf8(bytes) && !bytes.includes(0)
          ? 'It is not valid JSON, and may be cut short. Export it again.'
          : 'It is not UTF-8 text. Save it as UTF-8.',
      );
    }
    isFirst = false;
    yield { number, read: () => parseObject(withIdsAsText(textOf(line))) };
  }
}
