import type { Persona } from '../../src/domain/cast.js';
import type { TextFile } from '../../src/domain/command.js';

/** Where the terminal's side of a conversation goes. */
export interface Screen {
  reply(persona: Persona, text: string): void;
  action(persona: Persona, text: string): void;
  reaction(emoji: string): void;
  /** Plain text, from Coterie itself. */
  notice(text: string): void;
  file(file: TextFile): Promise<void>;
  /** Returns what ends it. */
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
