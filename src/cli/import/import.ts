import { discordExport } from '../../../adapters/discord/export.js';
import { privateFolders, slackExport } from '../../../adapters/slack/export.js';
import type { Core } from '../../core/core.js';
import { UsageError } from '../../domain/errors.js';
import type { Place } from '../../domain/place.js';
import { type Imported, importMessages } from '../../features/memory/import.js';
import type { Progress } from '../../ports/model.js';
import { recordsOf, type Transcript, type TranscriptFile } from './files.js';
import { createMessageReader } from './messages.js';

const BATCH = 200;

interface Reporter {
  /** Of a line, or of a message in a file's list, by its number. */
  error(number: number, cause: string): void;
  progress: Progress;
}

/** A bad record or file is reported, and the rest goes on. */
async function eachRecord(
  file: TranscriptFile,
  handle: (record: Record<string, unknown>) => unknown,
  report: Reporter['error'],
): Promise<void> {
  const reported = (number: number, error: unknown): void => {
    if (!(error instanceof UsageError)) throw error;
    report(number, error.message);
  };
  try {
    for await (const { number, read } of recordsOf(file)) {
      try {
        await handle(read());
      } catch (error) {
        reported(number, error);
      }
    }
  } catch (error) {
    reported(1, error);
  }
}

/** Adds a transcript to a channel's memory. `caveats` say what was left out, and what had to be assumed. */
export async function importTranscript(
  core: Core,
  place: Place,
  transcript: Transcript,
  { error, progress }: Reporter,
): Promise<{ read: number; added: number; caveats: string[] }> {
  const { find } = transcript;
  const closed = await privateFolders(find);
  const files = transcript.files.filter(({ name }) => !closed.has(name.split('/').at(-2) ?? ''));
  const platforms = [await slackExport(find, place), await discordExport(find)];
  const learn = (record: Record<string, unknown>): void => platforms.forEach((each) => void each.learn?.(record));
  for (const file of files) await eachRecord(file, learn, () => {});

  const reader = createMessageReader(platforms);
  let [read, added] = [0, 0];
  const messages: Imported[] = [];
  for (const file of files) {
    const start = messages.length;
    const where = files.length > 1 ? `${file.name}: ` : '';
    const take = async (record: Record<string, unknown>): Promise<void> => {
      const message = await reader.read(record);
      if (message) messages.push(message);
    };
    await eachRecord(file, take, (number, cause) => error(number, where + cause));
    // Discord lists the newest first.
    if ((messages[start]?.at ?? 0) > (messages.at(-1)?.at ?? 0)) {
      for (const message of messages.splice(start).sort((a, b) => (a.at ?? 0) - (b.at ?? 0))) messages.push(message);
    }
  }
  while (read < messages.length) {
    const batch = messages.slice(read, read + BATCH);
    added += await importMessages(core, place, batch);
    read += batch.length;
    if (messages.length > BATCH) progress('Importing', read, messages.length);
  }
  const left = transcript.files.length - files.length;
  const secret =
    left > 0 ? [`Files of private channels and DMs, left out unless their own folder is named: ${left}.`] : [];
  return { read, added, caveats: [...secret, ...reader.caveats()] };
}
