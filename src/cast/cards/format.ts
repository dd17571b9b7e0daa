import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';

// Cards come from many editors, and few follow the specifications. A field of the wrong type counts as missing.

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An object whose keys may be in any case. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const lowered = (value: unknown): unknown =>
    Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([key, item]) => [key.toLowerCase(), item]));
  return z.unknown().optional().transform(lowered).pipe(z.object(shape));
}

/** With plain spaces and line ends, and without what a text file cannot hold. */
function tidy(text: string): string {
  const lines = stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/);
  return lines
    .map((line) => line.replace(/(?!\t)[\p{Cc}\p{Cs}\ufffd]/gu, '').trimEnd())
    .join('\n')
    .trim();
}

const Scalar = z
  .union([z.string(), z.number().transform(String)])
  .catch('')
  .transform(tidy);
const Text = z.union([z.array(Scalar).transform((lines) => lines.join('\n').trim()), Scalar]).default('');
const Keys = z.union([z.array(Scalar), Scalar.transform((text) => text.split(/,(?![^/,]*\/[a-z]*$)/))]).default([]);
const Switch = z
  .union([z.boolean(), z.coerce.string().trim().pipe(z.stringbool())])
  .optional()
  .catch(undefined);
const Amount = z
  .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])
  .optional()
  .catch(undefined);

const Entry = fields({
  keys: Keys,
  secondary_keys: Keys,
  content: Text,
  enabled: Switch,
  constant: Switch,
  selective: Switch,
  case_sensitive: Switch,
  use_regex: Switch,
  insertion_order: Amount,
  priority: Amount,
});
export type CardEntry = z.output<typeof Entry>;

/** Some editors write a list as an object with numbered keys. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const items = (value: unknown): unknown[] => (typeof value === 'object' && value ? Object.values(value) : []);
  return z.unknown().optional().transform(items).pipe(z.array(item));
}

const Data = fields({
  name: Text,
  nickname: Text,
  description: Text,
  personality: Text,
  scenario: Text,
  first_mes: Text,
  mes_example: Text,
  system_prompt: Text,
  post_history_instructions: Text,
  character_book: fields({ scan_depth: Amount, token_budget: Amount, entries: listOf(Entry) }),
  assets: listOf(fields({ type: Text, name: Text, uri: Text })),
});

/** The fields that Coterie uses. Creator notes, tags and the rest are never read, so they cannot reach a prompt. */
export type CardData = z.output<typeof Data>;

/** V1 is flat. Later versions keep the same fields under `data`, and may repeat stale ones beside it. */
export function cardData(json: unknown): CardData {
  const { data } = fields({ data: z.unknown().optional() }).parse(json);
  return Data.parse(isObject(data) ? data : json);
}
