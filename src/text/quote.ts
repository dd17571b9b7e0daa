import type { Attachment, Message } from '../domain/message.js';

const LONGEST_NAME = 80;

export function label(name: string): string {
  return (
    name
      .replace(/[\s:[\]]+/g, ' ')
      .trim()
      .slice(0, LONGEST_NAME) || 'Someone'
  );
}

function describe({ name, text, mediaType }: Attachment, imagesShown: boolean): string {
  if (text !== undefined) return `(attached file ${label(name)})\n${text}`;
  const shown = imagesShown && mediaType?.startsWith('image/');
  return `(attached ${label(name)}${shown ? '' : ', which you cannot see or open'})`;
}

/** All that a message says. Files come first, so that trimming the middle of a long one spares the question. */
export function contentOf({ text, attachments }: Message, imagesShown = false): string {
  const parts = [...attachments.map((file) => describe(file, imagesShown)), text].filter((part) => part.trim());
  return parts.join('\n') || '(calls for the cast)';
}

/** Later lines are indented, so nothing that anyone writes can pass for another speaker's line or for a note. */
export function quote(name: string, content: string): string {
  return `${label(name)}: ${content.replace(/\r\n|[\n\r\u0085\u2028\u2029]/g, '\n  ')}`;
}
