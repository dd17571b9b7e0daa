import { isPng, pixelsOf } from './png.js';

const SIZE = 256;
const MOST_PIXELS = 50_000_000;
/** JPEG, GIF and WebP. sharp would also draw an SVG, which can take any time. */
const OTHER_PICTURE = /^(?:\xff\xd8\xff|GIF8|RIFF)/;

export function isPicture(bytes: Buffer): boolean {
  return isPng(bytes) || OTHER_PICTURE.test(bytes.toString('latin1', 0, 4));
}

/** A card's picture as an avatar: a square from its top, drawn anew, so with no card in it. Null if it is unreadable. */
export async function avatarFrom(image: Buffer): Promise<Buffer | null> {
  if (!isPicture(image)) return null;
  try {
    // An install without optional packages lacks sharp's binary, which costs only the picture.
    const { default: sharp } = await import('sharp');
    return await sharp(isPng(image) ? pixelsOf(image) : image, { limitInputPixels: MOST_PIXELS, failOn: 'error' })
      .resize(SIZE, SIZE, { position: 'top' })
      .png()
      .toBuffer();
  } catch {
    return null;
  }
}
