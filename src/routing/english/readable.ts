import type { Sentence } from './words.js';
import { isEnglishWord } from './words.js';

/** Common in English and in no other language, so that jargon around one of them is still English. */
const PLAINLY_ENGLISH = / (?:the|you|your|it|that|this|and|with|not|what|how|why|if|from|there|they|my|i am|i do) /;
/** English words that are everyday words of other languages too, and so prove nothing. */
const SHARED = new Set(
  'a i o me no so in an am to do on my die will was war hat bin man den also con sin son pour nada mas ma je'.split(
    ' ',
  ),
);
const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}/gu;
const ACCENTED = /(?![a-z])\p{sc=Latin}/iu;

/** Most are names, in any language. */
const CAPITALISED = /(?<=\s)\p{Lu}\p{Ll}+/gu;

function isUnreadable({ text, words }: Sentence, names: ReadonlySet<string>): boolean {
  if ((text.match(OTHER_SCRIPT)?.length ?? 0) >= 2) return true;
  const capitalised = new Set(text.match(CAPITALISED)?.map((word) => word.toLowerCase()));
  const counted = (words.match(/(?<= )\p{L}+(?= )/gu) ?? []).filter((word) => !names.has(word));
  const telling = counted.filter((word) => word.length > 1 && !SHARED.has(word));
  const known = telling.filter(isEnglishWord).length;
  const unknown = telling.filter((word) => !isEnglishWord(word) && !capitalised.has(word)).length;
  if (PLAINLY_ENGLISH.test(words)) return unknown >= 4 && unknown > 2 * known;
  if (unknown >= 2) return unknown > known || (unknown === known && ACCENTED.test(text));
  // One odd word by itself is more often slang than another language.
  return unknown === 1 && known === 0 && (ACCENTED.test(text) || counted.length > telling.length);
}

/** Whether any of it is in another language, where the English signals would miss even a plain disclosure. */
export function hasUnreadable(sentences: readonly Sentence[], names: ReadonlySet<string>): boolean {
  return sentences.some((sentence) => isUnreadable(sentence, names));
}
