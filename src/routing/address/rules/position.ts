/** Rules for a name among other words, as in chat without commas. It is a vocative if no verb has a use for it. */
import { isAsking, isClause, isPredicate, isUtterance } from '../following.js';
import { expectsName } from '../preceding.js';
import type { Site } from '../sites.js';
import { isEnglish, withoutLeadingAdverbs } from '../words/classify.js';
import { canBeVerb } from '../words/dictionary.js';
import {
  AFTER_REPORTS,
  APPEALS,
  FOREIGN_CLOSERS,
  GREETINGS,
  INVITATIONS,
  LEAD_INS,
  REPORTS,
} from '../words/formulas.js';
import * as grammar from '../words/grammar.js';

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
  if (before.words.length > 0 || before.marks !== '' || capitalised || doubtful || plural || kind !== 'given')
    return false;
  if (REPORTS.opens(after.words)) return !after.question && AFTER_REPORTS.covers(REPORTS.trimStart(after.words));
  if (isPredicate(after) || grammar.COORDINATORS.opens(after.words) || after.words[0] === 'from') return false;
  return after.question && after.words.length > 2 && isEnglish(after.words);
}

/** "Ben said", "Maya and Lena disagree". */
export function isSubject({ after, plural }: Site): boolean {
  if (isPredicate(after)) return true;
  if (!plural || isClause(after) || APPEALS.opens(after.words)) return false;
  const [verb = ''] = withoutLeadingAdverbs(after.words);
  return grammar.AUXILIARIES.has(verb) || canBeVerb(verb);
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
  return !doubtful && !continuesList && isUtterance(after);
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
  return !goesOn && isEnglish(before.words);
}

/** "that's fine Ben I'll do it". */
export function standsBetweenClauses({ before, after, doubtful, kind }: Site): boolean {
  if (doubtful || kind === 'full' || !isEnglish(before.words)) return false;
  const linked = grammar.COORDINATORS.trimStart(grammar.SUBORDINATORS.trimStart(after.words));
  return isClause(after) || (grammar.CLAUSE_OPENERS.opens(linked) && !(after.words[0] === 'and' && linked[0] === 'i'));
}
