import type { Address } from '../../../domain/decision.js';
import type { Named, NameUse, Referent } from './names.js';
import { findNames, findNameUses } from './names.js';
import * as rules from './rules.js';
import { tokeniseMessage } from './tokens.js';

/** `unrelated`: the word is not this name at all. */
type Usage = 'addressed' | 'hushed' | 'excluded' | 'mentioned' | 'unrelated';

type Rule = [applies: (use: NameUse) => boolean, usage: Usage, confidence: 'sure' | 'guess'];

const isOrdinaryWord = ({ ordinaryWord }: NameUse): boolean => ordinaryWord;

/** The first rule that applies decides. A guess stands only where the router cannot be asked. */
const RULES: Rule[] = [
  [(use) => rules.isSomeoneElse(use) && use.opens && use.before.words.length === 0, 'unrelated', 'guess'],
  [rules.isSomeoneElse, 'unrelated', 'sure'],
  [rules.isToldToBeQuiet, 'hushed', 'sure'],
  [rules.isLeftOut, 'excluded', 'sure'],
  [rules.isAskedFor, 'addressed', 'guess'],
  [rules.isPossessive, 'mentioned', 'sure'],
  [rules.isPinged, 'addressed', 'sure'],
  [rules.addressesEveryone, 'addressed', 'sure'],
  [rules.isSignature, 'mentioned', 'sure'],
  [(use) => use.kind === 'full' && rules.mayBeAnAside(use) && use.earlier.words.length > 0, 'mentioned', 'sure'],
  [rules.mayBeAnAside, 'mentioned', 'guess'],
  [rules.isPlainVocative, 'addressed', 'sure'],
  [rules.isSetOff, 'addressed', 'guess'],
  [rules.isGreeted, 'addressed', 'sure'],
  [rules.opensClause, 'addressed', 'sure'],
  [rules.closesInvitation, 'addressed', 'sure'],
  [rules.isPlainSubject, 'mentioned', 'sure'],
  [rules.doublesAsGreeting, 'addressed', 'guess'],
  [rules.mayBeNameAfterAll, 'unrelated', 'guess'],
  [isOrdinaryWord, 'unrelated', 'sure'],
  [rules.isPlainObject, 'mentioned', 'sure'],
  [rules.followsWholeSentence, 'addressed', 'sure'],
  [rules.opensHurriedLine, 'addressed', 'guess'],
  [rules.isSubject, 'mentioned', 'guess'],
  [rules.mayBeObject, 'mentioned', 'guess'],
  [rules.isAtAnEdge, 'addressed', 'guess'],
];

function classify(use: NameUse): { usage: Usage; sure: boolean } {
  const [, usage = 'mentioned', confidence] = RULES.find(([applies]) => applies(use)) ?? [];
  const isName = !use.ordinaryWord || use.capitalised;
  return { usage: usage === 'mentioned' && !isName ? 'unrelated' : usage, sure: confidence === 'sure' };
}

/**
 * Tells whom a message speaks to from whom it speaks about. `humans` are the display names of the other people in the
 * channel. The cast's names are compiled once for each `personas` array, so pass the same one and do not change it.
 */
export function readAddress(text: string, personas: readonly Named[], humans: readonly string[]): Address {
  const tokens = tokeniseMessage(text);
  const uses = findNameUses(tokens, findNames(tokens, personas, humans)).map((use) => ({ use, ...classify(use) }));
  const referents = (some: typeof uses): Referent[] => some.flatMap(({ use }) => use.referents);
  const usedAs = (...usages: Usage[]): Referent[] => referents(uses.filter(({ usage }) => usages.includes(usage)));

  const excluded = personaIds(usedAs('hushed', 'excluded'), []);
  const addressed = personaIds(usedAs('addressed'), excluded);
  const called = referents(uses.filter(({ usage, sure }) => sure && usage === 'addressed'));
  // Once someone is surely addressed, another name that seems to be a mention matters only if they are to be drawn in.
  const isPassing = ({ use, usage }: (typeof uses)[number]): boolean =>
    called.length > 0 && usage === 'mentioned' && !rules.mayBeDrawnIn(use);
  const guessed = referents(uses.filter((each) => !each.sure && !isPassing(each)));
  const human = usedAs('addressed', 'hushed', 'excluded').includes('human');
  return {
    addressed,
    excluded,
    hushed: personaIds(usedAs('hushed'), []),
    mentioned: personaIds(usedAs('mentioned'), [...excluded, ...addressed]),
    unsure: personaIds(guessed, [...excluded, ...personaIds(called, [])]),
    everyone: usedAs('addressed').includes('everyone'),
    each: uses.some(
      ({ use, usage }) => usage === 'addressed' && use.referents[0] === 'everyone' && rules.asksEach(use),
    ),
    human: human && (called.includes('human') || !guessed.includes('human') ? 'sure' : 'guess'),
  };
}

function personaIds(referents: Referent[], except: string[]): string[] {
  const ids = referents.flatMap((referent) => (typeof referent === 'string' ? [] : [referent.persona]));
  return [...new Set(ids)].filter((id) => !except.includes(id));
}
