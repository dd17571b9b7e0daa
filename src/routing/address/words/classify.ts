import type { Words } from '../lexicon.js';
import { CITED } from '../tokens.js';
import { isEnglishWord } from './dictionary.js';
import { GREETINGS } from './formulas.js';
import { ADVERBS, AUXILIARIES, PLAINLY_ENGLISH } from './grammar.js';
import { ADJECTIVES_AND_NOUNS, IRREGULAR_PAST } from './verbs.js';

/** "is", "went", "thinks", "laughed". */
export function isTensed(word: string | undefined): boolean {
  if (word === undefined) return false;
  if (AUXILIARIES.has(word) || IRREGULAR_PAST.has(word) || word.startsWith("'")) return true;
  return /(?:ed|[^isu]s)$/.test(word) && !ADJECTIVES_AND_NOUNS.has(word) && !GREETINGS.has(word);
}

/** Rules that rest on English word order must not be applied to "Lena hat recht". Jargon may fill half a phrase. */
export function isEnglish(words: Words): boolean {
  const share = words.filter((word) => isEnglishWord(word) || word === CITED).length / words.length;
  return share > 2 / 3 || (share >= 1 / 2 && (PLAINLY_ENGLISH.occursIn(words) || words.includes(CITED)));
}

export function withoutLeadingAdverbs(words: Words): Words {
  const rest = ADVERBS.trimStart(words);
  return /[^p]ly$/.test(rest[0] ?? '') ? withoutLeadingAdverbs(rest.slice(1)) : rest;
}
