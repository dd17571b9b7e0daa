import type { Labelled } from '../domain/files.js';
import { LIMITS } from '../domain/limits.js';
import { FileError } from './file-error.js';

/** Providers scale a larger image down themselves, after it has been sent. */
const LONGEST_SIDE = 1568;
/** PNG, JPEG, GIF, WebP, TIFF and AVIF. sharp would also draw an SVG, which can take any time. */
const PIXEL_FORMAT = /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF|II\*|MM.\*|....ftyp)/s;

export function isImage({ name = '', mediaType = '' }: Labelled): boolean {
  return /^image\/(?!svg)/i.test(mediaType) || /\.(png|jpe?g|gif|webp|avif)$/i.test(name);
}

/**
 * An image as a `data:` URL that every provider takes, whatever it was labelled: a JPEG of its first frame, upright and
 * without its metadata. It throws a `FileError`. sharp works off the event loop.
 */
export async function readImage(bytes: Uint8Array): Promise<string> {
  if (!PIXEL_FORMAT.test(Buffer.from(bytes.subarray(0, 8)).toString('latin1'))) throw new FileError('notImage');
  try {
    const { default: sharp } = await import('sharp');
    const jpeg = await sharp(bytes, { limitInputPixels: LIMITS.imagePixels, failOn: 'error', autoOrient: true })
      .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .jpeg({ quality: 85 })
      .toBuffer();
    return `data:image/jpeg;base64,${jpeg.toString('base64')}`;
  } catch (error) {
    throw new FileError(String(error).includes('pixel limit') ? 'tooManyPixels' : 'notImage');
  }
}
