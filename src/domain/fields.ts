import leven from 'leven';
import { z } from 'zod';
import { oneLine, toId } from './names.js';

// Schemas for values as people type them, in cast files and commands.
// Cast files are parsed with every scalar as text, so `no` and `007` arrive unharmed.
// Each message completes a sentence that begins with the key.

/** How many mistakes in one file are reported. More than this are usually one mistake, repeated. */
export const MOST_PROBLEMS = 20;

/** Word processors curl the quotes that YAML would have removed. */
const uncurled = (text: string): string => text.replace(/^[“‘„]([^“”]*)[”’“]$/, '$1');

export const Prose = z.string('must be text. If it has a colon or brackets in it, put it in quotes.').trim();

export const Line = Prose.transform((text) => uncurled(oneLine(text)));

export const Id = Line.transform(toId);

/** A YAML list, or one string with commas. */
export function listOf<Item extends z.ZodType>(
  item: Item,
  separator: RegExp = /[,;，、\n]/,
): z.ZodType<z.output<Item>[]> {
  const items = (value: unknown): unknown => {
    const list = typeof value === 'string' ? value.split(separator) : value;
    return Array.isArray(list) ? list.filter((entry) => String(entry ?? '').trim() !== '') : list;
  };
  return z.preprocess(items, z.array(item, 'must be a list, such as: one, two, three.'));
}

/** A boolean passes too, since a space's stored edits are checked with the same schemas. */
export const YesOrNo = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  Line.pipe(z.stringbool('must be yes or no.')),
);

export function numberBetween(least: number, most: number): z.ZodType<number> {
  const error = `must be a number from ${least} to ${most}.`;
  const parse = (value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    const text = uncurled(value.trim()).replace(',', '.');
    return text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  };
  return z.preprocess(parse, z.number(error).min(least, error).max(most, error));
}

export const Colour = Line.pipe(
  z.string().regex(/^#?(?:[\da-f]{3}){1,2}$/i, 'must be a hex colour, such as #3f8fd8.'),
).transform((text) => {
  const digits = text.replace('#', '').toLowerCase();
  return `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`;
});

const LONGEST_URL = 2048;

export const ImageUrl = z
  .url({ protocol: /^https?$/, error: 'must be a web address that starts with https://.' })
  .max(LONGEST_URL, `is longer than the ${LONGEST_URL} characters that Discord allows. Use a shorter address.`);

/** One of a few words, whatever its case and whether it is typed with spaces, hyphens or underscores. */
export function oneOf<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  return Line.transform((typed, context) => {
    const word = words.find((candidate) => toId(candidate) === toId(typed));
    if (word === undefined) context.addIssue(`cannot be "${typed}". ${suggest(typed, words)}`);
    return word ?? z.NEVER;
  });
}

/** A group of keys, each optional, in which an unknown key is a mistake. Its message has a line for each. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<{ [Key in keyof Shape]: z.ZodOptional<Shape[Key]> }, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === 'unrecognized_keys'
      ? issue.keys
          .slice(0, MOST_PROBLEMS)
          .map((key) => `is not a known key. ${suggest(key, Object.keys(shape))}`)
          .join('\n')
      : `must hold "key: value" lines. Its keys are: ${Object.keys(shape).join(', ')}.`;
  return z.strictObject(shape, { error }).partial();
}

/** Things of one kind, each under a name of its own. */
export function named<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, z.ZodOptional<Value>> {
  return z.record(z.string(), value.optional(), 'must hold "name:" lines, each with its own settings, and no dashes.');
}

/** The valid word that was most likely meant, if any is near. */
export function nearest(typed: string, valid: readonly string[]): string | undefined {
  return valid
    .filter((word) => Math.abs(word.length - typed.length) <= 3)
    .map((word) => ({ word, distance: leven(typed, word) }))
    .filter(({ word, distance }) => distance <= Math.max(2, word.length / 3))
    .sort((a, b) => a.distance - b.distance)[0]?.word;
}

/** The nearest valid word, if one is near, and all of them. */
export function suggest(typed: string, valid: readonly string[]): string {
  const meant = nearest(typed, valid);
  return `${meant ? `Did you mean "${meant}"? ` : ''}Use one of: ${valid.join(', ')}.`;
}
