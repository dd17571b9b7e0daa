import {
  type InputMessage,
  numberedLines,
  parseJsonLine,
  parseTextLine,
  replayClock,
} from '../../../adapters/terminal/input.js';
import type { Screen } from '../../../adapters/terminal/screen.js';
import { UsageError } from '../../domain/errors.js';

/** Handles standard input a line at a time. A bad line is reported, the rest goes on, and the exit status is 1. */
export async function eachLine(
  { json, screen }: { json: boolean; screen: Pick<Screen, 'error' | 'done'> },
  handle: (message: InputMessage & { at: number }) => Promise<void>,
): Promise<void> {
  const timeOf = replayClock();
  for await (const { number, line } of numberedLines(process.stdin)) {
    try {
      const message = json ? parseJsonLine(line) : parseTextLine(line);
      await handle({ ...message, at: timeOf(message) });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      screen.error(number, error.message);
      process.exitCode = 1;
    }
    screen.done();
  }
}
