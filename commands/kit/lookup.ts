import type { Invocation } from '../../src/domain/command.js';
import { UsageError } from '../../src/domain/errors.js';
import { suggest } from '../../src/domain/fields.js';
import type { Command } from './command.js';
import { takeWord } from './typed-line.js';

const LONGEST_QUOTED = 40;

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
  if (members.length === 0) {
    throw new UsageError(`There is no command "${group}". ${suggest(group, [...new Set(commands.map(groupOf))])}`);
  }
  const second = takeWord(first.rest);
  const word = second.value.toLowerCase().slice(0, LONGEST_QUOTED);
  const command = members.find(({ name }) => name === `${group} ${word}`);
  if (command) return { command, rest: second.rest };
  const words = members.map(({ name }) => name.slice(group.length + 1));
  throw new UsageError(`"${group}" needs to be told what to do. ${suggest(word, words)}`);
}

export function lineOf(invocation: Invocation): string {
  return 'line' in invocation ? invocation.line : invocation.name;
}
