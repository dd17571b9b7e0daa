/** Rules for wording that calls someone in, or sends them out, whatever the grammar says. */
import { isAsking, isPredicate } from '../following.js';
import type { Phrase, Site } from '../sites.js';
import { isTensed } from '../words/classify.js';
import * as formulas from '../words/formulas.js';
import { MODALS, PREPOSITIONS } from '../words/grammar.js';
import { isPossessive, isSubject } from './position.js';

const { EXCEPTIONS, HUSHES, LEAD_INS, TAGS } = formulas;

/** "Anyone but Ben", "not you, Aris", "Aris, stay out of this". */
export function isToldToKeepOut(site: Site): boolean {
  const { earlier, before, after, later, opens, closes } = site;
  const refuses = before.words.length > 0 && formulas.REFUSALS.covers(before.words) && !site.doubtful;
  if (refuses && formulas.CONTRIBUTIONS.opens(after.words)) return true;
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
    return lead.join(' ') === 'what does' && formulas.CONTRIBUTIONS.opens(after.words);
  if (site.opens || site.doubtful) return false;
  if (lead.join(' ') === 'is') return after.words.length > 0 && formulas.PRESENCE.covers(after.words);
  if (formulas.WISHES.covers(lead)) return formulas.CONTRIBUTIONS.opens(after.words);
  if (formulas.HEADINGS.covers(lead)) return site.closes || isAsking(after);
  return formulas.REQUESTS.closes(lead) && !isPossessive(site);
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
  if (kind === 'pronoun') return words.at(-1) !== 'all' || !formulas.AFTER_QUANTITY.opens(after.words);
  const exception = EXCEPTIONS.lengthAt([...words, ...after.words], 0);
  if (!opens || exception === 0) return false;
  const rest = { words: after.words.slice(exception), question: after.question };
  return (isAsking(rest) || !rest.words.some(isTensed)) && !isPredicate(later);
}
