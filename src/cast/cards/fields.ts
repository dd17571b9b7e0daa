import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { plainLines } from '../files.js';

export function tooMuchText(): UsageError {
  return new UsageError(
    `The card's text is larger than the limit of ${LIMITS.castFileBytes / 1024} KB for a persona. Shorten it, or its lorebook, in a card editor.`,
  );
}

export function checkTextSize(bytes: number): void {
  if (bytes > LIMITS.castFileBytes) throw tooMuchText();
}

// Cards come from many editors, and few follow the specifications. A field of the wrong type counts as missing.

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `first_mes`, `firstMes` and `FIRST-MES` are one key. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** An object whose keys may be in any case. A field that is empty is looked for under its `synonyms`, in order. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  synonyms: Partial<Record<keyof Shape, string[]>> = {},
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  function gather(value: unknown): unknown {
    const given = new Map(Object.entries(isObject(value) ? value : {}).map(([key, item]) => [foldKey(key), item]));
    const first = (name: string): unknown =>
      [name, ...(synonyms[name] ?? [])].map((key) => given.get(foldKey(key))).find((item) => (item ?? '') !== '');
    return Object.fromEntries(Object.keys(shape).map((name) => [name, first(name)]));
  }
  return z.unknown().optional().transform(gather).pipe(z.object(shape));
}

/** Without control characters, which a persona's file could not hold. */
function tidy(text: string): string {
  return plainLines(text)
    .map((line) => line.replace(/(?!\t)[\p{Cc}\p{Cs}\ufffd]/gu, '').trimEnd())
    .join('\n')
    .trim();
}

const Scalar = z
  .union([z.string(), z.number().transform(String)])
  .catch('')
  .transform(tidy);
export const Text = z.union([z.array(Scalar).transform((lines) => lines.join('\n').trim()), Scalar]).default('');
export const Keys = z
  .union([z.array(Scalar), Scalar.transform((text) => text.split(/,(?![^/,]*\/[a-z]*$)/))])
  .default([]);
export const Flag = z
  .union([z.boolean(), z.coerce.string().trim().pipe(z.stringbool())])
  .optional()
  .catch(undefined);
export const Amount = z
  .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])
  .optional()
  .catch(undefined);

/** Some editors write a list as an object with numbered keys. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const items = (value: unknown): unknown[] => (typeof value === 'object' && value ? Object.values(value) : []);
  return z.unknown().optional().transform(items).pipe(z.array(item));
}
