import type { Attachment } from './message.js';
import type { Actor, Place } from './place.js';

export interface OptionSpec {
  name: string;
  description: string;
  /** `text` takes the rest of a typed line. `person` and `role` arrive as the platform's ids, a `file` as `upload`. */
  type: 'word' | 'text' | 'integer' | 'person' | 'role' | 'file';
  required?: boolean;
  choices?: readonly string[];
  min?: number;
  max?: number;
  /** `Inbox.suggest` completes it. */
  suggests?: boolean;
}

/** What a platform needs in order to offer a command. */
export interface CommandSpec {
  /** One word, or two for a subcommand: `persona show`. No command is also a group of subcommands. */
  name: string;
  description: string;
  options: readonly OptionSpec[];
  access: 'anyone' | 'admin';
  /** Its answer may hold a form. */
  opensForm?: boolean;
}

/** A command as the platform parsed it, or as it was typed, without the prefix: `export json`. */
export type Invocation = { name: string; args: Record<string, string> } | { line: string };

export interface CommandCall {
  /** Unique to this call, and the same if the platform delivers it again. */
  id: string;
  place: Place;
  actor: Actor;
  at: number;
  invocation: Invocation;
  /** A file that came with it. */
  upload?: Attachment;
}

/** Pressing it runs `line` as whoever pressed it, so permission is checked then. */
export interface Button {
  label: string;
  /** At most 90 characters. */
  line: string;
  danger?: boolean;
}

/** Submitting it runs `command` with `args` and the fields, as whoever submitted it. */
export interface Form {
  title: string;
  command: string;
  /** Few and short: see `fitsEverywhere`. */
  args: Record<string, string>;
  /** One to five, each of at most 4,000 characters. */
  fields: { name: string; label: string; value: string; long?: boolean; required?: boolean }[];
}

/** Whether every platform has room for what a form must carry. */
export function fitsEverywhere({ args }: Form): boolean {
  return JSON.stringify(args).length <= 60;
}

export interface TextFile {
  name: string;
  content: string;
}

/** Shown to the caller alone. What concerns the channel goes out through `Platform.announce`. */
export interface Answer {
  /** Markdown of any length. With a form, it also says how to do the same by typing. */
  text: string;
  /** Each within the platform's `maxFileBytes`. */
  files?: TextFile[];
  /** With files: the language for what a platform says of them. */
  language?: string;
  /** At most five. */
  buttons?: Button[];
  form?: Form;
  /** The command was mistyped or refused, or it broke down. */
  failed?: boolean;
}

export interface Suggestion {
  label: string;
  value: string;
}
