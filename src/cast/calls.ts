import type { Cast } from '../domain/cast.js';
import { namesOf } from '../text/names.js';

const OPENING_CALL = /^(?:(?:hey|hi|hello|ok|okay|so),? )?@?([^,:\n]{1,80})[,:] (?=\S)/i;

/** "Kofi, I live in Porto" without "Kofi, ". */
export function withoutCall(text: string, cast: Cast): string {
  const [call = '', called = ''] = OPENING_CALL.exec(text) ?? [];
  const known = cast.personas.flatMap(namesOf).map((name) => name.toLowerCase());
  const callsCast = called.split(/ and | & /i).every((name) => known.includes(name.toLowerCase()));
  return callsCast ? text.slice(call.length) : text;
}
