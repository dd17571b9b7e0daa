import { createContext, Script } from 'node:vm';
import type { Lore, LoreEntry } from '../domain/cast.js';

// Which entries of a lorebook the latest messages call for.

const SEARCHED_CHARACTERS = 4000;
const PATTERNS_DEADLINE_MS = 25;
/** Compiling cannot be interrupted, so a pattern's length is bounded instead. */
const PATTERN = /^\/(.{1,300})\/([dgimsuy]{0,7})$/s;
/** Scripts that are written without spaces have no word boundaries to respect. */
const IN_A_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}]/u;

/** Only a `vm` script can be given a timeout. It runs our own function, and never anything from a card. */
const CALL = new Script('search()');
let context: { search?: () => void } | undefined;

export function isPattern(key: string): boolean {
  return PATTERN.test(key);
}

function matches(key: string, text: string): boolean {
  const [, source = '', flags] = PATTERN.exec(key) ?? [];
  try {
    return new RegExp(source, flags).test(text);
  } catch {
    return false;
  }
}

/** A card's regular expression may backtrack for hours. Those not reached in time count as not found. */
function patternsFound(patterns: string[], text: string): Set<string> {
  const found = new Set<string>();
  if (patterns.length === 0) return found;
  context ??= createContext({});
  context.search = () => {
    for (const pattern of patterns) if (matches(pattern, text)) found.add(pattern);
  };
  try {
    CALL.runInContext(context, { timeout: PATTERNS_DEADLINE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  }
  return found;
}

/** A key may be the start of a word, so that "dragon" finds "dragons", but "art" does not find "start". */
function hasWord(text: string, key: string): boolean {
  if (!IN_A_WORD.test(key[0] ?? '')) return text.includes(key);
  for (let at = text.indexOf(key); at !== -1; at = text.indexOf(key, at + 1)) {
    if (!IN_A_WORD.test(text[at - 1] ?? '')) return true;
  }
  return false;
}

/** The entries that the latest of these messages call for, in the lorebook's order. */
export function loreFor({ depth, entries }: Lore, messages: string[]): LoreEntry[] {
  const text = messages.slice(-depth).join('\n').slice(-SEARCHED_CHARACTERS);
  const lower = text.toLowerCase();
  const patterns = patternsFound(entries.flatMap(({ keys, also }) => [...keys, ...also]).filter(isPattern), text);
  return entries.filter(({ always, keys, also, matchCase }) => {
    const said = (key: string): boolean => {
      if (isPattern(key)) return patterns.has(key);
      return matchCase ? hasWord(text, key) : hasWord(lower, key.toLowerCase());
    };
    return always || (keys.some(said) && (also.length === 0 || also.some(said)));
  });
}
