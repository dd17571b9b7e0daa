import type { Progress } from '../../ports/model.js';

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
