import { z } from 'zod';
import { parseObject, parseTextLine } from '../../adapters/terminal/input.js';
import { terminalPlace } from '../../adapters/terminal/platform.js';
import { jsonScreen, withoutControls } from '../../adapters/terminal/screens.js';
import type { Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { oneLine } from '../domain/names.js';
import { messageKey, type Place } from '../domain/place.js';
import { lookUp } from '../features/memory/recall.js';
import type { Memory } from '../features/memory/schemas.js';
import { openTranscript } from './import/files.js';
import { importTranscript } from './import/import.js';
import { withCore } from './shared/headless.js';
import { eachLine } from './shared/input.js';
import { progressBar } from './shared/output.js';

const MOST_HITS = 100;
const QuestionLine = z.object({ question: z.string() });

function placeOf(channel: string): Place {
  if (!channel.trim()) throw new UsageError('--channel needs a name, such as "main".');
  return terminalPlace(channel.trim());
}

export async function importMemory(settings: Settings, path: string, options: { channel: string }): Promise<void> {
  const place = placeOf(options.channel);
  const transcript = await openTranscript(path);
  const screen = jsonScreen(process.stdout);
  function error(number: number, cause: string): void {
    screen.error(number, cause);
    process.exitCode = 1;
  }
  await withCore(settings, async (core) => {
    const { read, added, caveats } = await importTranscript(core, place, transcript, {
      error,
      progress: progressBar(),
    });
    for (const caveat of caveats) console.error(caveat);
    console.error(`Messages read: ${read}. New or changed in channel "${withoutControls(place.id)}": ${added}.`);
  }).finally(transcript.close);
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
