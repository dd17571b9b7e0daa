import type { Invocation } from '../../src/domain/command.js';
import { oneLine, toId } from '../../src/domain/names.js';
import { noSuch, WordedError } from '../../src/text/messages.js';
import type { Args, Command, Option } from './command.js';

// From a typed line to a command and its checked arguments.

/** A quotation closes only at the end of a word, so an apostrophe inside one is safe. */
const QUOTED = /^(?:["“”„]([^"“”]*)["“”]|['‘]((?:[^'’]|['’](?=\S))*)['’]|«([^»]*)»)(?=\s|$)/;
const LABEL = /^([a-z][a-z_-]{0,31})(\s?[:=]|(?=\s|$))/i;
/** Prose has a space after a colon, so `name:value` inside free text is taken for an option. */
const LABEL_IN_TEXT = /(?<=\s)([a-z][a-z_-]{0,31})[:=](?=\S)/gi;
/** The most extra words that are joined to an unquoted value. More would be no name, and slow to read. */
const MOST_JOINED = 20;
const LONGEST_QUOTED = 40;

interface Taken {
  value: string;
  rest: string;
}

function takeQuoted(line: string): Taken | undefined {
  const found = QUOTED.exec(line);
  return found
    ? { value: found[1] ?? found[2] ?? found[3] ?? '', rest: line.slice(found[0].length).trim() }
    : undefined;
}

function takeWord(line: string): Taken {
  const [word = ''] = line.split(/\s/, 1);
  return takeQuoted(line) ?? { value: word, rest: line.slice(word.length).trim() };
}

function named(options: readonly Option[], name: string): Option | undefined {
  return options.find((option) => option.name === toId(name));
}

function offers({ choices }: Option, word: string): boolean {
  return choices?.some((choice) => toId(choice) === toId(word)) ?? false;
}

/** The option that the line begins by naming, and what follows the name. */
function takeLabel(line: string, open: readonly Option[]): { option: Option; rest: string } | undefined {
  const [label = '', name = '', sign] = LABEL.exec(line) ?? [];
  const option = named(open, name);
  if (!option) return undefined;
  const rest = line.slice(label.length).trim();
  if (sign) return { option, rest };
  // Without `:` or `=`, the word may not be an option's name, but the start of free text or a choice.
  const isValue = (option.type === 'text' && !option.byName) || (rest === '' && offers(option, name));
  return isValue ? undefined : { option, rest };
}

/** Free text runs to the end of the line, unless it is quoted or another of `mayFollow` is named after it. */
function takeText(line: string, mayFollow: readonly Option[]): Taken {
  const quoted = takeQuoted(line);
  if (quoted && (quoted.rest === '' || takeLabel(quoted.rest, mayFollow))) return quoted;
  for (const { 1: name = '', index } of line.matchAll(LABEL_IN_TEXT)) {
    if (named(mayFollow, name)) return { value: line.slice(0, index).trim(), rest: line.slice(index) };
  }
  return { value: line, rest: '' };
}

/** The next positional option, unless the word is one of a later option's choices: `channel instant`. */
function nextInOrder(open: readonly Option[], word: string): Option | undefined {
  const inOrder = open.filter(({ byName }) => !byName);
  return (inOrder[0]?.choices && inOrder.find((option) => offers(option, word))) ?? inOrder[0];
}

/** Splits what follows a command's name into its options. `checkArguments` checks the values. */
export function readOptions(options: readonly Option[], line: string): Record<string, string> {
  const args: Record<string, string> = {};
  let rest = line.trim();
  let last: Option | undefined;
  let joined = 0;
  while (rest !== '') {
    const open = options.filter(({ name }) => !(name in args));
    const label = takeLabel(rest, open);
    const word = takeWord(label?.rest ?? rest);
    const option = label?.option ?? nextInOrder(open, word.value);
    if (!option) {
      if ((last?.type !== 'word' && last?.type !== 'file') || ++joined > MOST_JOINED) {
        throw new WordedError((t) => t('usage.notAnOption', { typed: word.value.slice(0, LONGEST_QUOTED) }));
      }
      // Words with nowhere else to go belong to the last value: `style deep dive`.
      args[last.name] += ` ${word.value}`;
      rest = word.rest;
      continue;
    }
    if (label?.rest === '') throw new WordedError((t) => t('usage.needsValue', { option: option.name }));
    const mayFollow = label ? open.filter((other) => other !== option) : [];
    const taken = option.type === 'text' ? takeText(label?.rest ?? rest, mayFollow) : word;
    args[option.name] = taken.value;
    rest = taken.rest;
    last = option;
  }
  return args;
}

export function groupOf({ name }: Command): string {
  return name.split(' ')[0] ?? name;
}

/** The command that a line begins with, and the rest of the line. An empty line is `help`. */
export function findCommand(commands: readonly Command[], line: string): { command: Command; rest: string } {
  const first = takeWord(line.trim().replace(/^\//, '') || 'help');
  const group = first.value.toLowerCase().slice(0, LONGEST_QUOTED);
  const single = commands.find(({ name }) => name === group);
  if (single) return { command: single, rest: first.rest };

  const members = commands.filter((command) => groupOf(command) === group);
  if (members.length === 0) throw noSuch('usage.noCommand', group, [...new Set(commands.map(groupOf))]);
  const second = takeWord(first.rest);
  const word = second.value.toLowerCase().slice(0, LONGEST_QUOTED);
  const command = members.find(({ name }) => name === `${group} ${word}`);
  if (command) return { command, rest: second.rest };
  const words = members.map(({ name }) => name.slice(group.length + 1));
  throw noSuch('usage.noSubcommand', word, words, { group });
}

export function lineOf(invocation: Invocation): string {
  return 'line' in invocation ? invocation.line : invocation.name;
}

const LONGEST_WORD = 2048;

const MENTIONS = { person: /^<@!?(\w+)(?:\|[^>]*)?>$/, role: /^<(?:@&|!subteam\^)(\w+)(?:\|[^>]*)?>$/ };

function readMention(option: string, kind: keyof typeof MENTIONS, typed: string): string {
  const id = MENTIONS[kind].exec(typed)?.[1] ?? typed;
  if (/^[^<>`\p{Cc}]{1,100}$/u.test(id)) return id;
  throw new WordedError((t) => t(kind === 'person' ? 'usage.notAPerson' : 'usage.notARole', { option }));
}

function readInteger({ name, min = 0, max = Number.MAX_SAFE_INTEGER }: Option, typed: string): number {
  const value = Number.parseInt(typed, 10);
  if (/^\d+%?$/.test(typed) && value >= min && value <= max) return value;
  throw new WordedError((t) => t('usage.notANumber', { option: name, min, max }));
}

function readChoice({ name, choices = [], synonyms = {} }: Option, typed: string): string {
  const meant = new Map(Object.entries(synonyms)).get(typed.toLowerCase()) ?? oneLine(typed.slice(0, 60));
  const choice = choices.find((candidate) => toId(candidate) === toId(meant));
  if (choice === undefined) throw noSuch('usage.notAChoice', meant, choices, { option: name });
  return choice;
}

function readValue(option: Option, typed: string): string | number {
  const { name, type, choices } = option;
  if (choices) return readChoice(option, typed);
  if (type === 'integer') return readInteger(option, typed);
  if (type === 'person' || type === 'role') return readMention(name, type, typed);
  if (type === 'text' || typed.length <= LONGEST_WORD) return typed;
  throw new WordedError((t) => t('usage.tooLong', { option: name, most: LONGEST_WORD }));
}

function checkOption(option: Option, given: string | undefined): string | number | undefined {
  const typed = given?.trim();
  if (!typed) {
    if (option.required) throw new WordedError((t) => t('usage.missing', { option: option.name }));
    // Text that was emptied in a form is a value too.
    return option.type === 'text' ? typed : undefined;
  }
  return readValue(option, typed);
}

/** Checks arguments against their options, whether they were typed, picked from a menu or sent by a form. */
export function checkArguments(options: readonly Option[], given: Record<string, string>): Args<readonly Option[]> {
  const names = options.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown) throw noSuch('usage.notAnOption', unknown, names);
  const values = options.map((option) => [option.name, checkOption(option, given[option.name])]);
  return Object.fromEntries(values);
}
