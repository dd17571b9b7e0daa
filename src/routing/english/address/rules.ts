import { canBeVerb } from '../words.js';
import type { NameUse, Phrase } from './names.js';
import {
  expectsName,
  isAsking,
  isClause,
  isEnglish,
  isPredicate,
  isTensed,
  isUtterance,
  withoutLeadingAdverbs,
} from './syntax.js';
import type { Words } from './tokens.js';
import { CITED } from './tokens.js';
import * as vocab from './vocabulary.js';
import { LEAD_INS, TAGS } from './vocabulary.js';

// Phrases that ask for someone, or ask them to keep out, whatever the grammar says.

/** "Anyone but Ben", "not you, Aris", "Aris, stay out of this". */
export function isToldToKeepOut(use: NameUse): boolean {
  const { earlier, before, after, later, opens, closes } = use;
  const refuses = before.words.length > 0 && vocab.REFUSALS.covers(before.words) && !use.ordinaryWord;
  if (refuses && vocab.CONTRIBUTIONS.opens(after.words)) return true;
  if (isPossessive(use)) return false;
  if (before.words.join(' ') === 'no' && after.words.join(' ') === 'this time') return true;
  if (vocab.EXCEPTIONS.closes(before.words)) return !isSubject(use) || vocab.MODALS.opens(after.words);
  if (saysKeepOut(before)) return !isSubject(use) && (!use.ordinaryWord || before.words.includes('you'));
  if (refuses) return closes || after.words.join(' ') === 'this time';
  if (!opens) return false;
  if (!closes) return saysKeepOut(after);
  if (/^[,-]$/.test(before.marks) && saysKeepOut(earlier)) return true;
  // In "Kofi, not you, Aris" the "not you" is for the name after it.
  return /^[,:-]$/.test(after.marks) && saysKeepOut(later) && !(later.marks === ',' && use.beyond.words.length === 1);
}

function saysKeepOut({ words }: Phrase): boolean {
  const core = TAGS.trimEnd(words);
  return [core, LEAD_INS.trimStart(core)].some(
    (each) => each.length > 0 && vocab.KEEP_OUT.lengthAt(each, 0) === each.length,
  );
}

/** "I'd like to hear from Kofi", "question for Ben:", "what does Maya think?" */
export function isAskedFor(use: NameUse): boolean {
  const { before, after } = use;
  const lead = LEAD_INS.trimStart(before.words);
  if (use.referents[0] === 'everyone') return lead.join(' ') === 'what does' && vocab.CONTRIBUTIONS.opens(after.words);
  if (use.opens || use.ordinaryWord) return false;
  if (lead.join(' ') === 'is') return after.words.length > 0 && vocab.PRESENCE.covers(after.words);
  if (vocab.WISHES.covers(lead)) return vocab.CONTRIBUTIONS.opens(after.words);
  if (vocab.HEADINGS.covers(lead)) return use.closes || isAsking(after);
  return vocab.REQUESTS.closes(lead) && !isPossessive(use);
}

/** A persona is only pinged to address it. People are also pinged in passing: "I had lunch with @Sam". */
export function isPinged(use: NameUse): boolean {
  if (!use.pinged) return false;
  if (use.referents[0] !== 'human' || use.opens) return true;
  return !isSubject(use) && !vocab.PREPOSITIONS.closes(use.before.words);
}

/** "What do you all think", "everyone except Aris, any ideas?" */
export function addressesEveryone({ referents, kind, words, opens, after, later }: NameUse): boolean {
  if (referents[0] !== 'everyone') return false;
  if (kind === 'pronoun') return words.at(-1) !== 'all' || !vocab.AFTER_QUANTITY.opens(after.words);
  const exception = vocab.EXCEPTIONS.lengthAt([...words, ...after.words], 0);
  if (!opens || exception === 0) return false;
  const rest = { words: after.words.slice(exception), question: after.question };
  return (isAsking(rest) || !rest.words.some(isTensed)) && !isPredicate(later);
}

// A name that punctuation sets off. It is being addressed, unless the phrases around it say otherwise.

/** "Kofi, …", "…, Kofi?", "ok Kofi." */
export function isSetOff(use: NameUse): boolean {
  const { earlier, before, after, later } = use;
  if (!use.opens || !use.closes) return false;
  if (!use.ordinaryWord || vocab.GREETINGS.closes(before.words)) return true;
  if (before.words.length > 0) return vocab.ACKNOWLEDGEMENTS.closes(before.words);
  const isLimit = !after.question && earlier.words.slice(-3).some(isNumber); // "two hours, max"
  const isLabel = after.marks === ':' && (later.words[0] === CITED || isNumber(later.words[0] ?? '')); // "max: 40"
  const isItem = before.marks === ',' && after.marks === ',' && !LEAD_INS.covers(earlier.words) && !isClause(later);
  return !isLimit && !isLabel && !isItem;
}

/** The last line of a letter. After a question or a plain line of chat, a name on its own line addresses that person. */
export function isSignature(use: NameUse): boolean {
  const { earlier, before, after, later } = use;
  if (!standsAlone(use) || earlier.words.length === 0 || /[?,:]/.test(after.marks)) return false;
  if (/(?:[.!?]|\n)-+$/.test(before.marks)) return later.words.length === 0 || after.marks.includes('\n');
  if (vocab.LETTER_CLOSINGS.covers(earlier.words)) return true;
  if (!before.marks.includes('\n') || before.question) return false;
  if (before.marks.startsWith(',') || use.kind === 'full') return true;
  const followsBody = earlier.marks !== '';
  const isShortSentence = earlier.words.length <= 5 && /^[.!]/.test(before.marks) && /[.!?]\n/.test(earlier.marks);
  return followsBody && (vocab.CLOSINGS.covers(earlier.words) || isShortSentence);
}

/** "She said, Ben, you're fired". */
export function isInReportedSpeech({ earlier, before, after, opens }: NameUse): boolean {
  if (!opens) return vocab.GREETINGS.closes(before.words) && isReport(vocab.GREETINGS.trimEnd(before.words));
  return /^[,:]$/.test(before.marks) && (after.words.length > 0 || after.marks === ',') && isReport(earlier.words);
}

/** "Sent by: Ben", "the new analyst (Maya)", "Priya, Lena, and Tomasz". */
export function isListed(use: NameUse): boolean {
  const { earlier, before, after, later } = use;
  if (after.words.length > 0) return false;
  if (earlier.words.length === 0) return after.marks === ',' && isRestOfList(later, use.beyond);
  if (before.marks === ',' && before.words.length === 1 && vocab.COORDINATORS.opens(before.words)) {
    return !after.question && !isClause(later);
  }
  if (before.words.length > 0) return false;
  if (before.marks === '(') return after.marks.startsWith(')');
  if (before.marks === ':' && vocab.HEADERS.covers(earlier.words)) return true;
  if (before.marks === ':') return !/[,?!]/.test(after.marks) && !LEAD_INS.covers(earlier.words);
  if (before.marks !== ',' || !earlier.touchesName) return false;
  if (earlier.words.length === 1 && earlier.marks === ',') return true;
  return (
    after.marks === ',' && (later.touchesName || (earlier.words.length === 1 && vocab.COORDINATORS.opens(later.words)))
  );
}

/** "… Priya and Tom have all signed", "… Sam, and I went out". */
function isRestOfList({ words, touchesName, question }: Phrase, beyond: Phrase): boolean {
  if (!touchesName || question || beyond.question) return false;
  if (words.length === 1) return beyond.words[0] === 'and' && isTensed(beyond.words[2]);
  return words[1] === 'and' && words.slice(3, 5).includes('all');
}

/** "My brother, Ben, is late", "I met the new director, Aris". */
export function followsItsDescription(use: NameUse): boolean {
  const { earlier, before, after, later } = use;
  if (!standsAlone(use) || before.marks !== ',' || LEAD_INS.covers(earlier.words) || after.question) return false;
  if (earlier.words.includes('you') || vocab.GREETINGS.occursIn(earlier.words)) return false;
  if (use.kind === 'full') return !later.question && !vocab.SECOND_PERSON.occursIn(later.words);
  if (standsBeforeItsVerb(use)) return true;
  if (!use.capitalised && !earlier.words.includes('my')) return false;
  const endsInPerson = vocab.PERSON_NOUNS.closes(earlier.words);
  if (endsInPerson && vocab.THIRD_PARTY.occursIn(earlier.words.slice(-3))) return true;
  const endsInNoun = endsInPerson || vocab.ARTICLES.occursIn(earlier.words.slice(-3));
  return endsInNoun && after.marks === ',' && isPredicate(later);
}

/** "One of them, Ben, stayed", "a waiter, Ben, who knew"; but not "my question, Ben, is this". */
function standsBeforeItsVerb({ capitalised, earlier, after, later }: NameUse): boolean {
  const [first, second] = later.words;
  if (after.marks !== ',' || later.question || first === 'is' || first === 'was') return false;
  if (first === 'who') return isTensed(second);
  return capitalised && isPredicate(later) && !isClause(earlier) && !vocab.REPORTS.opens(later.words);
}

/** "Maya Chen, our founder", "Ben Carter - Vice President". */
export function precedesItsTitle({ kind, before, after, later, beyond }: NameUse): boolean {
  if (kind !== 'full' || after.words.length > 0 || !/^[,:(-]$/.test(after.marks)) return false;
  if (vocab.GREETINGS.closes(before.words) || later.question || vocab.WRITER_OR_READER.occursIn(later.words))
    return false;
  if (vocab.THIRD_PERSON.opens(later.words)) return true;
  if (vocab.AUXILIARIES.occursIn(later.words)) return false;
  if (later.touchesName || vocab.PERSON_NOUNS.occursIn(later.words)) return true;
  return vocab.ARTICLES.opens(later.words) && isPredicate(beyond);
}

/**
 * "Lena, however, disagrees", "Ben, my brother, is late". A name and a comma nearly always open an address, so this
 * takes an aside that can only describe a person, and then a verb.
 */
export function isPartedFromItsVerb({ before, after, later, beyond }: NameUse): boolean {
  if (after.words.length > 0 || vocab.GREETINGS.closes(before.words) || beyond.question || !isPredicate(beyond))
    return false;
  if (after.marks === '(') return later.marks === ')';
  if (!/^[,-]$/.test(after.marks) || later.marks !== after.marks || TAGS.covers(later.words)) return false;
  if (/^(?:who|like|unlike|being)$/.test(later.words[0] ?? '')) return true;
  if (later.words.length === 1 && /(?:ed|ing)$/.test(later.words.join())) return !vocab.REPORTS.opens(beyond.words);
  // "Kofi, the good news, got the job" has dropped its "I", but no verb in -s can have.
  const isThirdPerson = /^(?!does )(?:\w+s|said) /.test(beyond.words.join(' ')) && !vocab.REPORTS.opens(beyond.words);
  const describes =
    vocab.PERSON_NOUNS.occursIn(later.words) ||
    (vocab.ARTICLES.opens(later.words) && (isThirdPerson || after.marks === '-'));
  const isDescription = describes && !vocab.AUXILIARIES.occursIn(later.words);
  return isDescription || vocab.CONTRASTS.covers(later.words) || /^\d\d$/.test(later.words.join(' '));
}

/** Not "like I said", which leads up to the writer's own words. */
function isReport(words: Words): boolean {
  return vocab.REPORTING.closes(words) && !/^(?:as|like|what)$/.test(words.at(-3) ?? '');
}

function standsAlone({ before, after }: NameUse): boolean {
  return before.words.length === 0 && after.words.length === 0;
}

function isNumber(word: string): boolean {
  return /^\d/.test(word) || vocab.NUMBERS.has(word);
}

// A name among other words, as in chat without commas. It is being addressed unless it is a verb's subject or object.

/** "rebooting now", "in the terminal", "apt-get install", "version 2.1". */
const FRAGMENT = /^(?:(?!being)\w+ing(?: now| it)?$|using |(?:in|on) (?:the|your) |both$|(?:\w+ )?\w+[-.]\w)/;

/** A command or a setting, in no language. */
const TECHNICAL = /[=_]|[a-z]\d/;

/** "Ben Franklin". */
export function isSomeoneElse({ capitalised, referents, after }: NameUse): boolean {
  if (!capitalised || !after.touchesName || referents[0] === 'everyone') return false;
  return !vocab.COORDINATORS.opens(after.words) && !isClause(after);
}

/** "Maya's idea", "Ben's here". */
export function isPossessive({ after }: NameUse): boolean {
  return after.words[0] === "'s";
}

/** "lena got it", "kofi doesn't work", "ben same file again?": a hurried answer, typed without even a capital. */
export function opensTerseReply({ before, after, capitalised, ordinaryWord, plural, kind }: NameUse): boolean {
  const comesFirst = before.marks === '' && vocab.ACKNOWLEDGEMENTS.covers(before.words);
  return comesFirst && !capitalised && !ordinaryWord && !plural && kind === 'given' && isTerse(after);
}

function isTerse(after: Phrase): boolean {
  const { words, question } = after;
  const [first = '', second] = words;
  if (vocab.REPORTS.opens(words)) return !question && vocab.AFTER_REPORTS.covers(vocab.REPORTS.trimStart(words));
  if (vocab.COORDINATORS.has(first) || first === 'from') return false;
  if (first === 'is' && /^(?:my|\d)/.test(second ?? '') && vocab.JUDGEMENTS.closes(words)) return words.length > 3;
  if (isPredicate(after)) {
    return question && words.length > 2 && /^(?:is|does)$/.test(first) && !vocab.FUNCTION_WORDS.has(second);
  }
  if (question) return second !== undefined && (isEnglish(words) || vocab.PREPOSITIONS.has(first));
  return (FRAGMENT.test(words.join(' ')) && !words.some(isTensed)) || (words.includes('i') && isEnglish(words));
}

/** "thanks ben worked a treat". */
export function followsThanksOrHello({ before, opens, ordinaryWord }: NameUse): boolean {
  return opens && !ordinaryWord && vocab.THANKS_OR_HELLO.closes(before.words);
}

/** "Ben said", "Maya and Lena disagree". */
export function isSubject({ after, plural, closes }: NameUse): boolean {
  if (isPredicate(after) && !closes) return true;
  if (!plural || closes || isClause(after) || vocab.PLEAS.opens(after.words)) return false;
  const [verb = ''] = withoutLeadingAdverbs(after.words);
  return vocab.AUXILIARIES.has(verb) || canBeVerb(verb);
}

/** "Ben the plumber came", "Ben and Sam, the owners were kind"; but not "ben the boss hates me". */
export function isDescribed({ after, later, plural }: NameUse): boolean {
  const { words, question } = plural && after.words.length === 0 && after.marks === ',' ? later : after;
  const [article, noun = ''] = words;
  if (article !== 'the' || question || vocab.WRITER_OR_READER.occursIn(words)) return false;
  return vocab.PERSON_NOUNS.has(plural ? noun.replace(/s$/, '') : noun);
}

/** "I spoke to Ben", "ask Maya", "my friend Lena". */
export function isObject({ before, closes }: NameUse): boolean {
  return expectsName(before.words, closes);
}

/** "hey kofi can you", "thanks Ben for that"; but not "hi hope you are well". */
export function isGreeted({ before, after, opens, closes, ordinaryWord, kind, referents }: NameUse): boolean {
  if (!vocab.GREETINGS.closes(before.words) || after.words[0] === 'and') return false;
  if (kind === 'full' && !opens) return false;
  if (!ordinaryWord || closes) return true;
  const needsQuestion = kind === 'verb' && referents[0] !== 'everyone';
  return opens && (after.words[0] === 'for' || (needsQuestion ? isAsking(after) : isClause(after)));
}

/** "kofi what do you think", "ok Lena tell me more"; "will can you help", but not "will you help". */
export function opensSentence({ earlier, before, after, opens, ordinaryWord, kind }: NameUse): boolean {
  if (!opens) return false;
  if (ordinaryWord && kind === 'verb') return isAsking(after) && after.words[0] !== 'please';
  if (isClause(after) || vocab.PLEAS.opens(after.words)) return true;
  const continuesList = before.words.at(-1) === 'and' || (before.marks === ',' && !LEAD_INS.covers(earlier.words));
  return !ordinaryWord && !continuesList && (kind === 'full' ? vocab.ORDERS.opens(after.words) : isUtterance(after));
}

/** "… and Maya what do you say": the second of two questions, each with its own listener. */
export function opensNextQuestion({ before, after, ordinaryWord }: NameUse): boolean {
  const asks = vocab.QUESTION_WORDS.opens(after.words) && after.words[0] !== 'who' && isAsking(after);
  return !ordinaryWord && asks && before.words.at(-1) === 'and' && vocab.QUESTION_WORDS.occursIn(before.words);
}

/** "what do you think kofi", "that's not fair Ben". */
export function closesSentence({ before, after, later, closes, ordinaryWord, kind }: NameUse): boolean {
  if (!closes) return false;
  if (vocab.INVITATIONS.closes(before.words) || vocab.FOREIGN_CLOSERS.closes(before.words)) return true;
  if (ordinaryWord || kind === 'full') return false;
  const goesOn = after.marks === ',' && (later.words[0] === 'who' || (isPredicate(later) && before.touchesName));
  const isTechnical = vocab.ORDERS.opens(before.words) || before.words.some((word) => TECHNICAL.test(word));
  return !goesOn && (isEnglish(before.words) || isTechnical);
}

/** "that's fine Ben I'll do it". */
export function standsBetweenClauses({ before, after, ordinaryWord, kind }: NameUse): boolean {
  if (ordinaryWord || kind === 'full' || !isEnglish(before.words)) return false;
  // "what's that Ben a duck?", "that's mine Ben not yours"
  const followsQuestion = after.question && before.words.length > 1 && vocab.QUESTION_WORDS.opens(before.words);
  if (followsQuestion || after.words[0] === 'no' || after.words[0] === 'not') return true;
  const linked = vocab.COORDINATORS.trimStart(vocab.SUBORDINATORS.trimStart(after.words));
  if (after.words[0] === 'and' && vocab.ORDERS.opens(linked)) return true;
  return isClause(after) || (vocab.CLAUSE_OPENERS.opens(linked) && !(after.words[0] === 'and' && linked[0] === 'i'));
}
