import { UsageError } from '../../domain/errors.js';
import { unfenced } from '../files.js';
import { cardInCharx, iconInCharx } from './charx.js';
import { type CardData, cardData } from './format.js';
import { isPicture } from './picture.js';
import { cardInPng, isPng } from './png.js';
import { checkTextSize } from './sizes.js';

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
