import { isPng, pixelsOf } from './png.js';

const SIZE = 256;
const MOST_PIXELS = 50_000_000;
/** In a portrait the face is in this much of the top, in widths. Lower down, hands and clothes would draw the crop. */
const FACE_WITHIN = 1.4;
/** JPEG, GIF and WebP. sharp would also draw an SVG, which can take any time. */
const OTHER_PICTURE = /^(?:\xff\xd8\xff|GIF8|RIFF)/;

export function isPicture(bytes: Buffer): boolean {
  return isPng(bytes) || OTHER_PICTURE.test(bytes.toString('latin1', 0, 4));
}

/** A picture as an avatar: a square around the face, re-encoded so that it holds no card. Null if it is unreadable. */
export async function avatarFrom(image: Buffer): Promise<Buffer | null> {
  if (!isPicture(image)) return null;
  try {
    // An install without optional packages lacks sharp's binary, and then the card is imported without its picture.
    const { default: sharp } = await import('sharp');
    const options = { limitInputPixels: MOST_PIXELS, failOn: 'error', autoOrient: true } as const;
    const whole = sharp(isPng(image) ? pixelsOf(image) : image, options);
    const { width, height } = (await whole.metadata()).autoOrient;
    return await whole
      .extract({ left: 0, top: 0, width, height: Math.min(height, Math.round(FACE_WITHIN * width)) })
      .resize(SIZE, SIZE, { position: sharp.strategy.attention })
      .png()
      .toBuffer();
  } catch {
    return null;
  }
}
