import type { Writable } from 'node:stream';
import type { Screen } from './screen.js';

export function jsonScreen(output: Writable): Screen {
  const print = (line: Record<string, unknown>): void => {
    output.write(`${JSON.stringify(line)}\n`);
  };
  return {
    reply: ({ id, name }, text) => print({ type: 'reply', persona: id, name, text }),
    action: ({ name }, text) => print({ type: 'notice', kind: 'action', text: `${name} ${text}` }),
    reaction: (emoji) => print({ type: 'notice', kind: 'reaction', text: emoji }),
    notice: (text) => print({ type: 'notice', text }),
    file: async ({ name, content }) => print({ type: 'file', name, content }),
    typing: () => () => {},
    error: (line, text) => print({ type: 'error', line, text }),
    done: () => print({ type: 'done' }),
  };
}
