import type { Message } from '../domain/message.js';
import { isoTime } from '../text/dates.js';
import { type Block, blocksOf } from '../text/fences.js';
import { oneLine } from '../text/names.js';
import type { Layout } from './files.js';

/** Keeps emphasis and lists. Whatever could make a heading, a link, an image or HTML shows as it was typed. */
function inertProse(prose: string): string {
  return prose
    .replace(/[\\`~[]|(?<![\p{L}\p{N}])#/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/^([ \t>]*)([=-]+[ \t]*)$/gm, '$1\\$2');
}

/** Code keeps every character, inside a fence that nothing in it can close. */
function inertBlock({ text, fence }: Block): string {
  if (!fence) return inertProse(text);
  const longest = (fence.code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marker = '`'.repeat(longest + 1);
  const info = fence.opening.trim().slice(fence.marker.length).trim();
  return /^[\w+#.-]*$/.test(info) ? `${marker}${info}\n${fence.code}\n${marker}` : inertProse(text);
}

/** Every line is quoted, so nothing that someone said can stand where a speaker's heading does. */
function quoted(text: string): string {
  const lines = text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
  return blocksOf(lines).map(inertBlock).join('\n').replace(/^/gm, '> ');
}

function inertName(name: string): string {
  return inertProse(oneLine(name)).replace(/[*_]/g, '\\$&');
}

function shortTime(time: number): string {
  return `${isoTime(time).slice(0, 16).replace('T', ' ')} UTC`;
}

export function markdownEntry({ authorName, persona, at, text, attachments, prepared }: Message): string {
  const kind = persona ? (prepared ? 'AI persona, prepared reply' : 'AI persona') : 'person';
  const files = attachments.map(({ name }) => inertName(name)).join(', ');
  const heading = `## ${inertName(authorName)} (${kind}), ${shortTime(at)}`;
  return [heading, text && quoted(text), files && `Attached: ${files}`].filter(Boolean).join('\n\n');
}

export function markdownLayout(name: string, exportedAt: number): Layout {
  return {
    name,
    extension: 'md',
    separator: '\n\n',
    wrap: (body, { part, parts }) =>
      `# Conversation${parts > 1 ? `, part ${part} of ${parts}` : ''}\n\nExported from Coterie, ${shortTime(exportedAt)}.\n\n${body}\n`,
  };
}
