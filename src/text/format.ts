import { oneLine } from './names.js';
import { graphemeStart } from './segments.js';

const AND = new Intl.ListFormat('en');

/** `a, b, and c` */
export function listed(items: readonly string[]): string {
  return AND.format(items);
}

/** `1 use`, `1,200 uses` */
export function counted(count: number, thing: string): string {
  return `${count.toLocaleString('en')} ${thing}${count === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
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
