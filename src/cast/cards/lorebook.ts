import { z } from 'zod';
import { Lore, type LoreEntry } from '../../domain/cast.js';
import { LIMITS } from '../../domain/limits.js';
import { oneLine } from '../../domain/names.js';
import { isPattern } from '../lore.js';
import { Amount, checkTextSize, Flag, fields, isObject, Keys, listOf, Text } from './fields.js';

/** As in a V2 card, with the names that SillyTavern's own files, Agnai, NovelAI, RisuAI and Backyard use. */
const Entry = fields(
  {
    keys: Keys,
    secondary_keys: Keys,
    content: Text,
    enabled: Flag,
    disable: Flag,
    constant: Flag,
    selective: Flag,
    selective_logic: Amount,
    probability: Amount,
    case_sensitive: Flag,
    use_regex: Flag,
    insertion_order: Amount,
    priority: Amount,
    extensions: fields({ selective_logic: Amount, probability: Amount }),
  },
  {
    keys: ['key', 'keywords'],
    secondary_keys: ['keysecondary', 'secondkey'],
    content: ['entry', 'text', 'value'],
    constant: ['forceActivation', 'alwaysActive'],
    insertion_order: ['order', 'weight', 'insertorder'],
  },
);
type Entry = z.output<typeof Entry>;

/** A V3 lorebook is under `data`, and some files are the list alone. */
function unwrapped(value: unknown): unknown {
  const inner = isObject(value) ? (value.data ?? value) : value;
  return Array.isArray(inner) ? { entries: inner } : inner;
}

export const Book = z
  .unknown()
  .optional()
  .transform(unwrapped)
  .pipe(fields({ scan_depth: Amount, token_budget: Amount, entries: listOf(Entry) }));

const DECORATOR = /^@@.*\n?/gm;
const SPECIAL = /[\\^$.*+?()[\]{}|]/;

/** Some editors set `use_regex` on every entry, so a key that is plain, or no valid pattern, stays a word. */
function asKey(key: string, { use_regex, case_sensitive }: Entry): string {
  const pattern = `/${key}/${case_sensitive ? '' : 'i'}`;
  if (!use_regex || isPattern(key) || !SPECIAL.test(key) || !isPattern(pattern)) return key;
  try {
    new RegExp(key);
    return pattern;
  } catch {
    return key;
  }
}

/** SillyTavern's other three ask for all of the secondary keys, or for their absence. */
const ANY_SECONDARY_KEY = 0;

function hasPlainLogic(entry: Entry): boolean {
  const logic = entry.selective_logic ?? entry.extensions.selective_logic ?? ANY_SECONDARY_KEY;
  return logic === ANY_SECONDARY_KEY || entry.secondary_keys.length === 0;
}

function entryOf(entry: Entry, expand: (text: string) => string): LoreEntry[] {
  const decorators = entry.content.match(DECORATOR)?.map((line) => line.trim()) ?? [];
  const always = entry.constant === true || decorators.includes('@@activate');
  const keysOf = (keys: string[]): string[] =>
    keys.map((key) => oneLine(expand(key))).flatMap((key) => (key ? asKey(key, entry) : []));
  const keys = keysOf(entry.keys);
  const text = expand(entry.content.replace(DECORATOR, '')).trim();
  const never =
    entry.enabled === false ||
    entry.disable ||
    (!always && (keys.length === 0 || decorators.includes('@@dont_activate')));
  if (never || !text) return [];
  const also = entry.selective && hasPlainLogic(entry) ? keysOf(entry.secondary_keys) : [];
  return [{ keys, also, always, matchCase: entry.case_sensitive ?? false, priority: entry.priority ?? 0, text }];
}

/** Zero and less are how editors write "not set". */
function upTo(most: number, amount: number | undefined): number | undefined {
  return amount && amount >= 1 ? Math.min(most, Math.round(amount)) : undefined;
}

export interface ReadLore {
  /** Null if nothing in the book could ever apply. */
  lore: Lore | null;
  /** What was left out, or works otherwise here. */
  warnings: string[];
}

export function loreFrom(book: z.output<typeof Book>, expand: (text: string) => string): ReadLore {
  const inOrder = book.entries.toSorted((a, b) => (a.insertion_order ?? 0) - (b.insertion_order ?? 0));
  const entries = inOrder.flatMap((entry) => entryOf(entry, expand));
  checkTextSize(Buffer.byteLength(entries.map(({ keys, also, text }) => [keys, also, text].join()).join()));
  const byChance = ({ probability, extensions }: Entry): boolean =>
    (probability ?? extensions.probability ?? 100) < 100;
  const counts = {
    'left out, being switched off, empty or without a key': inOrder.length - entries.length,
    'used whenever a main key comes up, since secondary keys here can only mean "and one of these"': inOrder.filter(
      (entry) => entry.selective && !hasPlainLogic(entry),
    ).length,
    'used every time, and not by chance': inOrder.filter(byChance).length,
  };
  const warnings = Object.entries(counts).flatMap(([what, count]) =>
    count > 0 ? `${count} of the lorebook's ${inOrder.length} entries ${count === 1 ? 'is' : 'are'} ${what}.` : [],
  );
  const [depth, tokens] = [upTo(LIMITS.loreDepth, book.scan_depth), upTo(LIMITS.loreTokens, book.token_budget)];
  return { lore: entries.length > 0 ? Lore.parse({ depth, tokens, entries }) : null, warnings };
}
