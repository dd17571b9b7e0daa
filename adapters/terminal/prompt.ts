import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import colours from 'picocolors';
import type { Page } from './screens.js';

const PROMPT = '› ';
const WIDE = /[\u1100-\u115f\u2600-\u{10ffff}]/u;

/** A line to type on, which stays at the bottom while replies appear above it. */
export interface Prompt extends Page {
  /** Resolves with how the person left. `history` is latest first. */
  listen(
    options: { history: string[]; completions: string[] },
    onLine: (line: string) => void,
  ): Promise<'end' | 'interrupt'>;
}

/** As the terminal would break them. Whatever may be two columns wide counts as that. */
function rowsOf(text: string, columns: number): string[] {
  return text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => {
      if (line !== stripVTControlCharacters(line)) return [line];
      const rows = [''];
      let used = 0;
      for (const character of line) {
        const width = WIDE.test(character) ? 2 : 1;
        if (used + width > columns) {
          rows.push('');
          used = 0;
        }
        used += width;
        rows[rows.length - 1] += character;
      }
      return rows;
    });
}

export function createPrompt(): Prompt {
  const { stdin: input, stdout: output } = process;
  let reader: Interface | undefined;
  /** The rows of the status, which are just above the prompt. */
  let status: string[] = [];

  function redraw(text: string | undefined, nextStatus: string[] = []): void {
    const rows = reader?.getCursorPos().rows ?? 0;
    moveCursor(output, 0, -rows - status.length);
    cursorTo(output, 0);
    clearScreenDown(output);
    status = nextStatus;
    const lines = [text, ...status].filter((line) => line !== undefined);
    // Readline moves up by as many rows as the prompt last took, so that many blank ones are added.
    output.write(lines.map((line) => `${line}\n`).join('') + '\n'.repeat(rows));
    reader?.prompt(true);
  }

  return {
    print: (text) => redraw(text),
    // Rows that have scrolled off the screen could not be replaced, so a long status shows its end.
    status: (text) =>
      redraw(undefined, text ? rowsOf(text, output.columns || 80).slice(-Math.max(1, (output.rows || 24) - 4)) : []),
    listen({ history, completions }, onLine) {
      const completer = (line: string): [string[], string] => [
        completions.filter((word) => line !== '' && word.toLowerCase().startsWith(line.toLowerCase())),
        line,
      ];
      const lines = createInterface({
        input,
        output,
        history,
        historySize: 500,
        completer,
        prompt: colours.bold(PROMPT),
      });
      reader = lines;
      return new Promise((resolve) => {
        lines.on('line', (line) => {
          if (status.length > 0) {
            moveCursor(output, 0, -status.length - rowsOf(PROMPT + line, output.columns || 80).length);
            clearScreenDown(output);
            output.write(`${colours.bold(PROMPT)}${line}\n`);
            status = [];
          }
          if (line.trim()) output.write('\n');
          if (/^\/(quit|exit)$/i.test(line.trim())) return lines.close();
          lines.prompt();
          onLine(line);
        });
        lines.on('SIGINT', () => {
          if (lines.line)
            return redraw(colours.dim('  Send or clear what you have typed, then Ctrl-C leaves.'), status);
          resolve('interrupt');
          lines.close();
        });
        lines.on('close', () => {
          reader = undefined;
          redraw(undefined);
          resolve('end');
        });
        lines.prompt();
      });
    },
  };
}
