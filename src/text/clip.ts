import { graphemeStart } from './segments.js';

/** At most `limit` UTF-16 units, ending in an ellipsis if some had to go. */
export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, graphemeStart(text, limit - 1))}…` : text;
}
