import type { Cast } from '../domain/cast.js';
import { withoutNames } from '../routing/signals/subjects.js';

/** What is embedded of a message. For one of ordinary length, routing has embedded the same text already. */
export function gistOf(text: string, cast: Cast): string {
  return withoutNames(text.replace(/\s+/g, ' '), cast).trim();
}
