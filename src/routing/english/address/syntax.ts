import type { Phrase } from './names.js';
import * as vocab from './vocabulary.js';

/** "is", "went", "thinks", "laughed". */
export function isTensed(word: string | undefined): boolean {
  if (word === undefined) return false;
  if (vocab.AUXILIARIES.has(word) || vocab.IRREGULAR_PAST.has(word) || word.startsWith("'")) return true;
  return /(?:ed|[^isu]s)$/.test(word) && !vocab.ADJECTIVES_AND_NOUNS.has(word) && !vocab.GREETINGS.has(word);
}

type Clause = Pick<Phrase, 'words' | 'question'>;

// The words after a name: the rest of a sentence about that person, or something said to them?

/** "… is late", "… really likes it": the name is the subject. */
export function isPredicate({ words, question }: Clause): boolean {
  const rest = vocab.ADVERBS.trimStart(words);
  if (isInverted({ words: rest, question }) || vocab.CLAUSE_OPENERS.opens(words)) return false;
  return isTensed(rest[0]) && !vocab.PLURAL_AUXILIARIES.opens(rest);
}

/** "what should I …", "can you …", "please …". */
export function isAsking({ words, question }: Clause): boolean {
  if (words[0] === 'please' || isInverted({ words, question })) return true;
  if (!vocab.QUESTION_WORDS.opens(words)) return false;
  if (question) return true;
  if (words[0] === 'who') return isInverted({ words: words.slice(1), question });
  return words[1] === "'s" || words[1] === 'about' || vocab.AUXILIARIES.occursIn(words.slice(1, 3));
}

/** A question, a request, or a statement with a subject of its own. */
export function isClause({ words, question }: Clause): boolean {
  if (vocab.CLAUSE_OPENERS.opens(words)) return true;
  const rest = vocab.INTERJECTIONS.trimStart(words);
  return words[0] !== 'and' && (isAsking({ words: rest, question }) || vocab.CLAUSE_OPENERS.opens(rest));
}

/** A verb before its subject. Without a question mark, "Ben did that" and "Ben is the boss" are statements. */
function isInverted({ words, question }: Clause): boolean {
  const [verb, subject] = words;
  if (!vocab.AUXILIARIES.has(verb)) return false;
  if (verb === 'has' || verb === 'had') return question && vocab.POINTERS.has(subject) && words.length > 2;
  if (vocab.SUBJECTS.has(subject)) return true;
  if (vocab.ARTICLES.has(subject)) return vocab.MODALS.has(verb) || (question && words.length > 3);
  if (!vocab.POINTERS.has(subject)) return false;
  if (vocab.MODALS.has(verb)) return true;
  return words.length > 2 && (question || verb === 'is' || verb === 'does');
}
