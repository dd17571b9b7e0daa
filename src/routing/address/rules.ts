import {
  expectsNoun,
  hasFrontedObject,
  isAsking,
  isClause,
  isEnglish,
  isFinite,
  isPredicate,
  isUtterance,
} from './clauses.js';
import type { Words } from './lexicon.js';
import type { Phrase, Site } from './sites.js';
import { CITED } from './tokens.js';
import { isEnglishWord } from './words/dictionary.js';
import * as formulas from './words/formulas.js';
import * as grammar from './words/grammar.js';
import { SAYING } from './words/verbs.js';

const { GREETINGS, LEAD_INS, TAGS } = formulas;

/** `unrelated`: the word is not this name at all. */
export type Reading = 'addressed' | 'excluded' | 'mentioned' | 'unrelated';

/** The first rule that applies decides. */
const RULES: [applies: (site: Site) => boolean, reading: Reading][] = [
  [isToldToKeepOut, 'excluded'],
  [isAskedFor, 'addressed'],
  [isPossessive, 'mentioned'],
  [isPinged, 'addressed'],
  [isTheListeners, 'addressed'],
  [isSomeoneElse, 'unrelated'],
  [isSignature, 'mentioned'],
  [isInReportedSpeech, 'mentioned'],
  [isInApposition, 'mentioned'],
  [isSetOff, 'addressed'],
  [isSubject, 'mentioned'],
  [isGreeted, 'addressed'],
  [opensSentence, 'addressed'],
  [isObject, 'mentioned'],
  [closesSentence, 'addressed'],
  [standsBetweenClauses, 'addressed'],
];

export function readSite(site: Site): Reading {
  const reading = RULES.find(([applies]) => applies(site))?.[1] ?? 'mentioned';
  return reading === 'mentioned' && mayBeNoName(site) ? 'unrelated' : reading;
}

/** "Not you, Aris", "anyone but Ben", "Aris, stay out of this". */
function isToldToKeepOut(site: Site): boolean {
  const { before, after, earlier, later } = site;
  const hushes = ({ words }: Phrase): boolean => {
    const core = TAGS.trimEnd(words);
    return [core, LEAD_INS.trimStart(core)].some((each) => each.length > 0 && formulas.HUSHES.covers(each));
  };
  if (after.words[0] === "'s") return false;
  if (formulas.EXCEPTIONS.closes(before.words)) return !isSubject(site) || grammar.MODALS.has(after.words[0]);
  if (mayBeNoName(site) && !isSetOff(site) && before.words.at(-1) !== 'you') return false;
  if (hushes(before)) return !isSubject(site);
  if (before.words.join(' ') === 'not') return endsPhrase(site);
  if (!LEAD_INS.covers(before.words)) return false;
  if (!endsPhrase(site)) return hushes(after);
  // In "Kofi, not you, Aris" the hush has its own name.
  return (
    (before.marks === ',' && hushes(earlier)) ||
    (/^[,:-]$/.test(after.marks) && hushes(later) && later.marks !== ',' && later.words.at(-1) !== 'from')
  );
}

/** "I'd like to hear from Kofi", "question for Ben:", "what does Maya think?" */
function isAskedFor(site: Site): boolean {
  const { before, after } = site;
  const lead = LEAD_INS.trimStart(before.words);
  if (lead.length === 0 || mayBeNoName(site) || isSomeoneElse(site) || site.bearers[0] === 'everyone') return false;
  if (formulas.WISHES.covers(lead)) {
    if (lead.join(' ') === 'is') return after.words.length > 0 && formulas.PRESENCE.covers(after.words);
    return formulas.CONTRIBUTIONS.opens(after.words);
  }
  if (formulas.HEADINGS.covers(lead)) return endsPhrase(site) || isAsking(after.words, isQuestion(after));
  return formulas.REQUESTS.closes(lead) && after.words[0] !== "'s";
}

function isPossessive({ after }: Site): boolean {
  return after.words[0] === "'s";
}

/** Nobody pings a persona but to call it. People are also pinged in passing: "I had lunch with @Sam". */
function isPinged(site: Site): boolean {
  if (!site.pinged) return false;
  if (site.bearers[0] !== 'human' || site.before.words.length === 0) return true;
  return !isSubject(site) && !grammar.PREPOSITIONS.closes(site.before.words);
}

/** "What do you all think", "anyone but Ben?" */
function isTheListeners({ bearers, kind, words, before, after, later }: Site): boolean {
  if (bearers[0] !== 'everyone') return false;
  if (kind === 'pronoun') return words.at(-1) !== 'all' || !formulas.AFTER_QUANTITY.opens(after.words);
  const excepts = formulas.EXCEPTIONS.opens([...words, ...after.words]) || formulas.EXCEPTIONS.opens(after.words);
  return (
    excepts &&
    LEAD_INS.covers(before.words) &&
    !after.words.slice(2).some(isFinite) &&
    !isPredicate(later.words, isQuestion(later))
  );
}

/** "Ben Franklin". */
function isSomeoneElse({ capitalised, after }: Site): boolean {
  return capitalised && after.touchesName && !grammar.COORDINATORS.opens(after.words) && !isClause(after.words, true);
}

/** The last line of a letter. Without a closing formula, a name on a line of its own calls its bearer. */
function isSignature({ before, after, earlier, later }: Site): boolean {
  if (before.words.length > 0 || after.words.length > 0 || /[?,:]/.test(after.marks)) return false;
  if (/[.!?\n]-+$/.test(before.marks)) return later.words.length === 0 || after.marks.includes('\n');
  if (earlier.words.length === 0) return false;
  if (formulas.LETTER_CLOSINGS.covers(earlier.words)) return true;
  if (!before.marks.includes('\n') || before.marks.includes('?')) return false;
  return (
    before.marks.startsWith(',') ||
    (formulas.CLOSINGS.covers(earlier.words) && earlier.marks !== '') ||
    (earlier.words.length <= 4 && /[.!?]\n/.test(earlier.marks) && later.words.length === 0 && !isEmptyMarks(before))
  );
}

function isEmptyMarks({ marks }: Phrase): boolean {
  return marks.trim() === '';
}

/** "She said, Ben, you're fired". */
function isInReportedSpeech({ before, after, earlier }: Site): boolean {
  const inOwnPhrase = !LEAD_INS.covers(before.words);
  const lead = inOwnPhrase ? GREETINGS.trimEnd(before.words) : earlier.words;
  if (!inOwnPhrase && (!/^[,:]$/.test(before.marks) || (after.words.length === 0 && !after.marks.startsWith(','))))
    return false;
  return (
    SAYING.closes(lead) &&
    !lead.some((word) => /^(you|as|what|well|that)$/.test(word)) &&
    lead[0] !== 'like' &&
    lead.length > 1
  );
}

/** "My brother, Ben, is late", "Ben, who knows best", "Sent by: Ben", and names in lists and brackets. */
function isInApposition(site: Site): boolean {
  const { before, after, earlier, later, kind } = site;
  if (before.words.length > 0 || after.words.length > 0) return false;
  const asks = isQuestion(after) || isQuestion(later);
  const continues = after.marks === ',';
  if (before.marks.endsWith('(') && after.marks.startsWith(')') && earlier.words.length > 0) return true;
  if (before.marks === ':' && !continues && !asks) return true;
  if (continues && later.words[0] === 'who' && !asks) return true;
  if (before.marks === ',' && !LEAD_INS.covers(earlier.words)) {
    if (
      continues &&
      isPredicate(later.words, asks) &&
      !grammar.SPEAKER_OR_HEARER.has(later.words[0]) &&
      !earlier.words.includes('you')
    )
      return true;
    if (
      grammar.PERSON_NOUNS.closes(earlier.words) &&
      !asks &&
      !GREETINGS.occursIn(earlier.words) &&
      earlier.words.join(' ') !== 'my friend'
    )
      return true;
    if (earlier.touchesName && continues && later.touchesName) return true;
    if (kind === 'full')
      return !isQuestion(after) && !grammar.SECOND_PERSON.occursIn([...earlier.words, ...later.words]);
    return false;
  }
  if (!continues || asks || later.words.length < 2) return false;
  if (
    grammar.ARTICLES.opens(later.words) &&
    later.marks === ',' &&
    !later.words.some(isFinite) &&
    grammar.PERSON_NOUNS.occursIn(later.words) &&
    !GREETINGS.closes(earlier.words)
  )
    return later.words.join(' ') !== 'my friend';
  if (kind !== 'full' || grammar.SPEAKER_OR_HEARER.occursIn(later.words)) return false;
  return (
    grammar.THIRD_PERSON.opens(later.words) ||
    (grammar.PERSON_NOUNS.occursIn(later.words) && !grammar.AUXILIARIES.occursIn(later.words))
  );
}

/** "Kofi, …", "…, Kofi?", "ok Kofi." */
function isSetOff(site: Site): boolean {
  const { before, after, earlier, later } = site;
  if (!LEAD_INS.covers(before.words) || !endsPhrase(site)) return false;
  // "…, and Ben." ends a list.
  if (grammar.COORDINATORS.closes(before.words) && before.marks === ',' && !isClause(later.words, isQuestion(later)))
    return false;
  if (!mayBeNoName(site) || GREETINGS.closes(before.words)) return true;
  const isQuantity = (words: Words): boolean => words.some((word) => /^\d/.test(word) || grammar.NUMBERS.has(word));
  if (!isQuestion(after) && isQuantity(earlier.words.slice(-3))) return false; // "two hours, max"
  if (after.marks === ':' && (later.words[0] === CITED || isQuantity(later.words.slice(0, 1)))) return false;
  if (
    before.marks === ',' &&
    after.marks === ',' &&
    later.words.length <= 2 &&
    !isQuestion(later) &&
    !LEAD_INS.covers(earlier.words)
  )
    return false;
  return (
    before.words.length === 0 ||
    site.capitalised ||
    after.marks.startsWith(',') ||
    (LEAD_INS.has(before.words.at(-1)) && /^(ok|yes|yeah|so|well|alright)$/.test(before.words.at(-1) ?? ''))
  );
}

/** "Ben said", "Maya and Lena disagree". */
function isSubject({ after, plural }: Site): boolean {
  const question = isQuestion(after);
  if (isPredicate(after.words, question)) return true;
  return (
    plural &&
    after.words.length > 0 &&
    !isClause(after.words, question) &&
    !TAGS.covers(after.words) &&
    after.words[0] !== 'for'
  );
}

/** "hey kofi can you", "thanks Ben for that". */
function isGreeted(site: Site): boolean {
  const { before, after } = site;
  if (!GREETINGS.closes(before.words) || after.words[0] === 'and') return false;
  const opens = LEAD_INS.covers(before.words);
  if (!opens && grammar.DETERMINERS.closes(GREETINGS.trimEnd(before.words)) && !endsPhrase(site)) return false;
  if (!isOrdinaryWord(site) || endsPhrase(site))
    return (
      opens ||
      !isOrdinaryWord(site) ||
      site.bearers[0] === 'everyone' ||
      /^(thanks|you|please)$/.test(before.words.at(-1) ?? '')
    );
  if ((site.capitalised && site.kind === 'noun') || after.words[0] === 'for') return opens;
  if (site.bearers[0] === 'everyone' && before.words.at(-1) !== 'sorry' && before.words.at(-1) !== 'thanks')
    return opens && !grammar.ARTICLES.opens(after.words) && after.words[0] !== 'of';
  return (
    opens &&
    (site.kind === 'noun' ||
      (site.capitalised && !/^(i|you)$/.test(after.words[0] ?? '')) ||
      after.words[1]?.startsWith("'") === true
      ? isClause
      : isAsking)(after.words, isQuestion(after))
  );
}

/** "kofi what do you think", "ok Lena tell me more". */
function opensSentence(site: Site): boolean {
  const { before, after, kind } = site;
  if (!LEAD_INS.covers(before.words)) return false;
  const question = isQuestion(after);
  if (kind === 'verb') return isAsking(after.words, question);
  if (isClause(after.words, question)) return true;
  if (kind === 'noun')
    return /^(help|tell|give|show|thoughts|explain)$/.test(after.words[0] ?? '') || GREETINGS.opens(after.words);
  if (grammar.COORDINATORS.closes(before.words) || (before.marks === ',' && !LEAD_INS.covers(site.earlier.words)))
    return false;
  return isUtterance(after.words) || after.words[0] === CITED;
}

/** "I spoke to Ben", "ask Maya", "my friend Lena". */
function isObject(site: Site): boolean {
  return expectsNoun(site.before.words, endsPhrase(site));
}

/** "what do you think kofi", "that's not fair Ben". */
function closesSentence(site: Site): boolean {
  const { before, after, later, kind } = site;
  if (!endsPhrase(site)) return false;
  if (formulas.FOREIGN_CLOSERS.closes(before.words)) return true;
  if (kind === 'full' || mayBeNoName(site)) {
    const last = before.words.at(-1);
    return (
      site.words[0] !== 'all' &&
      (kind !== 'verb' || last === 'think' || last === 'thoughts') &&
      ((hasFrontedObject(before.words) && before.words.slice(-3).includes('you')) ||
        (/^(me|thoughts|ideas)$/.test(last ?? '') && isQuestion(after)))
    );
  }
  if (
    after.marks === ',' &&
    (later.words[0] === 'who' || later.touchesName || isPredicate(later.words, isQuestion(later)))
  )
    return false;
  if (
    before.touchesName &&
    site.capitalised &&
    !grammar.PREPOSITIONS.has(before.words.at(-2)) &&
    before.words.length === 1
  )
    return false;
  return readsAsEnglish(before.words);
}

/** "that's fine Ben I'll do it". */
function standsBetweenClauses(site: Site): boolean {
  const { before, after, kind } = site;
  if (kind === 'full' || mayBeNoName(site) || !readsAsEnglish(before.words)) return false;
  const rest = grammar.SUBORDINATORS.trimStart(after.words);
  return isClause(after.words, isQuestion(after)) || grammar.CLAUSE_OPENERS.opens(rest) || rest[0] === 'your';
}

function readsAsEnglish(words: Words): boolean {
  const known = words.filter((word) => isEnglishWord(word) || word === CITED);
  return (
    isEnglish(words) ||
    (known.length * 2 >= words.length &&
      known.some((word) => /^(i|you|the|it|is|'s|that|this|try|use|how|what|to|and|of|□)$/.test(word)))
  );
}

function endsPhrase({ after }: Site): boolean {
  return TAGS.covers(after.words);
}

function isQuestion({ marks }: Phrase): boolean {
  return marks.includes('?');
}

function isOrdinaryWord({ kind }: Site): boolean {
  return kind === 'noun' || kind === 'verb';
}

/** An ordinary word is surely a name only if it has a capital that the start of a sentence does not explain. */
function mayBeNoName(site: Site): boolean {
  if (!isOrdinaryWord(site) || site.pinged) return false;
  if (!site.capitalised || site.bearers[0] === 'everyone' || formulas.MONTHS.covers(site.words)) return true;
  return site.before.words.length === 0 && site.before.marks !== ',' && !isSubject(site);
}
