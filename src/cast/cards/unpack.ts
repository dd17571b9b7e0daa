import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { inflateSync } from 'node:zlib';
import yauzl, { type Entry } from 'yauzl';
import { z } from 'zod';
import { messageOf, UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { plainLines, unfenced } from '../files.js';

// A card's file, which is JSON, a PNG or a CHARX archive, to its fields and its picture.

function tooMuchText(): UsageError {
  return new UsageError(
    `The card's text is larger than the limit of ${LIMITS.castFileBytes / 1024} KB for a persona. Shorten it, or its lorebook, in a card editor.`,
  );
}

export function checkTextSize(bytes: number): void {
  if (bytes > LIMITS.castFileBytes) throw tooMuchText();
}

/** Refuses a file by its name and size alone, before it is read or fetched. */
export function checkCardSize({ name, size }: { name: string; size: number }): void {
  if (/\.json$/i.test(name)) checkTextSize(size);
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
  if (!found.isFile()) throw new UsageError(`${file} is not a file. Give a character card, as PNG, JSON or CHARX.`);
  checkCardSize({ name: file, size: found.size });
  return readFile(file).catch(unreadable);
}

// Cards come from many editors, and few follow the specifications. A field of the wrong type counts as missing.

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An object whose keys may be in any case. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const lowered = (value: unknown): unknown =>
    Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([key, item]) => [key.toLowerCase(), item]));
  return z.unknown().optional().transform(lowered).pipe(z.object(shape));
}

/** Without control characters, which a persona's file could not hold. */
function tidy(text: string): string {
  return plainLines(text)
    .map((line) => line.replace(/(?!\t)[\p{Cc}\p{Cs}\ufffd]/gu, '').trimEnd())
    .join('\n')
    .trim();
}

const Scalar = z
  .union([z.string(), z.number().transform(String)])
  .catch('')
  .transform(tidy);
const Text = z.union([z.array(Scalar).transform((lines) => lines.join('\n').trim()), Scalar]).default('');
const Keys = z.union([z.array(Scalar), Scalar.transform((text) => text.split(/,(?![^/,]*\/[a-z]*$)/))]).default([]);
const Flag = z
  .union([z.boolean(), z.coerce.string().trim().pipe(z.stringbool())])
  .optional()
  .catch(undefined);
const Amount = z
  .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])
  .optional()
  .catch(undefined);

const BookEntry = fields({
  keys: Keys,
  secondary_keys: Keys,
  content: Text,
  enabled: Flag,
  constant: Flag,
  selective: Flag,
  case_sensitive: Flag,
  use_regex: Flag,
  insertion_order: Amount,
  priority: Amount,
});
export type CardEntry = z.output<typeof BookEntry>;

/** Some editors write a list as an object with numbered keys. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const items = (value: unknown): unknown[] => (typeof value === 'object' && value ? Object.values(value) : []);
  return z.unknown().optional().transform(items).pipe(z.array(item));
}

const Data = fields({
  name: Text,
  nickname: Text,
  description: Text,
  personality: Text,
  scenario: Text,
  first_mes: Text,
  mes_example: Text,
  system_prompt: Text,
  post_history_instructions: Text,
  character_book: fields({ scan_depth: Amount, token_budget: Amount, entries: listOf(BookEntry) }),
  assets: listOf(fields({ type: Text, name: Text, uri: Text })),
});

/** The fields that Coterie uses. Creator notes, tags and the rest are never read, so they cannot reach a prompt. */
export type CardData = z.output<typeof Data>;

/** V1 is flat. Later versions keep the same fields under `data`, and may repeat stale ones beside it. */
function cardData(json: unknown): CardData {
  const { data } = fields({ data: z.unknown().optional() }).parse(json);
  return Data.parse(isObject(data) ? data : json);
}

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
/** A chunk is its length, its type, its data and a checksum. */
const [HEADER, CHECKSUM] = [8, 4];
/** Encoders write chunks of 8 KB or more, so a real picture within the size limit has far fewer. */
const MOST_CHUNKS = 100_000;
const IMAGE_CHUNKS = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'];
/** The prefix before the text in each kind of text chunk. Image optimisers turn the first kind into the others. */
const TEXT_PREFIXES: Record<string, RegExp> = {
  tEXt: /^(?<keyword>chara|ccv3)\0/i,
  zTXt: /^(?<keyword>chara|ccv3)\0(?<packed>\0)/i,
  iTXt: /^(?<keyword>chara|ccv3)\0(?:\0|(?<packed>[^\0]))\0[^\0]*\0[^\0]*\0/i,
};
const LONGEST_PREFIX = 200;

interface Chunk {
  type: string;
  whole: Buffer;
}

function isPng(bytes: Buffer): boolean {
  return bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE);
}

function chunksOf(png: Buffer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE.length; at + HEADER <= png.length && chunks.length < MOST_CHUNKS; ) {
    const whole = png.subarray(at, at + HEADER + png.readUInt32BE(at) + CHECKSUM);
    chunks.push({ type: whole.toString('latin1', 4, HEADER), whole });
    at += whole.length;
  }
  return chunks;
}

function inflated(packed: Buffer): Buffer {
  try {
    return inflateSync(packed, { maxOutputLength: 2 * LIMITS.castFileBytes });
  } catch (error) {
    if (error instanceof RangeError) throw tooMuchText();
    throw new UsageError('The card in this PNG is damaged. Download or export it again.');
  }
}

/** The JSON that a PNG or an APNG carries. Where it has two cards, the V3 one wins. */
function cardInPng(png: Buffer): Buffer | undefined {
  const cards = chunksOf(png).flatMap(({ type, whole }) => {
    const data = whole.subarray(HEADER, HEADER + whole.readUInt32BE());
    const prefix = TEXT_PREFIXES[type]?.exec(data.toString('latin1', 0, LONGEST_PREFIX));
    return prefix ? { about: prefix.groups ?? {}, text: data.subarray(prefix[0].length) } : [];
  });
  const card = cards.find(({ about }) => about.keyword?.toLowerCase() === 'ccv3') ?? cards[0];
  return card && Buffer.from((card.about.packed ? inflated(card.text) : card.text).toString('latin1'), 'base64');
}

/** The picture alone. A decoder would inflate every other chunk too, and those can grow to gigabytes. */
export function pixelsOf(png: Buffer): Buffer {
  return Buffer.concat([
    SIGNATURE,
    ...chunksOf(png).flatMap(({ type, whole }) => (IMAGE_CHUNKS.includes(type) ? whole : [])),
  ]);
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

/** The main icon. Undefined if the card names none in its archive, and empty if that one cannot be had. */
async function iconInCharx(zip: Buffer, assets: CardData['assets']): Promise<Buffer | undefined> {
  const icons = assets.filter(({ type }) => type === 'icon');
  const path = IN_THE_ARCHIVE.exec((icons.find(({ name }) => name === 'main') ?? icons[0])?.uri ?? '')?.[1];
  if (!path) return undefined;
  const icon = await unzipOne(zip, path, ({ uncompressedSize }) => {
    if (uncompressedSize > LIMITS.imageBytes) throw new RangeError('The icon is too large.');
  }).catch(() => undefined);
  return icon ?? Buffer.alloc(0);
}

const SIZE = 256;
const MOST_PIXELS = 50_000_000;
/** JPEG, GIF and WebP. sharp would also draw an SVG, which can take any time. */
const OTHER_PICTURE = /^(?:\xff\xd8\xff|GIF8|RIFF)/;

function isPicture(bytes: Buffer): boolean {
  return isPng(bytes) || OTHER_PICTURE.test(bytes.toString('latin1', 0, 4));
}

/** A card's picture as an avatar: a square from its top, re-encoded so that it holds no card. Null if it is unreadable. */
export async function avatarFrom(image: Buffer): Promise<Buffer | null> {
  if (!isPicture(image)) return null;
  try {
    // An install without optional packages lacks sharp's binary, and then the card is imported without its picture.
    const { default: sharp } = await import('sharp');
    return await sharp(isPng(image) ? pixelsOf(image) : image, { limitInputPixels: MOST_PIXELS, failOn: 'error' })
      .resize(SIZE, SIZE, { position: 'top' })
      .png()
      .toBuffer();
  } catch {
    return null;
  }
}

/** What a card's file holds. */
interface Unpacked {
  /** The JSON, whole. */
  original: string;
  data: CardData;
  image: Buffer | undefined;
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

function decode(json: Buffer): string {
  checkTextSize(json.length);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(json);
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

/** Opens JSON, a PNG or a CHARX file, whatever it is called. */
export async function unpack(file: Buffer): Promise<Unpacked> {
  const original = unfenced(decode(await jsonIn(file)));
  const data = cardData(parseJson(original));
  if (isZip(file)) return { original, data, image: await iconInCharx(file, data.assets) };
  return { original, data, image: isPng(file) ? file : undefined };
}
