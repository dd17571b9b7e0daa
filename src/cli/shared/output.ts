import type { Progress } from '../../ports/model.js';

let closed = false;

/** Output that cannot be written must not end the process in the middle of a turn. */
export function ignoreClosedOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that closes the pipe early, such as `head`, is not an error.
    if (!closed && error.code !== 'EPIPE') {
      console.error(`The output cannot be written (${error.message}). Check the file or the disk that it goes to.`);
      process.exitCode = 1;
    }
    closed = true;
  });
}

export function isOutputClosed(): boolean {
  return closed;
}

/** Exits once the output is flushed, so that a socket left open by a library cannot keep a finished command running. */
export function exitOnceWritten(): void {
  process.stderr.write('', () => process.stdout.write('', () => setImmediate(() => process.exit())));
}

const BAR_WIDTH = 24;

/** On stderr: a bar in a terminal, and elsewhere a line for each tenth of the way. */
export function progressBar(): Progress {
  const shown = new Map<string, number>();
  const { stderr } = process;
  return (task, done, total) => {
    const share = total > 0 ? Math.min(1, done / total) : 1;
    const percent = stderr.isTTY ? Math.floor(share * 100) : 10 * Math.floor(share * 10);
    if (shown.get(task) === percent) return;
    shown.set(task, percent);
    const filled = Math.floor(share * BAR_WIDTH);
    const bar = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${String(percent).padStart(3)}% ${task}`;
    stderr.write(
      stderr.isTTY ? `\r\x1b[K${bar.slice(0, stderr.columns - 1)}${share === 1 ? '\n' : ''}` : `${task}: ${percent}%\n`,
    );
  };
}

/** On stderr, as each table is copied. */
export function showRows(table: string, rows: number): void {
  if (rows > 0) console.error(`${table}: ${rows}`);
}

export const SMALL_MODEL_WARNING =
  'The built-in model is small and slow. For a better one, run "coterie init" or set OPENAI_BASE_URL and COTERIE_MODEL.';
