/** Rules for a name among other words, as in chat without commas. It is a vocative if no verb has a use for it. */
import { isAsking, isClause, isPredicate, isUtterance } from '../following.js';
import { expectsName } from '../preceding.js';
import type { Phrase, Site } from '../sites.js';
import { isEnglish, isTensed, withoutLeadingAdverbs } from '../words/classify.js';
import { canBeVerb } from '../words/dictionary.js';
import {
  ACKNOWLEDGEMENTS,
  AFTER_REPORTS,
  APPEALS,
  FOREIGN_CLOSERS,
  GREETINGS,
  HAILS,
  INVITATIONS,
  JUDGEMENTS,
  LEAD_INS,
  REPORTS,
} from '../words/formulas.js';
import * as grammar from '../words/grammar.js';
import { ORDERS } from '../words/verbs.js';

/** "rebooting now", "in the terminal", "apt-get install", "version 2.1". */
const FRAGMENT = /^(?:(?!being)\w+ing(?: now| it)?$|using |(?:in|on) (?:the|your) |both$|(?:\w+ )?\w+[-.]\w)/;

/** A command or a setting, in no language. */
const TECHNICAL = /[=_]|[a-z]\d/;

/** "Ben Franklin". */
export function isSomeoneElse({ capitalised, bearers, after }: Site): boolean {
  if (!capitalised || !after.touchesName || bearers[0] === 'everyone') return false;
  return !grammar.COORDINATORS.opens(after.words) && !isClause(after);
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
  if (grammar.COORDINATORS.has(first) || first === 'from') return false;
  if (first === 'is' && /^(?:my|\d)/.test(second ?? '') && JUDGEMENTS.closes(words)) return words.length > 3;
  if (isPredicate(after)) {
    return question && words.length > 2 && /^(?:is|does)$/.test(first) && !grammar.FUNCTION_WORDS.has(second);
  }
  if (question) return second !== undefined && (isEnglish(words) || grammar.PREPOSITIONS.has(first));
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
  return grammar.AUXILIARIES.has(verb) || canBeVerb(verb);
}

/** "Ben the plumber came", "Ben and Sam, the owners were kind"; but not "ben the boss hates me". */
export function isDescribed({ after, later, plural }: Site): boolean {
  const { words, question } = plural && after.words.length === 0 && after.marks === ',' ? later : after;
  const [article, noun = ''] = words;
  if (article !== 'the' || question || grammar.WRITER_OR_READER.occursIn(words)) return false;
  return grammar.PERSON_NOUNS.has(plural ? noun.replace(/s$/, '') : noun);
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
  const asks = grammar.QUESTION_WORDS.opens(after.words) && after.words[0] !== 'who' && isAsking(after);
  return !doubtful && asks && before.words.at(-1) === 'and' && grammar.QUESTION_WORDS.occursIn(before.words);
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
  const followsQuestion = after.question && before.words.length > 1 && grammar.QUESTION_WORDS.opens(before.words);
  if (followsQuestion || after.words[0] === 'no' || after.words[0] === 'not') return true;
  const linked = grammar.COORDINATORS.trimStart(grammar.SUBORDINATORS.trimStart(after.words));
  if (after.words[0] === 'and' && ORDERS.opens(linked)) return true;
  return isClause(after) || (grammar.CLAUSE_OPENERS.opens(linked) && !(after.words[0] === 'and' && linked[0] === 'i'));
}
