/** Scripts written without spaces are compared character by character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(
  String.raw`[${UNSPACED}]|\p{Extended_Pictographic}|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`,
  'gu',
);

/** Up to this many words, one new number, name or negation makes a different statement. */
const SHORT = 25;
const SHARED_WORDS = 0.75;
const SHARED_PAIRS = 0.5;

const NEGATION = /^(?:no|not|never|dont|cant|wont|isnt|shouldnt|wouldnt|не|нет|nicht|pas|不|没|別|别)$/;

/** Whether `text` says substantially what `earlier` said, in mostly the same words. */
export function repeats(text: string, earlier: string): boolean {
  const typed = wordsOf(text);
  const words = typed.map((word) => word.toLowerCase());
  const before = wordsOf(earlier.toLowerCase());
  if (words.length === 0) return text.trim() !== '' && text.trim() === earlier.trim();
  // "Yes." is not a repeat of everything that has a yes in it.
  if (words.length < 5) return words.join(' ') === before.join(' ');

  if (words.length <= SHORT) {
    const known = new Set(before);
    if (typed.some((word) => isSpecific(word) && !known.has(word.toLowerCase()))) return false;
    if (before.length <= SHORT && words.some(isNegation) !== before.some(isNegation)) return false;
  }
  // The fewer the words, the more each one that differs matters.
  const needed = Math.max(SHARED_WORDS, 1 - words.length / 100);
  return share(words, before) >= needed && share(pairsOf(words), pairsOf(before)) >= SHARED_PAIRS;
}

function wordsOf(text: string): string[] {
  return text.normalize('NFKC').replace(/['’]/g, '').match(WORD) ?? [];
}

function isSpecific(word: string): boolean {
  return /^\p{Lu}.|\p{N}|[一二三四五六七八九十百千万]/u.test(word);
}

function isNegation(word: string): boolean {
  return NEGATION.test(word);
}

function pairsOf(words: string[]): string[] {
  return words.slice(1).map((word, index) => `${words[index]} ${word}`);
}

/** The part of `items` that is also in `others`. */
function share(items: string[], others: string[]): number {
  const known = new Set(others);
  return items.filter((item) => known.has(item)).length / items.length;
}
