const SIZE = 256;
const MOST_PIXELS = 50_000_000;

/** A card's picture as an avatar: a square from its top, drawn anew, so with no card in it. Null if it is unreadable. */
export async function avatarFrom(png: Buffer): Promise<Buffer | null> {
  const { default: sharp } = await import('sharp');
  return sharp(png, { limitInputPixels: MOST_PIXELS, failOn: 'error' })
    .resize(SIZE, SIZE, { position: 'top' })
    .png()
    .toBuffer()
    .catch(() => null);
}
