import { canBeVerb, isEnglishWord } from '../words.js';
import type { Phrase } from './names.js';
import type { Words } from './tokens.js';
import { CITED } from './tokens.js';
import * as vocab from './vocabulary.js';

/** "is", "went", "thinks", "laughed". */
export function isTensed(word: string | undefined): boolean {
  if (word === undefined) return false;
  if (vocab.AUXILIARIES.has(word) || vocab.IRREGULAR_PAST.has(word) || word.startsWith("'")) return true;
  return /(?:ed|[^isu]s)$/.test(word) && !vocab.ADJECTIVES_AND_NOUNS.has(word) && !vocab.GREETINGS.has(word);
}

/** Rules that rest on English word order must not be applied to "Lena hat recht". Jargon may fill half a phrase. */
export function isEnglish(words: Words): boolean {
  const share = words.filter((word) => isEnglishWord(word) || word === CITED).length / words.length;
  return share > 2 / 3 || (share >= 1 / 2 && (vocab.PLAINLY_ENGLISH.occursIn(words) || words.includes(CITED)));
}

export function withoutLeadingAdverbs(words: Words): Words {
  const rest = vocab.ADVERBS.trimStart(words);
  return /[^p]ly$/.test(rest[0] ?? '') ? withoutLeadingAdverbs(rest.slice(1)) : rest;
}

type Clause = Pick<Phrase, 'words' | 'question'>;

// The words after a name: the rest of a sentence about that person, or something said to them?

/** "… is late", "… really likes it": the name is the subject. */
export function isPredicate({ words, question }: Clause): boolean {
  const rest = withoutLeadingAdverbs(words);
  if (isInverted({ words: rest, question }) || vocab.CLAUSE_OPENERS.opens(words)) return false;
  if (vocab.ODD_PREDICATES.opens(rest)) return true;
  if (vocab.UNCHANGED_PAST.opens(rest)) return !vocab.SECOND_PERSON.occursIn(rest);
  return isTensed(rest[0]) && !vocab.PLURAL_AUXILIARIES.opens(rest);
}

/** "what should I …", "can you …", "please …". */
export function isAsking({ words, question }: Clause): boolean {
  if (words[0] === 'please' || isInverted({ words, question }) || vocab.FOREIGN_OPENERS.opens(words)) return true;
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

/** Anything else that can be said to someone, such as an order or a remark. Weak evidence, next to `isClause`. */
export function isUtterance({ words }: Clause): boolean {
  const rest = withoutLeadingAdverbs(words);
  const [first, second] = rest;
  if (first === undefined || first === 'who') return false;
  if (words[0] === 'not') return true;
  if (vocab.COORDINATORS.has(first)) return second === 'then' || second === 'just' || vocab.ORDERS.has(second);
  if (vocab.PREPOSITIONS.has(first)) return reachesSubjectBeforeVerb(rest);
  if (vocab.LEAD_INS.opens(rest) || vocab.ORDERS.has(first)) return true;
  if (first.endsWith('ing') || !isEnglish(words)) return false;
  // In "ben franklin was a printer" the name is part of a longer subject.
  const verbFollows = canBeVerb(first) ? vocab.AUXILIARIES.has(second) : isTensed(second);
  return !verbFollows || vocab.FUNCTION_WORDS.has(first) || vocab.SECOND_PERSON.occursIn(rest);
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

/** "on my laptop it works", as opposed to "from my office called". */
function reachesSubjectBeforeVerb(words: Words): boolean {
  const subject = words.findIndex((word) => word === 'i' || word === 'you' || word === 'it');
  return subject > 1 && words[0] !== 'from' && !words.slice(0, subject).some(isTensed);
}

// The words before a name: are they complete without it?

const THING_QUESTION = /^(?:where|what) (?:'s|is|are|was) (?:the|that|this|those|these|it) [a-z]+$/;

/** "talk to …", "I asked …", "my friend …". Some words are complete only if nothing follows the name. */
export function expectsName(words: Words, nameIsLast: boolean): boolean {
  const last = words.at(-1);
  const rest = words.slice(0, -1);
  if (last === undefined || vocab.PARTICLES.closes(words)) return false;
  if (nameIsLast && (hasFrontedObject(words) || asksAboutThing(words) || vocab.ELLIPSES.closes(words))) return false;
  if (vocab.MODIFIERS.closes(words)) return true;
  if (vocab.EPITHETS.has(last)) return !(nameIsLast && vocab.BEFORE_ADJECTIVE.closes(rest));
  if (vocab.PERSON_NOUNS.has(last)) return !rest.slice(-3).includes('a') && !(nameIsLast && isThing(rest));
  // "Is that Ben?", but "who is that, Ben?"
  if (vocab.SINGULAR_SUBJECTS.has(last)) return vocab.COPULAS.closes(rest) && vocab.LEAD_INS.covers(rest.slice(0, -1));
  const links = [vocab.PREPOSITIONS, vocab.COORDINATORS, vocab.SUBORDINATORS, vocab.COPULAS, vocab.AUXILIARIES];
  return links.some((link) => link.has(last)) || endsInTransitiveVerb(words);
}

/** "update the driver", "look at the cat", "which editor": someone's name would follow "my" or "our". */
function isThing(lead: Words): boolean {
  const isNarrative = lead.some((word) => word.endsWith('ed') || vocab.IRREGULAR_PAST.has(word));
  return !isNarrative && lead.slice(-2).some((word) => word === 'the' || word === 'another' || word === 'which');
}

/** "what do you want", "look what I found": the object came first, so a name that follows is not it. */
function hasFrontedObject(words: Words): boolean {
  const start = words.findLastIndex((_, index) => vocab.OBJECT_QUESTION_WORDS.lengthAt(words, index) > 0);
  const question = words.slice(start);
  if (start < 0 || vocab.CIRCUMSTANCES.opens(question)) return false;
  if (vocab.PREPOSITIONS.closes(question)) return vocab.STRANDED.closes(question);
  const subject = question.findIndex((_, index) => startsSubject(question, index));
  const predicate = question.slice(subject + 1);
  const secondClause =
    vocab.SUBORDINATORS.occursIn(question) ||
    vocab.COORDINATORS.occursIn(predicate) ||
    question.join(' ').includes(' do to ');
  const incomplete = vocab.TWO_OBJECTS.closes(question) || vocab.PERSON_NOUNS.closes(question);
  return subject > 0 && predicate.length > 0 && !secondClause && !incomplete;
}

/** Of a question that is about its object. "Who took the cup" and "who's holding" have no such subject. */
function startsSubject(question: Words, index: number): boolean {
  const [before, word] = [question[index - 1], question[index]];
  if (vocab.SUBJECTS.has(word) || vocab.DO.has(before)) return true;
  if (index === 1) return vocab.THINGS.has(word);
  return (
    vocab.COPULAS.has(before) &&
    question[0] === 'what' &&
    /ing$/.test(question.at(-1) ?? '') &&
    vocab.ARTICLES.has(word)
  );
}

/** "where's the baby", "what is that called": the question has its subject already. */
function asksAboutThing(words: Words): boolean {
  return THING_QUESTION.test(vocab.LEAD_INS.trimStart(words).join(' ')) && !vocab.PREPOSITIONS.closes(words);
}

function endsInTransitiveVerb(words: Words): boolean {
  const last = words.at(-1) ?? '';
  const lead = vocab.ADVERBS.trimEnd(words.slice(0, -1));
  if (vocab.ALWAYS_OF_SOMEONE.closes(words)) return true;
  if (vocab.NARRATING.has(last) && !vocab.SUBJECTS.closes(lead)) return true;
  if (vocab.INTRANSITIVE.closes(words) || vocab.BEFORE_NOUN.closes(lead)) return false;
  if (isPassive(last, words.slice(0, -1))) return false;
  if (isTensed(last) && vocab.SINGULAR_SUBJECTS.closes(lead)) return true;
  if (isTensed(last) && lead.length === 2 && vocab.ARTICLES.opens(lead)) return true;
  if (hasThingAsSubject(lead)) return false;
  if (vocab.TRANSITIVE.closes(words)) return true;
  if (vocab.ADJECTIVES_AND_NOUNS.has(last) || vocab.FUNCTION_WORDS.has(last)) return false;
  // What is told in the past is mostly about someone, whatever the verb.
  if (vocab.IRREGULAR_PAST.has(last) || (last.endsWith('ed') && isEnglishWord(last))) return true;
  // Any other verb acts on the name, unless it tells what the listener or a thing is doing: "you're dripping Ben".
  const isVerb = last.endsWith('ing') || (canBeVerb(last) && (lead.length === 0 || vocab.BEFORE_VERB.closes(lead)));
  return (
    isVerb &&
    !vocab.SECOND_PERSON.has(lead.findLast((word) => vocab.SUBJECTS.has(word))) &&
    !vocab.ARTICLES.occursIn(lead.slice(0, 2))
  );
}

/** "is locked", "you'll get hurt", "I have it installed". */
function isPassive(last: string, lead: Words): boolean {
  const participle = last.endsWith('ed') || vocab.UNCHANGED_PAST.has(last) || vocab.IRREGULAR_PAST.has(last);
  return participle && vocab.BEFORE_PASSIVE.closes(lead);
}

/** "it's spinning", "that won't help": said of the writer, and seldom of a third person. */
function hasThingAsSubject(lead: Words): boolean {
  const [subject, ...rest] = vocab.LEAD_INS.trimStart(lead);
  return vocab.THINGS.has(subject) && rest.every((word) => vocab.AUXILIARIES.has(word) || word === "'s");
}
