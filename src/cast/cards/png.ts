import { inflateSync } from 'node:zlib';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { tooMuchText } from './fields.js';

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

export function isPng(bytes: Buffer): boolean {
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
export function cardInPng(png: Buffer): Buffer | undefined {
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
