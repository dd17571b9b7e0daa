/** Just enough English grammar to say what the words beside a name expect of it. */
import type { Words } from './lexicon.js';
import { isEnglishWord } from './words/dictionary.js';
import { FOREIGN_OPENERS, GREETINGS, INTERJECTIONS, LEAD_INS, PARTICLES, STRANDED } from './words/formulas.js';
import * as grammar from './words/grammar.js';
import * as verbs from './words/verbs.js';

/** "… is late", "… really likes it": the name before these words is their subject. */
export function isPredicate(words: Words, question: boolean): boolean {
  const rest = withoutAdverbs(words);
  const [verb] = rest;
  if (verb === undefined || isInverted(rest, question) || grammar.CLAUSE_OPENERS.opens(rest)) return false;
  if (verbs.UNCHANGED_PAST.has(verb)) return !grammar.SECOND_PERSON.occursIn(rest);
  return isFinite(verb) && !grammar.PLURAL_AUXILIARIES.has(verb);
}

/** "can you …", "is it …": a verb before its subject. */
export function isInverted(words: Words, question: boolean): boolean {
  const [verb, subject, third] = words;
  if (!grammar.AUXILIARIES.has(verb)) return false;
  if (verb === 'has' || verb === 'had')
    return question && (grammar.SUBJECTS.has(subject) || grammar.POINTERS.has(subject));
  if (grammar.SUBJECTS.has(subject)) return true;
  if (!grammar.POINTERS.has(subject) && !grammar.ARTICLES.has(subject)) return false;
  if (grammar.MODALS.has(verb)) return true;
  if (third === undefined) return false;
  if (grammar.POINTERS.has(subject))
    return (
      question ||
      (verb === 'is' && !/thing$|one$/.test(subject ?? '')) ||
      (verb === 'does' && words.length > 3 && subject !== 'that')
    );
  return question && words.length > 3;
}

/** "what should I …", "can you …", "please …": a question or request that has a subject of its own. */
export function isAsking(words: Words, question: boolean): boolean {
  const [first, second] = words;
  if (first === 'please' || isInverted(words, question) || FOREIGN_OPENERS.opens(words)) return true;
  if (first === 'who') return question;
  if (!grammar.QUESTION_WORDS.has(first)) return false;
  return (
    question || second === "'s" || second === 'about' || words.slice(1, 3).some((word) => grammar.AUXILIARIES.has(word))
  );
}

/** The words begin a clause that is whole without the name before them. */
export function isClause(words: Words, question: boolean): boolean {
  const rest = INTERJECTIONS.trimStart(words);
  if (words[0] === 'and' || (rest.length === 0 && !question)) return false;
  return isAsking(rest, question) || grammar.CLAUSE_OPENERS.opens(rest);
}

/** Weaker than `isClause`, and enough after a name that opens a sentence: an order, a remark, or a new subject. */
export function isUtterance(words: Words): boolean {
  const rest = withoutAdverbs(words);
  const [first, second] = rest;
  if (first === undefined) return words.length > 0 && words[0] !== 'too';
  if (grammar.COORDINATORS.has(first) || first === 'who') return false;
  if (LEAD_INS.opens(rest) || verbs.ORDERS.has(first) || grammar.PLURAL_AUXILIARIES.has(first)) return true;
  if (first === 'if' || first === 'when' || grammar.POINTERS.has(first) || first === 'my' || first === 'your')
    return true;
  if (grammar.PREPOSITIONS.has(first))
    return rest.includes('you') && rest.some((word) => grammar.QUESTION_WORDS.has(word));
  if (first.endsWith('ing') || !isEnglishWord(first) || !isEnglish(rest)) return false;
  // "Maya architecture is …" has one long subject.
  return grammar.DETERMINERS.has(first) || second === undefined || !grammar.AUXILIARIES.has(second);
}

/** "talk to …", "I asked …", "my friend …": the words are incomplete without the name after them. */
export function expectsNoun(words: Words, endsPhrase: boolean): boolean {
  const last = words.at(-1);
  const rest = words.slice(0, -1);
  if (last === undefined || PARTICLES.closes(words)) return false;
  if (endsPhrase && hasFrontedObject(words)) return false;
  if (grammar.PREPOSITIONS.has(last) || grammar.DETERMINERS.has(last) || grammar.PERSON_NOUNS.has(last)) return true;
  if (grammar.COORDINATORS.has(last) || grammar.SUBORDINATORS.has(last) || last === 'not' || last === 'just')
    return true;
  if (last === 'this' || last === 'that' || last === 'it')
    return grammar.COPULAS.has(rest.at(-1)) && LEAD_INS.covers(rest.slice(0, -1));
  if (grammar.COPULAS.has(last)) return !(endsPhrase && endsInEllipsis(words));
  if (grammar.AUXILIARIES.has(last))
    return !endsPhrase || !(last === 'dont' || grammar.SUBJECTS.has(rest.at(-1)) || rest.at(-1) === 'it');
  return takesObject(words);
}

/** "what do you think", "who are you calling": the object came first, so a name that follows is not it. */
export function hasFrontedObject(words: Words): boolean {
  const [first, ...rest] = LEAD_INS.trimStart(words);
  const last = rest.at(-1);
  if (!grammar.OBJECT_QUESTION_WORDS.has(first)) return false;
  if (grammar.PREPOSITIONS.has(last)) return STRANDED.closes(rest);
  if (first === 'how' && rest[0] !== 'many' && rest[0] !== 'much')
    return /^(are|you|doing|going|feel|feeling)$/.test(last ?? '');
  const subject = rest.findIndex((word) => grammar.SUBJECTS.has(word));
  if (subject < 1 || last === 'tell' || last === 'give' || last === 'told' || (last === 'get' && first !== 'what'))
    return false;
  const predicate = rest.slice(subject + 1);
  return (
    !predicate.some(
      (word) =>
        grammar.SUBORDINATORS.has(word) ||
        (grammar.SUBJECTS.has(word) && word !== 'you') ||
        grammar.COORDINATORS.has(word),
    ) &&
    !grammar.DETERMINERS.has(last) &&
    !grammar.PERSON_NOUNS.has(last) &&
    !grammar.COPULAS.has(last)
  );
}

/** Rules that rest on English word order must not be applied to "Lena hat recht". */
export function isEnglish(words: Words): boolean {
  return words.filter(isEnglishWord).length > (words.length * 2) / 3;
}

export function isFinite(word: string): boolean {
  if (grammar.AUXILIARIES.has(word) || verbs.IRREGULAR_PAST.has(word) || word.startsWith("'")) return true;
  return /(?:ed|[^su']s)$/.test(word) && !verbs.ADJECTIVES_AND_NOUNS.has(word) && !GREETINGS.has(word);
}

/** "here it is", "yes you are". */
function endsInEllipsis(words: Words): boolean {
  const subject = words.at(-2);
  if (words.at(-1) === "'s") return false;
  return (
    (grammar.SUBJECTS.has(subject) && subject !== 'he' && subject !== 'she' && subject !== 'i') ||
    grammar.QUESTION_WORDS.has(words.at(-3)) ||
    (/^(here|there|yes|no)$/.test(words.at(-3) ?? '') && subject === 'it')
  );
}

function takesObject(words: Words): boolean {
  const last = words.at(-1) ?? '';
  const lead = grammar.ADVERBS.trimEnd(words.slice(0, -1));
  const previous = lead.at(-1);
  if (grammar.ADVERBS.has(last) || grammar.SUBJECTS.has(last) || grammar.POINTERS.has(last)) return false;
  if (grammar.DETERMINERS.has(previous) || /^(good|nice|great|of|some)$/.test(previous ?? '')) return false;
  if (last === 'know' || last === 'remember') return previous === 'you';
  if (last === 'said' || last === 'says') return !grammar.SUBJECTS.has(previous);
  if (verbs.INTRANSITIVE.closes(words) || verbs.ADJECTIVES_AND_NOUNS.has(last)) return false;
  if (verbs.TRANSITIVE.has(last) || verbs.IRREGULAR_PAST.has(last) || /(?:ed|ing)$/.test(last)) return true;
  const verbIsDue =
    previous === 'i' ||
    previous === 'we' ||
    previous === 'they' ||
    previous === 'to' ||
    grammar.MODALS.has(previous) ||
    previous === 'dont' ||
    previous === 'didnt' ||
    (previous === 'you' && grammar.AUXILIARIES.has(lead.at(-2)) && !grammar.COPULAS.has(lead.at(-2)));
  return (
    verbIsDue && isEnglishWord(last) && !/^(me|him|her|us|them|school|work|bed|church|town|today|tomorrow)$/.test(last)
  );
}

function withoutAdverbs(words: Words): Words {
  const rest = grammar.ADVERBS.trimStart(words);
  return /[^p]ly$/.test(rest[0] ?? '') ? withoutAdverbs(rest.slice(1)) : rest;
}
