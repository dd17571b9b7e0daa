import type { Readable } from 'node:stream';
import {
  type InputMessage,
  numberedLines,
  parseJsonLine,
  parseTextLine,
  replayClock,
  textOf,
} from '../../../adapters/terminal/input.js';
import type { Screen } from '../../../adapters/terminal/screens.js';
import { UsageError } from '../../domain/errors.js';
import { isOutputClosed } from './output.js';

type Reporter = Pick<Screen, 'error'> & Partial<Pick<Screen, 'done'>>;

/** Handles input a line at a time. A bad line is reported, the rest goes on, and the exit status is 1. */
export async function eachLine(
  input: Readable,
  screen: Reporter,
  handle: (line: string) => Promise<void>,
): Promise<void> {
  for await (const { number, bytes } of numberedLines(input)) {
    try {
      await handle(textOf(bytes));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      screen.error(number, error.message);
      process.exitCode = 1;
    }
    screen.done?.();
    if (input === process.stdin && isOutputClosed()) return;
  }
}

/** The same for messages on standard input, each with its time. */
export function eachMessage(
  { json, screen }: { json: boolean; screen: Reporter },
  handle: (message: InputMessage & { at: number }) => Promise<void>,
): Promise<void> {
  const timeOf = replayClock();
  return eachLine(process.stdin, screen, (line) => {
    const message = json ? parseJsonLine(line) : parseTextLine(line);
    return handle({ ...message, at: timeOf(message) });
  });
}
