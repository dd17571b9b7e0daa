import { MIMEType } from 'node:util';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Labelled } from '../domain/files.js';
import { LIMITS } from '../domain/limits.js';
import { SECOND } from '../domain/time.js';
import { packagePath } from '../util/package.js';
import { FileError } from './file-error.js';
import type { PdfResult } from './pdf-worker.js';

const PDF_TIME = 60 * SECOND;
/** A few kilobytes of PDF can unpack to gigabytes, in buffers that a worker's own limits do not count. */
const PDF_MEMORY = 1024 * 1024 * 1024;
const twoAtOnce = pLimit(2);

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b|^application\/(x-yaml|sql|javascript|x-sh|toml)\b/i;
/** Platforms label these wrongly or not at all: `.ts` is taken for video. */
const TEXT_NAME = /\.(txt|md|markdown|csv|tsv|jsonl?|ya?ml|log|xml|toml|ini|sql|sh|py|rs|[jt]sx?|html?|css)$/i;

export interface Document {
  /** A form feed separates a PDF's pages. */
  text: string;
  /** Only for a PDF. */
  pages?: number;
}

export function isPdf({ name = '', mediaType = '' }: Labelled): boolean {
  return /^application\/pdf\b/i.test(mediaType) || /\.pdf$/i.test(name);
}

export function isText({ name = '', mediaType = '' }: Labelled): boolean {
  return TEXT_TYPE.test(mediaType) || TEXT_NAME.test(name);
}

function decode(bytes: Uint8Array, mediaType = ''): string {
  try {
    const charset = mediaType.includes(';') ? new MIMEType(mediaType).params.get('charset') : null;
    // Discord declares UTF-8 with a byte-order mark as "UTF-8-SIG".
    const decoder = new TextDecoder(charset?.replace(/-sig$/i, ''), { fatal: true });
    // Unless it streams, Node 20 reads Windows-1252 as Latin-1, and loses € and curly quotes.
    const text = decoder.decode(bytes, { stream: true }) + decoder.decode();
    if (!text.includes('\0')) return text.replaceAll('\r\n', '\n');
  } catch {
    // Reported below, as binary data is.
  }
  throw new FileError('notText');
}

async function readPdf(bytes: Uint8Array): Promise<Document> {
  const worker = new Worker(packagePath('dist', 'src', 'text', 'pdf-worker.js'), { workerData: bytes, execArgv: [] });
  const [startedAt, memory] = [performance.now(), process.memoryUsage.rss()];
  const watch = setInterval(() => {
    if (performance.now() - startedAt > PDF_TIME || process.memoryUsage.rss() - memory > PDF_MEMORY)
      void worker.terminate();
  }, 100);
  const result = await new Promise<PdfResult>((resolve) => {
    const giveUp = (): void => resolve({ problem: 'tooHeavy' });
    worker.once('message', resolve).once('error', giveUp).once('exit', giveUp);
  });
  clearInterval(watch);
  void worker.terminate();
  if ('problem' in result) throw new FileError(result.problem);
  return { text: result.pages.join('\f'), pages: result.pages.length };
}

/** The text of a PDF or a text file. It throws a `FileError`. */
export async function readDocument(bytes: Uint8Array, file: Labelled = {}): Promise<Document> {
  if (bytes.length > LIMITS.fileBytes) throw new FileError('tooLarge');
  return isPdf(file) ? twoAtOnce(() => readPdf(bytes)) : { text: decode(bytes, file.mediaType) };
}
