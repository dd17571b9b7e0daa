import type { Core } from '../../src/core/core.js';
import type { Locale } from '../../src/core/locale.js';
import type { Cast } from '../../src/domain/cast.js';
import type { Answer, CommandCall, CommandSpec, OptionSpec, Suggestion } from '../../src/domain/command.js';
import type { Space } from '../../src/domain/space.js';
import type { Platform } from '../../src/ports/platform.js';
import type { LoadedChannel } from '../../src/store/channels.js';

/** The call, and what every command needs to know about where it was made. */
export interface Context extends Locale, Omit<CommandCall, 'invocation'>, Pick<LoadedChannel, 'channel' | 'settings'> {
  core: Core;
  platform: Platform;
  space: Space;
  cast: Cast;
  /** The same, with only the personas who are in this channel. */
  present: Cast;
  /** Whether the caller is an admin at this moment. */
  admin: boolean;
  commands: readonly Command[];
  /** Side effects that failed, in plain text. The caller is told of them after the answer. */
  warnings: string[];
}

export interface Option extends Omit<OptionSpec, 'suggests'> {
  /** In a typed line it must be given by name, never by position. */
  byName?: boolean;
  /** Other words that people type for some of its choices. */
  synonyms?: Readonly<Record<string, string>>;
  /** Every value worth offering. They are narrowed to what has been typed. */
  suggest?(cast: Cast, context: Context): Suggestion[] | Promise<Suggestion[]>;
}

type Value<Spec extends Option> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Spec['type'] extends 'integer'
    ? number
    : string;

export type Args<Options extends readonly Option[]> = {
  [Spec in Options[number] as Spec['name']]: Spec extends { required: true } ? Value<Spec> : Value<Spec> | undefined;
};

export interface Command<Options extends readonly Option[] = readonly Option[]> extends Omit<CommandSpec, 'options'> {
  options: Options;
  /** Typed lines, for `help` and the manual. */
  examples: readonly string[];
  /** More than the description has room for, in Markdown. */
  details?: string;
  /**
   * `listening`: only where the mode is not `off`. `always`: even for an ignored person, or in a space that is no
   * longer served, because it concerns their own data.
   */
  works?: 'listening' | 'always';
  /** A refusal is a `UsageError`, whose message is shown as plain text, or an answer like any other. */
  run(context: Context, args: Args<Options>): Promise<Answer>;
}

/** Gives `run` the types of its options. */
export function defineCommand<const Options extends readonly Option[]>(command: Command<Options>): Command {
  return command as Command;
}
