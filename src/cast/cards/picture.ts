const SIZE = 256;
const MOST_PIXELS = 50_000_000;

/** A card's picture as an avatar: a square from its top, drawn anew, so with no card in it. Null if it is unreadable. */
export async function avatarFrom(png: Buffer): Promise<Buffer | null> {
  try {
    // It has no binary after `npm install --omit=optional`, which should cost the picture and not the card.
    const { default: sharp } = await import('sharp');
    const picture = sharp(png, { limitInputPixels: MOST_PIXELS, failOn: 'error' });
    return await picture.resize(SIZE, SIZE, { position: 'top' }).png().toBuffer();
  } catch {
    return null;
  }
}
