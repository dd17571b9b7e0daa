/** Scripts written without spaces are compared character by character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(
  String.raw`[${UNSPACED}]|\p{Extended_Pictographic}|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`,
  'gu',
);

/** Up to this many words, one detail makes a different statement. */
const SHORT = 25;
const SHARED_WORDS = 0.75;
const SHARED_PAIRS = 0.5;

const NEGATION = /^(?:no|not|never|dont|cant|wont|isnt|shouldnt|wouldnt|не|нет|nicht|pas|不|没|別|别)$/;

/** Whether `text` says substantially what `earlier` said, in mostly the same words. */
export function repeats(text: string, earlier: string): boolean {
  const typed = wordsOf(text);
  const words = typed.map((word) => word.toLowerCase());
  const before = wordsOf(earlier).map((word) => word.toLowerCase());
  if (words.length === 0) return text.trim() !== '' && text.trim() === earlier.trim();
  // "Yes." is not a repeat of everything that has a yes in it.
  if (words.length < 5) return words.join(' ') === before.join(' ');

  if (words.length <= SHORT && differsInADetail(typed, before)) return false;
  return share(words, before) >= SHARED_WORDS && share(pairsOf(words), pairsOf(before)) >= SHARED_PAIRS;
}

/** A new number or name, one word put in the place of another, a different ending, or the opposite sense. */
function differsInADetail(typed: string[], before: string[]): boolean {
  const words = typed.map((word) => word.toLowerCase());
  const known = new Set(before);
  const slots = new Set(before.map((_, index) => around(before, index)));
  const isDetail = (word: string, index: number): boolean =>
    !known.has(word.toLowerCase()) && (isSpecific(word) || slots.has(around(words, index)));
  const endsOtherwise = !known.has(words.at(-1) ?? '') && !words.includes(before.at(-1) ?? '');
  const negated = before.length <= SHORT && words.some(isNegation) !== before.some(isNegation);
  return typed.some(isDetail) || endsOtherwise || negated;
}

function around(words: string[], index: number): string {
  return `${words[index - 1]} ${words[index + 1]}`;
}

function wordsOf(text: string): string[] {
  return text.normalize('NFKC').replace(/['’]/g, '').match(WORD) ?? [];
}

function isSpecific(word: string): boolean {
  return /^\p{Lu}.|\p{N}/u.test(word);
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
