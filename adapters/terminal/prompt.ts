import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from 'node:readline';
import colours from 'picocolors';
import type { Page } from './screens.js';

/** A line to type on, which stays at the bottom while replies appear above it. */
export interface Prompt extends Page {
  /** Resolves with how the person left. `history` is latest first. */
  listen(
    options: { history: string[]; completions: string[] },
    onLine: (line: string) => void,
  ): Promise<'end' | 'interrupt'>;
}

export function createPrompt(): Prompt {
  const { stdin: input, stdout: output } = process;
  let reader: Interface | undefined;
  /** The status line, while it is the one just above the prompt. */
  let status: string | undefined;

  function redraw(text: string | undefined, nextStatus: string | undefined): void {
    const rows = reader?.getCursorPos().rows ?? 0;
    moveCursor(output, 0, -rows - (status === undefined ? 0 : 1));
    cursorTo(output, 0);
    clearScreenDown(output);
    status = nextStatus;
    const lines = [text, status].filter((line) => line !== undefined);
    // Readline moves up by as many rows as the prompt last took, so that many blank ones are added.
    output.write(lines.map((line) => `${line}\n`).join('') + '\n'.repeat(rows));
    reader?.prompt(true);
  }

  return {
    print: (text) => redraw(text, undefined),
    status: (text) => redraw(undefined, text),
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
        prompt: colours.bold('› '),
      });
      reader = lines;
      return new Promise((resolve) => {
        lines.on('line', (line) => {
          status = undefined;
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
          redraw(undefined, undefined);
          resolve('end');
        });
        lines.prompt();
      });
    },
  };
}
