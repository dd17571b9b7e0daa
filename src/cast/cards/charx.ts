import { buffer } from 'node:stream/consumers';
import yauzl, { type Entry } from 'yauzl';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import type { CardData } from './format.js';
import { checkTextSize } from './sizes.js';

const MOST_ENTRIES = 10_000;
/** So the specification spells it. */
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
export async function cardInCharx(zip: Buffer): Promise<Buffer> {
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
export async function iconInCharx(zip: Buffer, assets: CardData['assets']): Promise<Buffer | undefined> {
  const icons = assets.filter(({ type }) => type === 'icon');
  const path = IN_THE_ARCHIVE.exec((icons.find(({ name }) => name === 'main') ?? icons[0])?.uri ?? '')?.[1];
  if (!path) return undefined;
  const icon = await unzipOne(zip, path, ({ uncompressedSize }) => {
    if (uncompressedSize > LIMITS.imageBytes) throw new RangeError('The icon is too large.');
  }).catch(() => undefined);
  return icon ?? Buffer.alloc(0);
}
