import { Lore, type LoreEntry } from '../../domain/cast.js';
import { LIMITS } from '../../domain/limits.js';
import { oneLine } from '../../text/names.js';
import { isPattern } from '../lore.js';
import type { CardData, CardEntry } from './format.js';

const DECORATOR = /^@@.*\n?/gm;
const SPECIAL = /[\\^$.*+?()[\]{}|]/;

/** Some editors set `use_regex` on every entry, so a key that is plain, or no valid pattern, stays a word. */
function asKey(key: string, { use_regex, case_sensitive }: CardEntry): string {
  const pattern = `/${key}/${case_sensitive ? '' : 'i'}`;
  if (!use_regex || isPattern(key) || !SPECIAL.test(key) || !isPattern(pattern)) return key;
  try {
    new RegExp(key);
    return pattern;
  } catch {
    return key;
  }
}

function entryOf(entry: CardEntry, expand: (text: string) => string): LoreEntry[] {
  const decorators = entry.content.match(DECORATOR)?.map((line) => line.trim()) ?? [];
  const always = entry.constant === true || decorators.includes('@@activate');
  const keysOf = (keys: string[]): string[] =>
    keys.map((key) => oneLine(expand(key))).flatMap((key) => (key ? asKey(key, entry) : []));
  const keys = keysOf(entry.keys);
  const text = expand(entry.content.replace(DECORATOR, '')).trim();
  const never = entry.enabled === false || (!always && (keys.length === 0 || decorators.includes('@@dont_activate')));
  if (never || !text) return [];
  const also = entry.selective ? keysOf(entry.secondary_keys) : [];
  return [{ keys, also, always, matchCase: entry.case_sensitive ?? false, priority: entry.priority ?? 0, text }];
}

/** Zero and less are how editors write "not set". */
function upTo(most: number, amount: number | undefined): number | undefined {
  return amount && amount >= 1 ? Math.min(most, Math.round(amount)) : undefined;
}

/** A card's lorebook as a persona's lore, or null if nothing in it could ever apply. */
export function loreFrom(book: CardData['character_book'], expand: (text: string) => string): Lore | null {
  const inOrder = book.entries.toSorted((a, b) => (a.insertion_order ?? 0) - (b.insertion_order ?? 0));
  const entries = inOrder.flatMap((entry) => entryOf(entry, expand));
  if (entries.length === 0) return null;
  const [depth, tokens] = [upTo(LIMITS.loreDepth, book.scan_depth), upTo(LIMITS.loreTokens, book.token_budget)];
  return Lore.parse({ depth, tokens, entries });
}
