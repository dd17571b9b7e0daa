/** Rules for a name that punctuation sets off. It is a vocative, unless the phrases around it say otherwise. */
import { isClause, isPredicate } from '../following.js';
import type { Words } from '../lexicon.js';
import type { Phrase, Site } from '../sites.js';
import { CITED } from '../tokens.js';
import { isTensed } from '../words/classify.js';
import {
  ACKNOWLEDGEMENTS,
  CLOSINGS,
  CONTRASTS,
  GREETINGS,
  HEADERS,
  LEAD_INS,
  LETTER_CLOSINGS,
  REPORTS,
  TAGS,
} from '../words/formulas.js';
import * as grammar from '../words/grammar.js';
import { REPORTING } from '../words/verbs.js';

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
  if (before.marks === ',' && before.words.length === 1 && grammar.COORDINATORS.opens(before.words)) {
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
    (later.touchesName || (earlier.words.length === 1 && grammar.COORDINATORS.opens(later.words)))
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
  if (site.kind === 'full') return !later.question && !grammar.SECOND_PERSON.occursIn(later.words);
  if (standsBeforeItsVerb(site)) return true;
  if (!site.capitalised && !earlier.words.includes('my')) return false;
  const endsInPerson = grammar.PERSON_NOUNS.closes(earlier.words);
  if (endsInPerson && grammar.THIRD_PARTY.occursIn(earlier.words.slice(-3))) return true;
  const endsInNoun = endsInPerson || grammar.ARTICLES.occursIn(earlier.words.slice(-3));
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
  if (GREETINGS.closes(before.words) || later.question || grammar.WRITER_OR_READER.occursIn(later.words)) return false;
  if (grammar.THIRD_PERSON.opens(later.words)) return true;
  if (grammar.AUXILIARIES.occursIn(later.words)) return false;
  if (later.touchesName || grammar.PERSON_NOUNS.occursIn(later.words)) return true;
  return grammar.ARTICLES.opens(later.words) && isPredicate(beyond);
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
    grammar.PERSON_NOUNS.occursIn(later.words) ||
    (grammar.ARTICLES.opens(later.words) && (isThirdPerson || after.marks === '-'));
  const isDescription = describes && !grammar.AUXILIARIES.occursIn(later.words);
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
  return /^\d/.test(word) || grammar.NUMBERS.has(word);
}
