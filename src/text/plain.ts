import { oneLine } from '../cast/names.js';

/** A name or a phrase as one line of Markdown that shows exactly those characters. */
export function plain(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_~|[\]<>]|&(?=#?\w+;)|^[#+-]/g, '\\$&')
    .replace(/^(\d+)\./, '$1\\.');
}
