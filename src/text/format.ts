import { LIMITS } from '../domain/limits.js';
import type { Attachment, Message } from '../domain/message.js';
import { LONGEST_NAME, oneLine } from '../domain/names.js';
import { graphemeStart } from './segments.js';

const AND = new Intl.ListFormat('en');

/** `a, b, and c` */
export function listed(items: readonly string[], language = 'en'): string {
  return (language === 'en' ? AND : new Intl.ListFormat(language)).format(items);
}

/** `1 use`, `1,200 uses` */
export function counted(count: number, thing: string): string {
  return `${count.toLocaleString('en')} ${thing}${count === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function megabytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MB`;
}

/** At most `limit` UTF-16 units, ending in an ellipsis if some had to go. */
export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, graphemeStart(text, limit - 1))}…` : text;
}

/** A name or a phrase as one line of Markdown that shows exactly those characters. */
export function plain(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_~|[\]<>]|&(?=#?\w+;)|^[#+-]/g, '\\$&')
    .replace(/^(\d+)\./, '$1\\.');
}

/** Forwarded words are someone else's, so they follow as a quotation, which addresses nobody. */
export function withForwards(own: string, forwarded: string[]): string {
  const quotations = forwarded.filter(Boolean).map((text) => text.replace(/^/gm, '> '));
  return [own, ...quotations].filter(Boolean).join('\n');
}

/** Something shown beside a message's text, as a quotation under its kind. Empty if it shows nothing. */
export function embedOf(kind: string, lines: (string | null | undefined)[]): string {
  const shown = lines.filter((line) => line?.trim()).join('\n');
  return shown && withForwards(`(${kind})`, [clip(shown, LIMITS.embedCharacters)]);
}

export function label(name: string): string {
  return (
    name
      .replace(/[\s:[\]]+/g, ' ')
      .trim()
      .slice(0, LONGEST_NAME) || 'Someone'
  );
}

type Said = Pick<Message, 'text'> & Partial<Pick<Message, 'embeds' | 'attachments'>>;

function mention({ name, description, voice }: Attachment): string {
  return voice ? '(voice message)' : `(attached ${label(name)}${description ? `: ${oneLine(description)}` : ''})`;
}

function withFiles({ text, embeds = [], attachments = [] }: Said, show: (file: Attachment) => string): string {
  return [...attachments.map(show), text, ...embeds].filter((part) => part.trim()).join('\n') || '(calls for the cast)';
}

/** A message as it looks in the channel, with only the names of its files. */
export function lineOf(message: Said): string {
  return withFiles(message, mention);
}

/** All that a message says. Files come first, so that trimming the middle of a long one spares the question. */
export function contentOf(message: Said): string {
  return withFiles(message, (file) => (file.text === undefined ? mention(file) : `${mention(file)}\n${file.text}`));
}

/** Later lines are indented, so nothing that anyone writes can pass for another speaker's line or for a note. */
export function quote(name: string, content: string): string {
  return `${label(name)}: ${content.replace(/\r\n|[\n\r\u0085\u2028\u2029]/g, '\n  ')}`;
}
