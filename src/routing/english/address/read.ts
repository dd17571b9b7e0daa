import type { Address } from '../../../domain/decision.js';
import type { Bearer, Named, Site } from './names.js';
import { findNames, findSites } from './names.js';
import {
  closesSentence,
  followsItsDescription,
  isAskedFor,
  isDescribed,
  isGreeted,
  isHailed,
  isInReportedSpeech,
  isListed,
  isObject,
  isPartedFromItsVerb,
  isPinged,
  isPossessive,
  isSetOff,
  isSignature,
  isSomeoneElse,
  isSubject,
  isTheListeners,
  isToldToKeepOut,
  opensNextQuestion,
  opensSentence,
  opensTerseReply,
  precedesItsTitle,
  standsBetweenClauses,
} from './rules.js';
import { tokeniseMessage } from './tokens.js';

/**
 * Tells whom a message speaks to from whom it speaks about. `humans` are the display names of the other people in the
 * channel. The cast's names are compiled once for each `personas` array, so pass the same one and do not change it.
 */
export function readAddress(text: string, personas: readonly Named[], humans: readonly string[]): Address {
  const tokens = tokeniseMessage(text);
  const bearers: Record<Reading, Set<Bearer>> = {
    addressed: new Set(),
    excluded: new Set(),
    mentioned: new Set(),
    unrelated: new Set(),
  };
  for (const site of findSites(tokens, findNames(tokens, personas, humans))) {
    const reading = readSite(site);
    for (const bearer of site.bearers) bearers[reading].add(bearer);
  }
  const excluded = personaIds(bearers.excluded, []);
  const addressed = personaIds(bearers.addressed, excluded);
  return {
    addressed,
    excluded,
    mentioned: personaIds(bearers.mentioned, [...excluded, ...addressed]),
    everyone: bearers.addressed.has('everyone'),
    human: bearers.addressed.has('human') || bearers.excluded.has('human'),
  };
}

function personaIds(bearers: Set<Bearer>, except: string[]): string[] {
  const ids = [...bearers].flatMap((bearer) => (typeof bearer === 'string' ? [] : [bearer.persona]));
  return [...new Set(ids)].filter((id) => !except.includes(id));
}

/** `unrelated`: the word is not this name at all. */
export type Reading = 'addressed' | 'excluded' | 'mentioned' | 'unrelated';

/** The first rule that applies decides. A name that fits none is mentioned, since a false address costs more. */
const RULES: [applies: (site: Site) => boolean, reading: Reading][] = [
  [isSomeoneElse, 'unrelated'],
  [isToldToKeepOut, 'excluded'],
  [isAskedFor, 'addressed'],
  [isPossessive, 'mentioned'],
  [isPinged, 'addressed'],
  [isTheListeners, 'addressed'],
  [isSignature, 'mentioned'],
  [isInReportedSpeech, 'mentioned'],
  [isListed, 'mentioned'],
  [followsItsDescription, 'mentioned'],
  [precedesItsTitle, 'mentioned'],
  [isDescribed, 'mentioned'],
  [isPartedFromItsVerb, 'mentioned'],
  [isSetOff, 'addressed'],
  [opensTerseReply, 'addressed'],
  [isHailed, 'addressed'],
  [isSubject, 'mentioned'],
  [isGreeted, 'addressed'],
  [opensSentence, 'addressed'],
  [opensNextQuestion, 'addressed'],
  [isObject, 'mentioned'],
  [closesSentence, 'addressed'],
  [standsBetweenClauses, 'addressed'],
];

export function readSite(site: Site): Reading {
  const reading = RULES.find(([applies]) => applies(site))?.[1] ?? 'mentioned';
  const isName = !site.doubtful || (site.capitalised && (isSubject(site) || isPossessive(site)));
  return reading === 'mentioned' && !isName ? 'unrelated' : reading;
}
