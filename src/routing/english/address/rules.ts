/** Rules for wording that calls someone in, or sends them out, whatever the grammar says. */
/** Rules for a name that punctuation sets off. It is a vocative, unless the phrases around it say otherwise. */
/** Rules for a name among other words, as in chat without commas. It is a vocative if no verb has a use for it. */

import { canBeVerb } from '../words.js';
import type { Phrase, Site } from './names.js';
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
import * as vocabulary from './vocabulary.js';
import {
  ACKNOWLEDGEMENTS,
  AFTER_REPORTS,
  APPEALS,
  CLOSINGS,
  CONTRASTS,
  FOREIGN_CLOSERS,
  GREETINGS,
  HAILS,
  HEADERS,
  INVITATIONS,
  JUDGEMENTS,
  LETTER_CLOSINGS,
  MODALS,
  ORDERS,
  PREPOSITIONS,
  REPORTING,
  REPORTS,
} from './vocabulary.js';

const { EXCEPTIONS, HUSHES, LEAD_INS, TAGS } = vocabulary;

/** "Anyone but Ben", "not you, Aris", "Aris, stay out of this". */
export function isToldToKeepOut(site: Site): boolean {
  const { earlier, before, after, later, opens, closes } = site;
  const refuses = before.words.length > 0 && vocabulary.REFUSALS.covers(before.words) && !site.doubtful;
  if (refuses && vocabulary.CONTRIBUTIONS.opens(after.words)) return true;
  if (isPossessive(site)) return false;
  if (before.words.join(' ') === 'no' && after.words.join(' ') === 'this time') return true;
  if (EXCEPTIONS.closes(before.words)) return !isSubject(site) || MODALS.opens(after.words);
  if (isHush(before)) return !isSubject(site) && (!site.doubtful || before.words.includes('you'));
  if (refuses) return closes || after.words.join(' ') === 'this time';
  if (!opens) return false;
  if (!closes) return isHush(after);
  if (/^[,-]$/.test(before.marks) && isHush(earlier)) return true;
  // In "Kofi, not you, Aris" the hush is for the name after it.
  return /^[,:-]$/.test(after.marks) && isHush(later) && !(later.marks === ',' && site.beyond.words.length === 1);
}

function isHush({ words }: Phrase): boolean {
  const core = TAGS.trimEnd(words);
  return [core, LEAD_INS.trimStart(core)].some((each) => each.length > 0 && HUSHES.lengthAt(each, 0) === each.length);
}

/** "I'd like to hear from Kofi", "question for Ben:", "what does Maya think?" */
export function isAskedFor(site: Site): boolean {
  const { before, after } = site;
  const lead = LEAD_INS.trimStart(before.words);
  if (site.bearers[0] === 'everyone')
    return lead.join(' ') === 'what does' && vocabulary.CONTRIBUTIONS.opens(after.words);
  if (site.opens || site.doubtful) return false;
  if (lead.join(' ') === 'is') return after.words.length > 0 && vocabulary.PRESENCE.covers(after.words);
  if (vocabulary.WISHES.covers(lead)) return vocabulary.CONTRIBUTIONS.opens(after.words);
  if (vocabulary.HEADINGS.covers(lead)) return site.closes || isAsking(after);
  return vocabulary.REQUESTS.closes(lead) && !isPossessive(site);
}

/** Nobody pings a persona but to call it. People are also pinged in passing: "I had lunch with @Sam". */
export function isPinged(site: Site): boolean {
  if (!site.pinged) return false;
  if (site.bearers[0] !== 'human' || site.opens) return true;
  return !isSubject(site) && !PREPOSITIONS.closes(site.before.words);
}

/** "What do you all think", "everyone except Aris, any ideas?" */
export function isTheListeners({ bearers, kind, words, opens, after, later }: Site): boolean {
  if (bearers[0] !== 'everyone') return false;
  if (kind === 'pronoun') return words.at(-1) !== 'all' || !vocabulary.AFTER_QUANTITY.opens(after.words);
  const exception = EXCEPTIONS.lengthAt([...words, ...after.words], 0);
  if (!opens || exception === 0) return false;
  const rest = { words: after.words.slice(exception), question: after.question };
  return (isAsking(rest) || !rest.words.some(isTensed)) && !isPredicate(later);
}

/** "Kofi, …", "…, Kofi?", "ok Kofi." */
export function isSetOff(site: Site): boolean {
  const { earlier, before, after, later } = site;
  if (!site.opens || !site.closes) return false;
  if (!site.doubtful || GREETINGS.closes(before.words)) return true;
  if (before.words.length > 0) return ACKNOWLEDGEMENTS.closes(before.words);
  const isLimit = !after.question && earlier.words.slice(-3).some(isNumber); // "two hours, max"
  const isLabel = after.marks === ':' && (later.words[0] === CITED || isNumber(later.words[0] ?? '')); // "max: 40"
  const isItem = before.marks === ',' && after.marks === ',' && !LEAD_INS.covers(earlier.words) && !isClause(later);
  return !isLimit && !isLabel && !isItem;
}

/** The last line of a letter. After a question or a plain line of chat, a name on its own line calls its bearer. */
export function isSignature(site: Site): boolean {
  const { earlier, before, after, later } = site;
  if (!standsAlone(site) || earlier.words.length === 0 || /[?,:]/.test(after.marks)) return false;
  if (/(?:[.!?]|\n)-+$/.test(before.marks)) return later.words.length === 0 || after.marks.includes('\n');
  if (LETTER_CLOSINGS.covers(earlier.words)) return true;
  if (!before.marks.includes('\n') || before.question) return false;
  if (before.marks.startsWith(',') || site.kind === 'full') return true;
  const followsBody = earlier.marks !== '';
  const isShortSentence = earlier.words.length <= 5 && /^[.!]/.test(before.marks) && /[.!?]\n/.test(earlier.marks);
  return followsBody && (CLOSINGS.covers(earlier.words) || isShortSentence);
}

/** "She said, Ben, you're fired". */
export function isInReportedSpeech({ earlier, before, after, opens }: Site): boolean {
  if (!opens) return GREETINGS.closes(before.words) && isReport(GREETINGS.trimEnd(before.words));
  return /^[,:]$/.test(before.marks) && (after.words.length > 0 || after.marks === ',') && isReport(earlier.words);
}

/** "Sent by: Ben", "the new analyst (Maya)", "Priya, Lena, and Tomasz". */
export function isListed(site: Site): boolean {
  const { earlier, before, after, later } = site;
  if (after.words.length > 0) return false;
  if (earlier.words.length === 0) return after.marks === ',' && isRestOfList(later, site.beyond);
  if (before.marks === ',' && before.words.length === 1 && vocabulary.COORDINATORS.opens(before.words)) {
    return !after.question && !isClause(later);
  }
  if (before.words.length > 0) return false;
  if (before.marks === '(') return after.marks.startsWith(')');
  if (before.marks === ':' && HEADERS.covers(earlier.words)) return true;
  if (before.marks === ':') return !/[,?!]/.test(after.marks) && !LEAD_INS.covers(earlier.words);
  if (before.marks !== ',' || !earlier.touchesName) return false;
  if (earlier.words.length === 1 && earlier.marks === ',') return true;
  return (
    after.marks === ',' &&
    (later.touchesName || (earlier.words.length === 1 && vocabulary.COORDINATORS.opens(later.words)))
  );
}

/** "… Priya and Tom have all signed", "… Sam, and I went out". */
function isRestOfList({ words, touchesName, question }: Phrase, beyond: Phrase): boolean {
  if (!touchesName || question || beyond.question) return false;
  if (words.length === 1) return beyond.words[0] === 'and' && isTensed(beyond.words[2]);
  return words[1] === 'and' && words.slice(3, 5).includes('all');
}

/** "My brother, Ben, is late", "I met the new director, Aris". */
export function followsItsDescription(site: Site): boolean {
  const { earlier, before, after, later } = site;
  if (!standsAlone(site) || before.marks !== ',' || LEAD_INS.covers(earlier.words) || after.question) return false;
  if (earlier.words.includes('you') || GREETINGS.occursIn(earlier.words)) return false;
  if (site.kind === 'full') return !later.question && !vocabulary.SECOND_PERSON.occursIn(later.words);
  if (standsBeforeItsVerb(site)) return true;
  if (!site.capitalised && !earlier.words.includes('my')) return false;
  const endsInPerson = vocabulary.PERSON_NOUNS.closes(earlier.words);
  if (endsInPerson && vocabulary.THIRD_PARTY.occursIn(earlier.words.slice(-3))) return true;
  const endsInNoun = endsInPerson || vocabulary.ARTICLES.occursIn(earlier.words.slice(-3));
  return endsInNoun && after.marks === ',' && isPredicate(later);
}

/** "One of them, Ben, stayed", "a waiter, Ben, who knew"; but not "my question, Ben, is this". */
function standsBeforeItsVerb({ capitalised, earlier, after, later }: Site): boolean {
  const [first, second] = later.words;
  if (after.marks !== ',' || later.question || first === 'is' || first === 'was') return false;
  if (first === 'who') return isTensed(second);
  return capitalised && isPredicate(later) && !isClause(earlier) && !REPORTS.opens(later.words);
}

/** "Maya Chen, our founder", "Ben Carter - Vice President". */
export function precedesItsTitle({ kind, before, after, later, beyond }: Site): boolean {
  if (kind !== 'full' || after.words.length > 0 || !/^[,:(-]$/.test(after.marks)) return false;
  if (GREETINGS.closes(before.words) || later.question || vocabulary.WRITER_OR_READER.occursIn(later.words))
    return false;
  if (vocabulary.THIRD_PERSON.opens(later.words)) return true;
  if (vocabulary.AUXILIARIES.occursIn(later.words)) return false;
  if (later.touchesName || vocabulary.PERSON_NOUNS.occursIn(later.words)) return true;
  return vocabulary.ARTICLES.opens(later.words) && isPredicate(beyond);
}

/**
 * "Lena, however, disagrees", "Ben, my brother, is late". A name and a comma nearly always open an address, so this
 * takes an aside that can only describe a person, and then a verb.
 */
export function isPartedFromItsVerb({ before, after, later, beyond }: Site): boolean {
  if (after.words.length > 0 || GREETINGS.closes(before.words) || beyond.question || !isPredicate(beyond)) return false;
  if (after.marks === '(') return later.marks === ')';
  if (!/^[,-]$/.test(after.marks) || later.marks !== after.marks || TAGS.covers(later.words)) return false;
  if (/^(?:who|like|unlike|being)$/.test(later.words[0] ?? '')) return true;
  if (later.words.length === 1 && /(?:ed|ing)$/.test(later.words.join())) return !REPORTS.opens(beyond.words);
  // "Kofi, the good news, got the job" has dropped its "I", but no verb in -s can have.
  const isThirdPerson = /^(?!does )(?:\w+s|said) /.test(beyond.words.join(' ')) && !REPORTS.opens(beyond.words);
  const describes =
    vocabulary.PERSON_NOUNS.occursIn(later.words) ||
    (vocabulary.ARTICLES.opens(later.words) && (isThirdPerson || after.marks === '-'));
  const isDescription = describes && !vocabulary.AUXILIARIES.occursIn(later.words);
  return isDescription || CONTRASTS.covers(later.words) || /^\d\d$/.test(later.words.join(' '));
}

/** Not "like I said", which leads up to the writer's own words. */
function isReport(words: Words): boolean {
  return REPORTING.closes(words) && !/^(?:as|like|what)$/.test(words.at(-3) ?? '');
}

function standsAlone({ before, after }: Site): boolean {
  return before.words.length === 0 && after.words.length === 0;
}

function isNumber(word: string): boolean {
  return /^\d/.test(word) || vocabulary.NUMBERS.has(word);
}

/** "rebooting now", "in the terminal", "apt-get install", "version 2.1". */
const FRAGMENT = /^(?:(?!being)\w+ing(?: now| it)?$|using |(?:in|on) (?:the|your) |both$|(?:\w+ )?\w+[-.]\w)/;

/** A command or a setting, in no language. */
const TECHNICAL = /[=_]|[a-z]\d/;

/** "Ben Franklin". */
export function isSomeoneElse({ capitalised, bearers, after }: Site): boolean {
  if (!capitalised || !after.touchesName || bearers[0] === 'everyone') return false;
  return !vocabulary.COORDINATORS.opens(after.words) && !isClause(after);
}

/** "Maya's idea", "Ben's here". */
export function isPossessive({ after }: Site): boolean {
  return after.words[0] === "'s";
}

/** "lena got it", "kofi doesn't work", "ben same file again?": a hurried answer, typed without even a capital. */
export function opensTerseReply({ before, after, capitalised, doubtful, plural, kind }: Site): boolean {
  const comesFirst = before.marks === '' && ACKNOWLEDGEMENTS.covers(before.words);
  return comesFirst && !capitalised && !doubtful && !plural && kind === 'given' && isTerse(after);
}

function isTerse(after: Phrase): boolean {
  const { words, question } = after;
  const [first = '', second] = words;
  if (REPORTS.opens(words)) return !question && AFTER_REPORTS.covers(REPORTS.trimStart(words));
  if (vocabulary.COORDINATORS.has(first) || first === 'from') return false;
  if (first === 'is' && /^(?:my|\d)/.test(second ?? '') && JUDGEMENTS.closes(words)) return words.length > 3;
  if (isPredicate(after)) {
    return question && words.length > 2 && /^(?:is|does)$/.test(first) && !vocabulary.FUNCTION_WORDS.has(second);
  }
  if (question) return second !== undefined && (isEnglish(words) || vocabulary.PREPOSITIONS.has(first));
  return (FRAGMENT.test(words.join(' ')) && !words.some(isTensed)) || (words.includes('i') && isEnglish(words));
}

/** "thanks ben worked a treat". */
export function isHailed({ before, opens, doubtful }: Site): boolean {
  return opens && !doubtful && HAILS.closes(before.words);
}

/** "Ben said", "Maya and Lena disagree". */
export function isSubject({ after, plural, closes }: Site): boolean {
  if (isPredicate(after) && !closes) return true;
  if (!plural || closes || isClause(after) || APPEALS.opens(after.words)) return false;
  const [verb = ''] = withoutLeadingAdverbs(after.words);
  return vocabulary.AUXILIARIES.has(verb) || canBeVerb(verb);
}

/** "Ben the plumber came", "Ben and Sam, the owners were kind"; but not "ben the boss hates me". */
export function isDescribed({ after, later, plural }: Site): boolean {
  const { words, question } = plural && after.words.length === 0 && after.marks === ',' ? later : after;
  const [article, noun = ''] = words;
  if (article !== 'the' || question || vocabulary.WRITER_OR_READER.occursIn(words)) return false;
  return vocabulary.PERSON_NOUNS.has(plural ? noun.replace(/s$/, '') : noun);
}

/** "I spoke to Ben", "ask Maya", "my friend Lena". */
export function isObject({ before, closes }: Site): boolean {
  return expectsName(before.words, closes);
}

/** "hey kofi can you", "thanks Ben for that"; but not "hi hope you are well". */
export function isGreeted({ before, after, opens, closes, doubtful, kind, bearers }: Site): boolean {
  if (!GREETINGS.closes(before.words) || after.words[0] === 'and') return false;
  if (kind === 'full' && !opens) return false;
  if (!doubtful || closes) return true;
  const needsQuestion = kind === 'verb' && bearers[0] !== 'everyone';
  return opens && (after.words[0] === 'for' || (needsQuestion ? isAsking(after) : isClause(after)));
}

/** "kofi what do you think", "ok Lena tell me more"; "will can you help", but not "will you help". */
export function opensSentence({ earlier, before, after, opens, doubtful, kind }: Site): boolean {
  if (!opens) return false;
  if (doubtful && kind === 'verb') return isAsking(after) && after.words[0] !== 'please';
  if (isClause(after) || APPEALS.opens(after.words)) return true;
  const continuesList = before.words.at(-1) === 'and' || (before.marks === ',' && !LEAD_INS.covers(earlier.words));
  return !doubtful && !continuesList && (kind === 'full' ? ORDERS.opens(after.words) : isUtterance(after));
}

/** "… and Maya what do you say": the second of two questions, each with its own listener. */
export function opensNextQuestion({ before, after, doubtful }: Site): boolean {
  const asks = vocabulary.QUESTION_WORDS.opens(after.words) && after.words[0] !== 'who' && isAsking(after);
  return !doubtful && asks && before.words.at(-1) === 'and' && vocabulary.QUESTION_WORDS.occursIn(before.words);
}

/** "what do you think kofi", "that's not fair Ben". */
export function closesSentence({ before, after, later, closes, doubtful, kind }: Site): boolean {
  if (!closes) return false;
  if (INVITATIONS.closes(before.words) || FOREIGN_CLOSERS.closes(before.words)) return true;
  if (doubtful || kind === 'full') return false;
  const goesOn = after.marks === ',' && (later.words[0] === 'who' || (isPredicate(later) && before.touchesName));
  const isTechnical = ORDERS.opens(before.words) || before.words.some((word) => TECHNICAL.test(word));
  return !goesOn && (isEnglish(before.words) || isTechnical);
}

/** "that's fine Ben I'll do it". */
export function standsBetweenClauses({ before, after, doubtful, kind }: Site): boolean {
  if (doubtful || kind === 'full' || !isEnglish(before.words)) return false;
  // "what's that Ben a duck?", "that's mine Ben not yours"
  const followsQuestion = after.question && before.words.length > 1 && vocabulary.QUESTION_WORDS.opens(before.words);
  if (followsQuestion || after.words[0] === 'no' || after.words[0] === 'not') return true;
  const linked = vocabulary.COORDINATORS.trimStart(vocabulary.SUBORDINATORS.trimStart(after.words));
  if (after.words[0] === 'and' && ORDERS.opens(linked)) return true;
  return (
    isClause(after) || (vocabulary.CLAUSE_OPENERS.opens(linked) && !(after.words[0] === 'and' && linked[0] === 'i'))
  );
}
