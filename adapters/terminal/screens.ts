import { writeFile } from 'node:fs/promises';
import { parse, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import colours from 'picocolors';
import type { Persona } from '../../src/domain/cast.js';
import type { TextFile } from '../../src/domain/command.js';
import { messageOf } from '../../src/domain/errors.js';
import type { Speech } from '../../src/ports/audio.js';
import { blocksOf } from '../../src/text/segments.js';

/** Where the terminal's side of a conversation goes. */
export interface Screen {
  reply(persona: Persona, text: string): void;
  /** A reply so far. It is replaced by whatever comes next. */
  draft(persona: Persona, text: string): void;
  action(persona: Persona, text: string): void;
  reaction(emoji: string): void;
  /** Plain text, from Coterie itself. */
  notice(text: string): void;
  file(file: TextFile): Promise<void>;
  /** A reply, said aloud. */
  audio(persona: Persona, speech: Speech): Promise<void>;
  /** Returns the function that ends it. */
  typing(persona: Persona): () => void;
  /** A line of input that could not be used. */
  error(line: number, text: string): void;
  /** All that a line of input led to has been shown. */
  done(): void;
}

/** Notices are Markdown, in which names and quoted text are escaped. A terminal shows them as they were written. */
export function unescaped(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])/g, '$1');
}

export function jsonScreen(output: Writable): Screen {
  const print = (line: Record<string, unknown>): void => {
    output.write(`${JSON.stringify(line)}\n`);
  };
  return {
    reply: ({ id, name }, text) => print({ type: 'reply', persona: id, name, text }),
    draft() {},
    action: ({ name }, text) => print({ type: 'notice', kind: 'action', text: `${name} ${text}` }),
    reaction: (emoji) => print({ type: 'notice', kind: 'reaction', text: emoji }),
    notice: (text) => print({ type: 'notice', text }),
    file: async ({ name, content }) => print({ type: 'file', name, content }),
    audio: async ({ id, name }, { mediaType, data }) =>
      print({ type: 'audio', persona: id, name, mediaType, data: Buffer.from(data).toString('base64') }),
    typing: () => () => {},
    error: (line, text) => print({ type: 'error', line, text }),
    done: () => print({ type: 'done' }),
  };
}

const WIDEST = 100;
const INLINE_CODE = /`([^`\n]+)`/g;
/** Stands for a space while text is wrapped. `withoutControls` has removed any that was there. */
const UNBROKEN = '\0';

/** Where text is printed. A status, such as "is typing" or a reply so far, is replaced by whatever comes next. */
export interface Page {
  print(text: string): void;
  status(text: string | undefined): void;
}

/** Control characters in what someone wrote could move the cursor, or retitle the window. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Code is never broken, so that it can be copied. */
function wrapped(prose: string): string {
  const width = Math.max(20, Math.min(WIDEST, process.stdout.columns ?? WIDEST) - 3);
  return prose
    .replace(INLINE_CODE, (code) => code.replaceAll(' ', UNBROKEN))
    .replace(new RegExp(`(?=[^\\n]{${width + 1}})([^\\n]{1,${width}}) `, 'g'), '$1\n')
    .replaceAll(UNBROKEN, ' ');
}

function indented(markdown: string): string {
  const blocks = blocksOf(withoutControls(markdown)).map(({ text, fence }) => (fence ? text : wrapped(text)));
  return blocks.join('\n').replace(/^(?=.)/gm, '  ');
}

function inColour({ colour }: Pick<Persona, 'colour'>, text: string): string {
  if (!colours.isColorSupported) return withoutControls(text);
  const channels = [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
  return `\x1b[38;2;${channels.join(';')}m${withoutControls(text)}\x1b[39m`;
}

/** Into the current folder, under a name that is free. */
async function save(name: string, content: string | Uint8Array): Promise<string> {
  const { name: stem, ext } = parse(name);
  for (let copy = 1; ; copy++) {
    const path = resolve(copy === 1 ? name : `${stem}-${copy}${ext}`);
    try {
      await writeFile(path, content, { flag: 'wx', mode: 0o600 });
      return `Saved ${path}`;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      return `${name} could not be saved (${messageOf(error)}). Run Coterie from a folder that you can write to.`;
    }
  }
}

export function textScreen(page: Page): Screen {
  const notice = (text: string): void => {
    const styled = indented(text)
      .replace(/\*\*(.+?)\*\*/g, '$1')
      .replace(INLINE_CODE, (_, code) => colours.cyan(code));
    page.print(`${colours.dim(styled)}\n`);
  };
  const signed = (persona: Persona, text: string): string =>
    `${colours.bold(inColour(persona, persona.name))}\n${indented(text)}\n`;
  return {
    reply: (persona, text) => page.print(signed(persona, text)),
    draft: (persona, text) => page.status(signed(persona, text)),
    action: (persona, text) => page.print(colours.italic(inColour(persona, `${persona.name} ${text}`))),
    reaction: (emoji) => page.print(`  ${emoji}`),
    notice,
    file: async ({ name, content }) => notice(await save(name, content)),
    audio: async ({ id }, { data, extension }) => notice(await save(`${id}.${extension}`, data)),
    typing(persona) {
      page.status(colours.dim(inColour(persona, `${persona.name} is typing…`)));
      return () => page.status(undefined);
    },
    error: (line, text) => process.stderr.write(`Line ${line}: ${text}\n`),
    done() {},
  };
}
