import { z } from 'zod';
import { UsageError } from '../../src/domain/errors.js';
import { oneOf, suggest } from '../../src/domain/fields.js';
import type { Args, Option } from './command.js';

// Each message completes a sentence that begins with the option's name.

const LONGEST_WORD = 2048;

function mention(pattern: RegExp, error: string): z.ZodType<string> {
  return z
    .string()
    .transform((typed) => pattern.exec(typed)?.[1] ?? typed)
    .pipe(z.string().regex(/^[^<>`\p{Cc}]{1,100}$/u, error));
}

function integer({ min = 0, max = Number.MAX_SAFE_INTEGER }: Option): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}.`;
  return z
    .string()
    .regex(/^\d+%?$/, error)
    .transform((typed) => Number.parseInt(typed, 10))
    .pipe(z.number(error).min(min, error).max(max, error));
}

function schemaOf(option: Option): z.ZodType<string | number> {
  const word = z.string().max(LONGEST_WORD, `is longer than ${LONGEST_WORD} characters.`);
  const synonyms = new Map(Object.entries(option.synonyms ?? {}));
  const meant = (typed: string): unknown => synonyms.get(typed.toLowerCase()) ?? typed.slice(0, 60);
  if (option.choices) return word.transform(meant).pipe(oneOf(option.choices));
  switch (option.type) {
    case 'integer':
      return integer(option);
    case 'person':
      return mention(/^<@!?(\w+)(?:\|[^>]*)?>$/, 'must be a mention of a person, or their id.');
    case 'role':
      return mention(/^<(?:@&|!subteam\^)(\w+)(?:\|[^>]*)?>$/, 'must be a mention of a role, or its id.');
    case 'word':
    case 'file':
      return word;
    case 'text':
      return z.string();
  }
}

function checkOption(option: Option, given: string | undefined): string | number | undefined {
  const typed = given?.trim();
  if (!typed) {
    if (option.required) throw new UsageError(`The option "${option.name}" is missing.`);
    // Text that was emptied in a form is a value too.
    return option.type === 'text' ? typed : undefined;
  }
  const { data, error } = schemaOf(option).safeParse(typed);
  if (error) throw new UsageError(`The option "${option.name}" ${error.issues[0]?.message}`);
  return data;
}

/** Holds arguments to their options, whether they were typed, picked from a menu or sent by a form. */
export function checkArguments(options: readonly Option[], given: Record<string, string>): Args<readonly Option[]> {
  const names = options.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown) throw new UsageError(`"${unknown}" is not an option here. ${suggest(unknown, names)}`);
  const values = options.map((option) => [option.name, checkOption(option, given[option.name])]);
  return Object.fromEntries(values);
}
