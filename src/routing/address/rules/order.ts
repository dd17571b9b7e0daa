import type { Site } from '../sites.js';
import { isAskedFor, isPinged, isTheListeners, isToldToKeepOut } from './appeals.js';
import {
  closesSentence,
  isDescribed,
  isGreeted,
  isHailed,
  isObject,
  isPossessive,
  isSomeoneElse,
  isSubject,
  opensNextQuestion,
  opensSentence,
  opensTerseReply,
  standsBetweenClauses,
} from './position.js';
import {
  followsItsDescription,
  isInReportedSpeech,
  isListed,
  isPartedFromItsVerb,
  isSetOff,
  isSignature,
  precedesItsTitle,
} from './punctuation.js';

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
