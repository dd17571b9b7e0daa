import type { Command, Context, Option } from './command.js';

/** The most that a field of a form holds on every platform. */
export const LONGEST_FIELD = 4000;

/** A command as it is typed on this platform, as inline code. */
export function typed({ platform }: Pick<Context, 'platform'>, line: string): string {
  return `\`${platform.commandPrefix}${line}\``;
}

export function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

/** Leaves out the paragraphs that do not apply. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** `ask <persona> <message>` */
export function usageOf({ name, options }: Command): string {
  const inOrder = options.filter(({ byName }) => !byName);
  const words = inOrder.map((option) => (option.required ? `<${option.name}>` : `[${option.name}]`));
  return [name, ...words, ...(inOrder.length < options.length ? ['[option:value …]'] : [])].join(' ');
}

export function describeOption({ name, description, choices }: Option): string {
  const values = choices && choices.length > 1 ? ` (${choices.map((choice) => `\`${choice}\``).join(', ')})` : '';
  return `\`${name}\`: ${description}${values}`;
}
