import type { Core } from '../core/core.js';
import type { TurnContext } from '../core/turn.js';
import { messageOf } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Attachment, Message } from '../domain/message.js';
import type { Platform } from '../ports/platform.js';

const TEXT_TYPE = /^text\/|^application\/(json|xml|x-yaml|yaml|sql|javascript|x-sh)\b/;
const TEXT_NAME = /\.(txt|md|markdown|csv|tsv|json|ya?ml|log|xml|toml|ini|sql|sh|py|[jt]sx?|html?|css)$/i;
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
const MOST_IMAGES = 4;
const MOST_BYTES_PER_CHARACTER = 3;

export interface Attachments {
  /** With the text of their text files. */
  messages: Message[];
  /** As `data:` URLs, for a model that takes them. */
  images: string[];
  /** A text file did not fit in the message limit. */
  tooLong: boolean;
}

function isText({ name, mediaType = '' }: Attachment): boolean {
  return TEXT_TYPE.test(mediaType) || TEXT_NAME.test(name);
}

/** A file that cannot be fetched is described to the persona like any other that it cannot see. */
async function tryDownload(core: Core, platform: Platform, file: Attachment): Promise<Uint8Array | undefined> {
  try {
    return await platform.download(file);
  } catch (error) {
    core.monitor.event('platformProblem', { platform: platform.name, cause: messageOf(error) });
    return undefined;
  }
}

/** Reads a burst's files, and keeps the text of each with its message. */
export async function openAttachments({ core, channel, burst }: TurnContext): Promise<Attachments> {
  const platform = core.platform(channel.platform);
  const opened: Attachments = { messages: [], images: [], tooLong: false };
  let room = LIMITS.messageCharacters - burst.reduce((sum, { text }) => sum + text.length, 0);

  async function withText(file: Attachment): Promise<Attachment> {
    const couldFit = file.size <= room * MOST_BYTES_PER_CHARACTER;
    const bytes = couldFit && file.text === undefined ? await tryDownload(core, platform, file) : undefined;
    const text = bytes ? new TextDecoder().decode(bytes) : file.text;
    const fits = couldFit && (text?.length ?? 0) <= room;
    opened.tooLong ||= !fits;
    if (!fits || text === undefined) return file;
    room -= text.length;
    return { ...file, text };
  }

  async function look(file: Attachment): Promise<void> {
    const visible = core.model.takesImages && IMAGE_TYPE.test(file.mediaType ?? '') && file.size <= LIMITS.imageBytes;
    const bytes = visible && opened.images.length < MOST_IMAGES ? await tryDownload(core, platform, file) : undefined;
    if (bytes) opened.images.push(`data:${file.mediaType};base64,${Buffer.from(bytes).toString('base64')}`);
  }

  for (const message of burst) {
    const attachments: Attachment[] = [];
    for (const file of message.attachments) {
      attachments.push(isText(file) ? await withText(file) : file);
      await look(file);
    }
    if (attachments.some(({ text }) => text !== undefined)) {
      await core.store.messages.patch({ id: message.id }, { attachments });
    }
    opened.messages.push({ ...message, attachments });
  }
  return opened;
}
