import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { UsageError } from '../../src/domain/errors.js';
import { LIMITS } from '../../src/domain/limits.js';
import { parseTime } from '../../src/text/dates.js';
import { TOO_LONG } from '../../src/turn/notices.js';

/** Room for the longest message with every character escaped. Of a longer line, no more than this is held. */
const LONGEST_LINE = 8 * LIMITS.messageCharacters;

const Label = z
  .union([z.string(), z.number()], 'must be a string')
  .transform((value) => String(value).trim() || undefined)
  .pipe(z.string().max(200, 'must be at most 200 characters').optional())
  .nullish()
  .transform((value) => value ?? undefined);

const JsonLine = z.object({
  text: z.string('is required, and must be a string'),
  author: Label,
  channel: Label,
  id: Label,
  at: Label,
});

export interface InputMessage {
  text: string;
  author?: string;
  channel?: string;
  id?: string;
  at?: number;
}

/** The lines that are not blank, numbered as an editor would, as soon as each is complete or too long. */
export async function* numberedLines(input: Readable): AsyncGenerator<{ number: number; bytes: Buffer }> {
  let number = 1;
  /** Undefined while the rest of a line that was too long goes by. */
  let line: string | undefined = '';
  let afterReturn = false;
  function* flush(next: typeof line): Generator<{ number: number; bytes: Buffer }> {
    const bytes = Buffer.from(line ?? '', 'latin1');
    line = next;
    if (bytes.length > LONGEST_LINE || bytes.toString().trim()) yield { number, bytes };
  }
  // One character for each byte, so that each line is decoded, or refused, by itself.
  for await (const chunk of input.setEncoding('latin1') as AsyncIterable<string>) {
    const [rest = '', ...starts] = chunk.slice(afterReturn && chunk.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
    afterReturn = chunk.endsWith('\r');
    if (line !== undefined) line += rest;
    for (const start of starts) {
      yield* flush(start);
      number++;
    }
    if (line && line.length > LONGEST_LINE) yield* flush(undefined);
  }
  yield* flush(undefined);
}

export function textOf(bytes: Buffer): string {
  if (bytes.length > LONGEST_LINE) throw new UsageError(TOO_LONG);
  // The zero bytes of UTF-16 would pass for UTF-8.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UsageError('That is not UTF-8 text. Save the input as UTF-8.');
  return bytes.toString();
}

export function parseTextLine(line: string): InputMessage {
  if (line.length > LIMITS.messageCharacters) throw new UsageError(TOO_LONG);
  return { text: line.trim() };
}

export function parseObject(line: string, example = '{"text": "Hello"}'): Record<string, unknown> {
  try {
    const object = z.record(z.string(), z.unknown()).parse(JSON.parse(line.trim()));
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [key.trim().toLowerCase(), value]));
  } catch {
    throw new UsageError(`That is not a JSON object. Give one on each line, such as ${example}.`);
  }
}

export function parseJsonLine(line: string): InputMessage {
  const parsed = JsonLine.safeParse(parseObject(line));
  if (!parsed.success) {
    throw new UsageError(parsed.error.issues.map(({ path, message }) => `"${path.join('.')}" ${message}.`).join(' '));
  }
  const { text, at, ...labels } = parsed.data;
  return { ...labels, ...parseTextLine(text), at: at === undefined ? undefined : parseTime(at) };
}

/** Gives each line its time. A line with `at` sets the clock, which runs on from there. */
export function replayClock(): (message: InputMessage) => number {
  let offset = 0;
  return ({ at }) => {
    if (at === undefined) return Date.now() + offset;
    offset = at - Date.now();
    return at;
  };
}
