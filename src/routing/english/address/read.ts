import type { Address } from '../../../domain/decision.js';
import type { Named, NameUse, Referent } from './names.js';
import { findNames, findNameUses } from './names.js';
import {
  addressesEveryone,
  closesSentence,
  followsItsDescription,
  followsThanksOrHello,
  isAskedFor,
  isDescribed,
  isGreeted,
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
  const referents: Record<Usage, Set<Referent>> = {
    addressed: new Set(),
    excluded: new Set(),
    mentioned: new Set(),
    unrelated: new Set(),
  };
  for (const use of findNameUses(tokens, findNames(tokens, personas, humans))) {
    const usage = classifyUse(use);
    for (const referent of use.referents) referents[usage].add(referent);
  }
  const excluded = personaIds(referents.excluded, []);
  const addressed = personaIds(referents.addressed, excluded);
  return {
    addressed,
    excluded,
    mentioned: personaIds(referents.mentioned, [...excluded, ...addressed]),
    everyone: referents.addressed.has('everyone'),
    human: referents.addressed.has('human') || referents.excluded.has('human'),
  };
}

function personaIds(referents: Set<Referent>, except: string[]): string[] {
  const ids = [...referents].flatMap((referent) => (typeof referent === 'string' ? [] : [referent.persona]));
  return [...new Set(ids)].filter((id) => !except.includes(id));
}

/** `unrelated`: the word is not this name at all. */
export type Usage = 'addressed' | 'excluded' | 'mentioned' | 'unrelated';

/** The first rule that applies decides. A name that fits none is mentioned, since a false address costs more. */
const RULES: [applies: (use: NameUse) => boolean, usage: Usage][] = [
  [isSomeoneElse, 'unrelated'],
  [isToldToKeepOut, 'excluded'],
  [isAskedFor, 'addressed'],
  [isPossessive, 'mentioned'],
  [isPinged, 'addressed'],
  [addressesEveryone, 'addressed'],
  [isSignature, 'mentioned'],
  [isInReportedSpeech, 'mentioned'],
  [isListed, 'mentioned'],
  [followsItsDescription, 'mentioned'],
  [precedesItsTitle, 'mentioned'],
  [isDescribed, 'mentioned'],
  [isPartedFromItsVerb, 'mentioned'],
  [isSetOff, 'addressed'],
  [opensTerseReply, 'addressed'],
  [followsThanksOrHello, 'addressed'],
  [isSubject, 'mentioned'],
  [isGreeted, 'addressed'],
  [opensSentence, 'addressed'],
  [opensNextQuestion, 'addressed'],
  [isObject, 'mentioned'],
  [closesSentence, 'addressed'],
  [standsBetweenClauses, 'addressed'],
];

function classifyUse(use: NameUse): Usage {
  const usage = RULES.find(([applies]) => applies(use))?.[1] ?? 'mentioned';
  const isName = !use.ordinaryWord || (use.capitalised && (isSubject(use) || isPossessive(use)));
  return usage === 'mentioned' && !isName ? 'unrelated' : usage;
}
