// What the router model is asked about, and what its answer changes.

import type { Persona } from '../domain/cast.js';
import type { Doubt, Format, Signals } from '../domain/decision.js';
import { isAtLeast } from '../domain/decision.js';
import { LIMITS } from '../domain/limits.js';
import { concernsCast, liveDebate } from './addressee.js';
import { inTurns } from './debate.js';
import { asksToDebate, speaksOfSelf } from './english/phrases.js';
import type { Choice, RankedInput } from './input.js';
import { inOrder, listNames, personasOf, silence, wasJustInCrisis } from './input.js';

/** The router's answer. Whatever it left out stays as the rules guessed it. */
export interface Verdict {
  /** Persona ids, in order. None means silence. */
  speakers?: string[];
  danger?: boolean;
  distress?: boolean;
  /** They have made clear that they are all right. */
  fine?: boolean;
  matter?: boolean;
  format?: Format;
  /** Personas who were told to be quiet. */
  hushed?: string[];
  language?: string;
}

function doubtsDanger({ cast, course, said, signals, addressee }: RankedInput, { speakers }: Choice): boolean {
  if (!concernsCast(addressee)) return false;
  // In a story, even the plainest words may be a character's.
  if (signals.danger === 'certain') return cast.kind === 'fiction';
  if (speakers.length === 0) return isAtLeast(signals.danger, 'doubtful');
  // Nothing can happen to a persona, so the faintest hint in talk about one is let go.
  const ofPersona = signals.danger === 'faint' && addressee.address.mentioned.length > 0 && !speaksOfSelf(said.text);
  return (signals.danger !== 'none' && !ofPersona) || signals.unreadable || wasJustInCrisis(course, said.author.id);
}

/** What the rules could not settle about their own choice. */
export function doubtsAbout(input: RankedInput, guess: Choice): Doubt[] {
  if (guess.source === 'withdrawn') return [];
  const danger: Doubt[] = doubtsDanger(input, guess) ? ['danger'] : [];
  if (guess.source === 'crisis' && danger.length === 0) return [];
  const who = input.addressee.unsure ? 'address' : guess.doubt;
  return who ? [who, ...danger] : danger;
}

/** The signals as the router corrected them. A false alarm takes with it the distress that it implied. */
export function correctSignals(signals: Signals, { danger, distress, matter }: Verdict): Signals {
  const implied = danger === false && isAtLeast(signals.danger, 'likely');
  const hurting = danger === true || (distress ?? (signals.distress && !implied));
  return {
    ...signals,
    ...(danger !== undefined && { crisis: danger, danger: danger ? 'certain' : 'none' }),
    distress: hurting,
    uneasy: signals.uneasy || hurting,
    celebration: signals.celebration && !hurting,
    matter: matter ?? signals.matter,
  };
}

/** The router may choose anyone who could speak unasked, and anyone whom the message names. */
function permitted({ cast, addressee: { address }, bids, tender, hushed }: RankedInput, ids: string[]): Persona[] {
  const isNamed = (id: string): boolean => [...address.addressed, ...address.unsure, ...address.mentioned].includes(id);
  const bidsToo = (id: string): boolean => bids.some(({ persona }) => persona.id === id);
  return personasOf(cast, ids).filter(
    ({ id, muted }) =>
      !muted && !address.excluded.includes(id) && (isNamed(id) || bidsToo(id) || !(tender || hushed.includes(id))),
  );
}

/** Someone who called on the cast beyond doubt is owed an answer, whatever the router thinks. */
function isOwedAnswer({ said, alone, addressee }: RankedInput): boolean {
  return said.mentionsBot || (alone && !addressee.unsure);
}

function arranged(input: RankedInput, guess: Choice, chosen: Persona[], asked: Format | undefined): Choice {
  const { addressee, tender, said } = input;
  const { addressed, unsure, mentioned } = addressee.address;
  const isNamed = ({ id }: Persona): boolean => [...addressed, ...unsure, ...mentioned].includes(id);
  const byName = chosen.some(isNamed);
  const unasked =
    addressee.kind === 'overheard' && !byName && !chosen.some(({ id }) => addressee.partners.includes(id));
  const personas = chosen.slice(0, unasked || (tender && !byName) ? 1 : LIMITS.panel);
  const choice = { source: 'model', reason: `The router model chose ${listNames(personas)}.` } as const;
  if (unasked) return { ...choice, speakers: personas.map(({ id }) => ({ persona: id, part: 'volunteer' })) };

  // "Maya, what would Ben say?": he answers what she makes of it.
  const drawnIn =
    addressed.length > 0 && personas.slice(1).some(({ id }) => !addressed.includes(id) && mentioned.includes(id));
  const debates = asksToDebate(said.text) || personas.every(({ id }) => liveDebate(input).includes(id));
  const format =
    asked ??
    guess.format ??
    (debates ? 'debate' : undefined) ??
    (drawnIn ? 'relay' : personas.length > LIMITS.speakers ? 'each' : undefined);
  if (format && personas.length > 1) return { ...choice, ...inTurns(format, personas) };
  return {
    ...choice,
    speakers: byName ? personas.map(({ id }) => ({ persona: id, part: 'asked' })) : inOrder(personas),
  };
}

/** The rules' choice, as far as the router leaves it standing. It cannot take away what was certain. */
export function applyVerdict(input: RankedInput, guess: Choice, { speakers: ids, format }: Verdict): Choice {
  const { addressee } = input;
  const isOpen = addressee.unsure || guess.doubt !== undefined || guess.source === 'bid';
  if (!ids || !isOpen || guess.source === 'crisis') return guess;

  const { addressed, unsure } = addressee.address;
  const certain = addressee.kind === 'personas' ? addressed.filter((id) => !unsure.includes(id)) : [];
  const wanted = [...new Set([...certain.filter((id) => !ids.includes(id)), ...ids])];
  if (wanted.length === 0) {
    if (guess.speakers.length === 0 || isOwedAnswer(input)) return guess;
    return silence('model', 'The router model judged that no reply was wanted.');
  }
  const chosen = permitted(input, wanted);
  const guessed = new Set(guess.speakers.filter(({ part }) => part !== 'chime').map(({ persona }) => persona));
  const agrees = chosen.map(({ id }) => id).join() === [...guessed].join() && (!format || format === guess.format);
  if (chosen.length === 0) return guess;
  if (agrees)
    return guess.doubt === 'choice' && guess.source === 'bid'
      ? { ...guess, source: 'model', reason: `${guess.reason} The router model agreed.` }
      : guess;
  return arranged(input, guess, chosen, format);
}
