import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parse as parseYaml } from 'yaml';
import yauzl, { type Entry } from 'yauzl';
import { messageOf, UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { unfenced } from '../files.js';
import { checkTextSize, isObject } from './fields.js';
import { isPicture } from './picture.js';
import { cardInPng, isPng } from './png.js';

// A card's file, which is JSON, YAML, a PNG or a CHARX archive, to the value and the pictures in it.

/** Refuses a file by its size alone, before it is read or fetched. */
export function checkCardSize({ size }: { size: number }): void {
  if (size <= LIMITS.imageBytes) return;
  throw new UsageError(
    `The card is larger than the limit of ${LIMITS.imageBytes / 1024 / 1024} MB. Export it as JSON, or with a smaller picture.`,
  );
}

/** The bytes of a card on this machine, unless it is over a limit. */
export async function readCardFile(file: string): Promise<Buffer> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  const found = await stat(file).catch(unreadable);
  if (!found.isFile())
    throw new UsageError(`${file} is not a file. Give a character card, as PNG, JSON, YAML or CHARX.`);
  checkCardSize(found);
  return readFile(file).catch(unreadable);
}

const MOST_ENTRIES = 10_000;
/** The specification spells it "embeded". */
const IN_THE_ARCHIVE = /^embedd?ed:\/\/(.+)/;

/** yauzl stops at the size that an entry declares, so `check` sees the most that can be unpacked. */
async function unzipOne(zip: Buffer, name: string, check: (entry: Entry) => void): Promise<Buffer | undefined> {
  const archive = await yauzl.fromBufferPromise(zip, { lazyEntries: true });
  for await (const entry of archive.eachEntry()) {
    if (archive.entriesRead > MOST_ENTRIES) break;
    if (entry.fileName.toLowerCase() !== name.toLowerCase()) continue;
    check(entry);
    return buffer(await archive.openReadStreamPromise(entry));
  }
  return undefined;
}

/** A CHARX file is a zip with `card.json` at its top. */
async function cardInCharx(zip: Buffer): Promise<Buffer> {
  const card = await unzipOne(zip, 'card.json', (entry) => checkTextSize(entry.uncompressedSize)).catch((error) => {
    if (error instanceof UsageError) throw error;
    throw new UsageError('This CHARX file is damaged, cut short or encrypted. Download or export it again.');
  });
  if (card) return card;
  throw new UsageError(
    'This zip file has no card.json at its top, so it is not a CHARX card. Unzip it, and import one card.',
  );
}

const isZip = (file: Buffer): boolean => file.toString('latin1', 0, 2) === 'PK';

async function jsonIn(file: Buffer): Promise<Buffer> {
  if (isZip(file)) return cardInCharx(file);
  if (!isPicture(file)) return file;
  if (!isPng(file)) {
    throw new UsageError(
      'This picture is not a PNG, so it holds no card that Coterie reads. Export the card as PNG, JSON or CHARX.',
    );
  }
  const card = cardInPng(file);
  if (card) return card;
  throw new UsageError(
    'This PNG has no character card in it. Chat apps and image editors strip cards out, so use the file as it was first downloaded, or the card as JSON.',
  );
}

function decode(text: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(text);
  } catch {
    throw new UsageError('The card is not UTF-8 text. Save it again with the encoding UTF-8, or export it again.');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new UsageError(`The card is not valid JSON${where}. It may be cut short or edited by hand: export it again.`);
  }
}

function parseText(text: string): unknown {
  if (/^\s*[[{]/.test(text)) return parseJson(text);
  try {
    // Every value is text, so that a character may be called No or 1.10.
    const value = parseYaml(text, { schema: 'failsafe', logLevel: 'error' });
    if (isObject(value)) return value;
  } catch (error) {
    const line = (error as { linePos?: { line: number }[] }).linePos?.[0]?.line;
    if (line) throw new UsageError(`The card is neither JSON nor valid YAML (line ${line}). Export it again.`);
  }
  throw new UsageError('This is not a character card: it is text with no fields. Give PNG, JSON, YAML or CHARX.');
}

/** A picture inside the text. Some editors escape the slashes. */
const INLINE_FILE = /data:[\w.+\\/-]{1,80};base64,[\w+\\/=-]*/g;
const INLINE = 'data:inline-';

export interface Unpacked {
  /** The text as it came, without the files that were inside it. */
  original: string;
  value: unknown;
  /** The PNG that the card came in. */
  image: Buffer | undefined;
  /** The bytes at an address within the card: undefined for another kind of address, and empty if they cannot be had. */
  open(address: string): Promise<Buffer | undefined>;
}

/** Opens a card's file, whatever it is called. */
export async function unpack(file: Buffer): Promise<Unpacked> {
  const inline: string[] = [];
  const text = decode(await jsonIn(file)).replace(INLINE_FILE, (uri) => `${INLINE}${inline.push(uri) - 1}`);
  checkTextSize(Buffer.byteLength(text));
  const original = unfenced(text);

  async function open(address: string): Promise<Buffer | undefined> {
    const uri = address.startsWith(INLINE) ? inline[Number(address.slice(INLINE.length))] : undefined;
    if (uri) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
    const path = IN_THE_ARCHIVE.exec(address)?.[1];
    if (!path || !isZip(file)) return undefined;
    const found = await unzipOne(file, path, ({ uncompressedSize }) => {
      if (uncompressedSize > LIMITS.imageBytes) throw new RangeError('The picture is too large.');
    }).catch(() => undefined);
    return found ?? Buffer.alloc(0);
  }
  return { original, value: parseText(original), image: isPng(file) ? file : undefined, open };
}
