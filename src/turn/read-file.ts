// From an attached file's bytes to what a model can take.

import type { Core } from '../core/core.js';
import type { OpenedFile, TurnContext } from '../core/turn.js';
import type { Labelled, Upload } from '../domain/files.js';
import { LIMITS } from '../domain/limits.js';
import type { Attachment, Message } from '../domain/message.js';
import { isPdf, isText, readDocument } from '../text/documents.js';
import { FileError } from '../text/file-error.js';
import { isImage, readImage } from '../text/images.js';
import { fetchMessage } from './scrollback.js';

/** Source code often comes with no type, or as mere bytes. */
const MAY_BE_TEXT = /^$|^application\/(octet-stream|x-(?!.*(zip|compressed|tar|rar|msdo)))/i;
/** An upload is kept in its message's row, which MongoDB limits to 16 MB. */
const LARGEST_VOICE_UPLOAD = 4 * 1024 * 1024;
const IN_PLACE = 'data:';

export type Reading = Pick<OpenedFile, 'text' | 'wholeLength' | 'image' | 'problem'>;
export type FileKind = 'documents' | 'images' | 'recordings';

export const MOST_FILES: Record<FileKind, number> = {
  documents: LIMITS.documents,
  images: LIMITS.images,
  recordings: 1,
};

export function kindOf(file: Labelled & Pick<Upload, 'voice'>): FileKind | undefined {
  if (file.voice || /^audio\//i.test(file.mediaType ?? '')) return 'recordings';
  if (isText(file) || isPdf(file)) return 'documents';
  if (isImage(file)) return 'images';
  return MAY_BE_TEXT.test(file.mediaType ?? '') ? 'documents' : undefined;
}

/** Its `url` holds the file itself. */
export function isUploaded({ url }: Attachment): boolean {
  return url.startsWith(IN_PLACE);
}

/** Past its limit, a file is refused before it is fetched. */
export async function bytesOf(context: TurnContext, { externalId }: Message, file: Attachment): Promise<Uint8Array> {
  if (file.size > LIMITS.fileBytes) throw new FileError('tooLarge');
  if (isUploaded(file)) return Buffer.from(file.url.slice(file.url.indexOf(',') + 1), 'base64');
  const platform = context.core.platform(context.channel.platform);
  try {
    return await platform.download(file);
  } catch (error) {
    // Discord's addresses expire after a day, and the message then comes with new ones.
    const now = externalId ? await fetchMessage(context, externalId) : undefined;
    const renewed = now?.attachments.find(({ name, size }) => name === file.name && size === file.size);
    if (!renewed || renewed.url === file.url) throw error;
    return platform.download(renewed);
  }
}

/** Of a long text, only as much is kept as a prompt can hold. */
export async function readFile(bytes: Uint8Array, file: Labelled): Promise<Reading> {
  if (kindOf(file) === 'images') return { image: await readImage(bytes) };
  const { text } = await readDocument(bytes, file);
  const start = Buffer.alloc(LIMITS.fileTextBytes);
  const { read, written } = new TextEncoder().encodeInto(text, start);
  return read === text.length ? { text } : { text: start.toString('utf8', 0, written), wholeLength: text.length };
}

/**
 * No platform keeps a file that was uploaded to Coterie itself, so it is read at once. Its text or its resized image
 * is then kept with the message, and erased with it. A recording is kept until it is transcribed.
 */
export async function keepUploads({ gate }: Core, uploads: Upload[]): Promise<Attachment[]> {
  const left = { ...MOST_FILES };

  async function keep({ data, ...file }: Upload): Promise<Partial<Attachment>> {
    const kind = kindOf(file);
    if (!kind || (kind === 'recordings' && !gate.transcribe)) return {};
    if (left[kind]-- <= 0) throw new FileError('tooMany');
    if (data.length > LIMITS.fileBytes) throw new FileError('tooLarge');
    if (kind === 'recordings') {
      if (data.length > LARGEST_VOICE_UPLOAD) throw new FileError('notTranscribed');
      return { url: `${IN_PLACE};base64,${Buffer.from(data).toString('base64')}` };
    }
    const { image, ...document } = await readFile(data, file);
    return image ? { url: image } : document;
  }

  return Promise.all(
    uploads.map(async (upload) => {
      const { data, ...file } = upload;
      const kept = await keep(upload).catch((error: unknown) =>
        error instanceof FileError ? { problem: error.problem } : Promise.reject(error),
      );
      return { ...file, size: data.length, url: '', ...kept };
    }),
  );
}
