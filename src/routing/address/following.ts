/** What the words after a name are: the rest of a sentence about its bearer, or something said to them. */
import type { Words } from './lexicon.js';
import type { Phrase } from './sites.js';
import { isEnglish, isTensed, withoutLeadingAdverbs } from './words/classify.js';
import { canBeVerb } from './words/dictionary.js';
import { FOREIGN_OPENERS, INTERJECTIONS, LEAD_INS } from './words/formulas.js';
import * as grammar from './words/grammar.js';
import { ODD_PREDICATES, ORDERS, UNCHANGED_PAST } from './words/verbs.js';

type Stretch = Pick<Phrase, 'words' | 'question'>;

/** "… is late", "… really likes it": the name is the subject. */
export function isPredicate({ words, question }: Stretch): boolean {
  const rest = withoutLeadingAdverbs(words);
  if (isInverted({ words: rest, question }) || grammar.CLAUSE_OPENERS.opens(words)) return false;
  if (ODD_PREDICATES.opens(rest)) return true;
  if (UNCHANGED_PAST.opens(rest)) return !grammar.SECOND_PERSON.occursIn(rest);
  return isTensed(rest[0]) && !grammar.PLURAL_AUXILIARIES.opens(rest);
}

/** "what should I …", "can you …", "please …". */
export function isAsking({ words, question }: Stretch): boolean {
  if (words[0] === 'please' || isInverted({ words, question }) || FOREIGN_OPENERS.opens(words)) return true;
  if (!grammar.QUESTION_WORDS.opens(words)) return false;
  if (question) return true;
  if (words[0] === 'who') return isInverted({ words: words.slice(1), question });
  return words[1] === "'s" || words[1] === 'about' || grammar.AUXILIARIES.occursIn(words.slice(1, 3));
}

/** A question, a request, or a statement with a subject of its own. */
export function isClause({ words, question }: Stretch): boolean {
  if (grammar.CLAUSE_OPENERS.opens(words)) return true;
  const rest = INTERJECTIONS.trimStart(words);
  return words[0] !== 'and' && (isAsking({ words: rest, question }) || grammar.CLAUSE_OPENERS.opens(rest));
}

/** Anything else that can be said to someone, such as an order or a remark. Weak evidence, next to `isClause`. */
export function isUtterance({ words }: Stretch): boolean {
  const rest = withoutLeadingAdverbs(words);
  const [first, second] = rest;
  if (first === undefined || first === 'who') return false;
  if (words[0] === 'not') return true;
  if (grammar.COORDINATORS.has(first)) return second === 'then' || second === 'just' || ORDERS.has(second);
  if (grammar.PREPOSITIONS.has(first)) return reachesSubjectBeforeVerb(rest);
  if (LEAD_INS.opens(rest) || ORDERS.has(first)) return true;
  if (first.endsWith('ing') || !isEnglish(words)) return false;
  // In "ben franklin was a printer" the name is part of a longer subject.
  const verbFollows = canBeVerb(first) ? grammar.AUXILIARIES.has(second) : isTensed(second);
  return !verbFollows || grammar.FUNCTION_WORDS.has(first) || grammar.SECOND_PERSON.occursIn(rest);
}

/** A verb before its subject. Without a question mark, "Ben did that" and "Ben is the boss" are statements. */
function isInverted({ words, question }: Stretch): boolean {
  const [verb, subject] = words;
  if (!grammar.AUXILIARIES.has(verb)) return false;
  if (verb === 'has' || verb === 'had') return question && grammar.POINTERS.has(subject) && words.length > 2;
  if (grammar.SUBJECTS.has(subject)) return true;
  if (grammar.ARTICLES.has(subject)) return grammar.MODALS.has(verb) || (question && words.length > 3);
  if (!grammar.POINTERS.has(subject)) return false;
  if (grammar.MODALS.has(verb)) return true;
  return words.length > 2 && (question || verb === 'is' || verb === 'does');
}

/** "on my laptop it works", as opposed to "from my office called". */
function reachesSubjectBeforeVerb(words: Words): boolean {
  const subject = words.findIndex((word) => word === 'i' || word === 'you' || word === 'it');
  return subject > 1 && words[0] !== 'from' && !words.slice(0, subject).some(isTensed);
}
