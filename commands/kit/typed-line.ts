import { UsageError } from '../../src/domain/errors.js';
import { toId } from '../../src/domain/names.js';
import type { Option } from './command.js';

/** A quotation closes only at the end of a word, so an apostrophe inside one is safe. */
const QUOTED = /^(?:["“”„]([^"“”]*)["“”]|['‘]((?:[^'’]|['’](?=\S))*)['’]|«([^»]*)»)(?=\s|$)/;
const LABEL = /^([a-z][a-z_-]{0,31})(\s?[:=]|(?=\s|$))/i;
/** Prose has a space after its colons, so this is an option. */
const LABEL_IN_TEXT = /(?<=\s)([a-z][a-z_-]{0,31})[:=](?=\S)/gi;
/** More stray words than this are no name, and reading them all would be slow. */
const MOST_JOINED = 20;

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

export function takeWord(line: string): Taken {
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
  // With only a space after it, the word may begin free text, or be a value itself.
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

/** The next in order, though a word that is plainly the choice of a later option goes there: `channel instant`. */
function nextInOrder(open: readonly Option[], word: string): Option | undefined {
  const inOrder = open.filter(({ byName }) => !byName);
  return (inOrder[0]?.choices && inOrder.find((option) => offers(option, word))) ?? inOrder[0];
}

/** Sorts what follows a command's name into its options. The values are checked later. */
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
        throw new UsageError(`"${word.value.slice(0, 40)}" is not an option here.`);
      }
      // Words with nowhere else to go belong to the last value: `style deep dive`.
      args[last.name] += ` ${word.value}`;
      rest = word.rest;
      continue;
    }
    if (label?.rest === '') throw new UsageError(`The option "${option.name}" needs a value.`);
    const mayFollow = label ? open.filter((other) => other !== option) : [];
    const taken = option.type === 'text' ? takeText(label?.rest ?? rest, mayFollow) : word;
    args[option.name] = taken.value;
    rest = taken.rest;
    last = option;
  }
  return args;
}
