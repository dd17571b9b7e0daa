import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { z } from 'zod';
import { parseJsonLine, parseObject, parseTextLine } from '../../adapters/terminal/input.js';
import { terminalPerson, terminalPlace } from '../../adapters/terminal/platform.js';
import { jsonScreen, withoutControls } from '../../adapters/terminal/screens.js';
import type { Settings } from '../app/settings.js';
import { messageOf, UsageError } from '../domain/errors.js';
import { oneLine } from '../domain/names.js';
import { messageKey, type Place } from '../domain/place.js';
import { type Imported, importMessages } from '../features/memory/import.js';
import { lookUp } from '../features/memory/recall.js';
import type { Memory } from '../features/memory/schemas.js';
import { withCore } from './shared/headless.js';
import { eachLine } from './shared/input.js';
import { progressBar } from './shared/output.js';

const BATCH = 200;
const MOST_HITS = 100;
const QuestionLine = z.object({ question: z.string() });

function placeOf(channel: string): Place {
  if (!channel.trim()) throw new UsageError('--channel needs a name, such as "main".');
  return terminalPlace(channel.trim());
}

async function openFile(file: string): Promise<{ handle: FileHandle; size: number }> {
  const handle = await open(file).catch((error) => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Name a file of JSON Lines.`);
  });
  const stats = await handle.stat();
  if (stats.isDirectory()) throw new UsageError(`${file} is a folder. Name a file of JSON Lines.`);
  return { handle, size: stats.size };
}

/** Reads a transcript's lines. One with no id gets one from all that came before it, so a second import adds nothing. */
function transcriptReader(): (line: string) => Imported {
  const given = new Map<string, string>();
  const digest = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 16);
  let chain = '';
  let lastAt: number | undefined;
  return (line) => {
    const { id, text, author = 'User', at } = parseJsonLine(line);
    if (!text) throw new UsageError('"text" is empty.');
    const content = digest(JSON.stringify([author, text, at]));
    if (id && (given.get(id) ?? content) !== content)
      throw new UsageError('An earlier line has that id. Give each its own.');
    if (id) given.set(id, content);
    chain = digest(chain + content);
    lastAt = at ?? lastAt;
    return { id: id ?? chain, text, author: terminalPerson(author), at: lastAt };
  };
}

export async function importMemory(settings: Settings, file: string, options: { channel: string }): Promise<void> {
  const place = placeOf(options.channel);
  const { handle, size } = await openFile(file);
  const progress = progressBar();
  const read = transcriptReader();
  await withCore(settings, async (core) => {
    let [lines, added] = [0, 0];
    const batch: Imported[] = [];
    const input = handle.createReadStream();
    await eachLine(input, { error: jsonScreen(process.stdout).error }, async (line) => {
      batch.push(read(line));
      lines++;
      if (batch.length < BATCH) return;
      added += await importMessages(core, place, batch.splice(0));
      if (input.bytesRead < size) progress('Importing', input.bytesRead, size);
    });
    if (batch.length > 0) added += await importMessages(core, place, batch);
    if (lines > BATCH) progress('Importing', size, size);
    console.error(`Messages read: ${lines}. New or changed in channel "${withoutControls(place.id)}": ${added}.`);
  });
}

function questionOn(line: string): string {
  const { data } = QuestionLine.safeParse(parseObject(line, '{"question": "Where does Dana live?"}'));
  if (!data) throw new UsageError('"question" is required, and must be a string.');
  return data.question;
}

function asJson(found: Memory[]): string {
  return JSON.stringify({ ids: found.map(({ id, channel }) => id.slice(messageKey(channel, '').length)) });
}

function asText(found: Memory[]): string {
  const lines = found.map(
    ({ at, authorName, text }) => `${new Date(at).toISOString().slice(0, 10)} ${authorName}: ${text}`,
  );
  return `${lines.map((line) => withoutControls(oneLine(line))).join('\n') || 'Nothing is recalled.'}\n`;
}

export async function searchMemory(
  settings: Settings,
  options: { channel: string; json?: boolean; limit: string },
): Promise<void> {
  const place = placeOf(options.channel);
  const limit = Number(options.limit);
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_HITS) {
    throw new UsageError(`--limit must be a whole number from 1 to ${MOST_HITS}.`);
  }
  const error = options.json
    ? jsonScreen(process.stdout).error
    : (line: number, cause: string) => console.error(`Line ${line}: ${cause}`);
  await withCore(settings, (core) =>
    eachLine(process.stdin, { error }, async (line) => {
      const { text } = parseTextLine(options.json ? questionOn(line) : line);
      console.log((options.json ? asJson : asText)(await lookUp(core, place, text, limit)));
    }),
  );
}
