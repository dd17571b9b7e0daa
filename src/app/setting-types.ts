// How the text of an environment variable becomes a value.

import { homedir } from 'node:os';
import { z } from 'zod';
import type { Price } from '../ports/model.js';

export function oneOf<const Values extends readonly [string, ...string[]]>(values: Values) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `must be one of ${values.join(', ')}`));
}

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER) {
  const expected = `must be a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ''}, in digits alone`;
  return z.string().regex(/^\d+$/, expected).transform(Number).pipe(z.number().min(min, expected).max(max, expected));
}

export function wholeNumberOrNone(min: number) {
  const isValid = (value: string): boolean => value === 'none' || wholeNumber(min).safeParse(value).success;
  return z
    .string()
    .toLowerCase()
    .refine(isValid, `must be a whole number from ${min}, in digits alone, or none`)
    .transform((value) => (value === 'none' ? null : Number(value)));
}

export const share = z
  .string()
  .transform(Number)
  .refine((value) => value > 0 && value <= 1, 'must be a number above 0 and up to 1, such as 0.25');

export function address(schemes: string, example: string) {
  return z.string().regex(new RegExp(`^(${schemes})://\\S+$`), `must be an address such as ${example}`);
}

export const webAddress = (example: string) =>
  address('https?', example).refine(URL.canParse, 'is not a valid address');
export const onOrOff = oneOf(['on', 'off']).transform((value) => value === 'on');
export const list = z
  .string()
  .transform((value) => value.split(/[\s,;]+/).filter(Boolean))
  .refine((items) => items.length > 0, 'must list at least one id');
/** No shell has seen a value in .env, and a folder that is really named `~` is a dangerous thing to delete. */
export const folder = z.string().transform((value) => value.replace(/^~(?=[/\\]|$)/, homedir));

const DOLLARS = String.raw`\s*\$?(\d+(?:\.\d+)?|\.\d+)\s*`;
const PRICE = new RegExp(String.raw`^\s*([^\s=]+)\s*=${DOLLARS}/${DOLLARS}(?:/${DOLLARS})?$`);
export const prices = z
  .string()
  .transform((value) => value.split(/[,;]/).filter((entry) => entry.trim()))
  .refine(
    (entries) => entries.every((entry) => PRICE.test(entry)),
    'must give dollars for a million tokens as MODEL=IN/OUT or MODEL=IN/OUT/CACHED, such as my-model=0.25/2, with commas between models',
  )
  .transform((entries): Map<string, Price> => {
    const priced = entries.map((entry) => {
      const [, model = '', prompt, answer, cached] = PRICE.exec(entry) ?? [];
      const price = { prompt: Number(prompt) / 1e6, answer: Number(answer) / 1e6 };
      return [model, { ...price, cached: cached ? Number(cached) / 1e6 : undefined }] as const;
    });
    return new Map(priced);
  });
