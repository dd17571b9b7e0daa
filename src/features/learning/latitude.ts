// How far learning may move a turn away from whoever fits it. A guess is tried only where it costs the person little.

import type { Persona } from '../../domain/cast.js';
import type { Decision } from '../../domain/decision.js';
import type { RankedInput } from '../../routing/input.js';
import { auction, followUp } from '../../routing/steps.js';
import { isAdminsChoice } from './assignment.js';
import type { Playbook } from './schemas.js';

/** How far behind the best topic fit a persona may be, and still be a sensible one to answer. */
const PLAUSIBLE_GAP = 0.2;
/** From this fit, more than one word says whose subject it is. */
const SQUARE_FIT = 0.7;

/** If the message is on nobody's subject, that is everyone. */
export function plausible<Candidate extends { fit: number }>(candidates: readonly Candidate[]): Candidate[] {
  const best = Math.max(...candidates.map(({ fit }) => fit));
  return candidates.filter(({ fit }) => best - fit <= PLAUSIBLE_GAP);
}

/** Those whom a guess may call on: whoever the message carries on with, or else all who plausibly fit it. */
export function cheapChoices(input: RankedInput): Persona[] {
  const partner = followUp(input)?.speakers[0]?.persona;
  const bids = partner ? input.bids.filter(({ persona }) => persona.id === partner) : plausible(input.bids);
  return bids.map(({ persona }) => persona);
}

/** Those whom a playbook may call on, or keep quiet, in this turn. Undefined is anyone. */
export function latitudeOf(playbook: Playbook, input: RankedInput, cheap: Persona[]): Persona[] | undefined {
  if (isAdminsChoice(playbook) || playbook.outweighsFit) return undefined;
  // Where the bids cannot tell who fits, the router model may be able to.
  const asksRouter = input.hasRouter && input.settings.flags.router && auction(input).doubt !== undefined;
  if (playbook.origin === 'learned') return asksRouter ? [] : cheap;
  // The cast's author wrote a starter, so it gives way only to a question that is squarely for someone whom it allows.
  const { signals, bids } = input;
  if (!signals.question && !signals.seeksAdvice) return undefined;
  const asked = plausible(bids).filter(
    ({ fit, persona }) => fit >= SQUARE_FIT && !playbook.avoidRoles.includes(persona.role),
  );
  return asked.length > 0 ? asked.map(({ persona }) => persona) : undefined;
}

/** Whether a message's subject was plainly this persona's, open to several, or plainly another's. */
export function fitOf({ signals: { topics } }: Decision, persona: string): 'theirs' | 'open' | 'another' {
  const fitting = plausible(Object.entries(topics).map(([id, fit]) => ({ id, fit })));
  if (fitting.length > 0 && !fitting.some(({ id }) => id === persona)) return 'another';
  return fitting.length === 1 ? 'theirs' : 'open';
}
