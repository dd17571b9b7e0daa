// Several personas who answer one message together.

import type { Persona } from '../domain/cast.js';
import type { Format, Speaker } from '../domain/decision.js';
import { LIMITS } from '../domain/limits.js';
import { liveDebate } from './addressee.js';
import { asksToDebate, asksToGoOn, asksToRelay } from './english/phrases.js';
import type { Choice, RankedInput } from './input.js';
import { listNames, personasOf } from './input.js';

const ROUNDS = 2;

/** In a debate or a relay, each speaker after the first writes having read the others. */
export function inTurns(format: Format, personas: readonly Persona[]): Pick<Choice, 'speakers' | 'format'> {
  const rounds = format === 'debate' ? ROUNDS : 1;
  const order = Array.from({ length: rounds }, () => personas)
    .flat()
    .slice(0, LIMITS.panel);
  const partAt = (place: number): Speaker['part'] => (format === 'each' ? 'asked' : place === 0 ? 'lead' : 'debate');
  return { format, speakers: order.map(({ id }, place) => ({ persona: id, part: partAt(place) })) };
}

/** Of those ids, whoever is here and has not been muted or left out. */
function available({ cast, addressee }: RankedInput, ids: readonly string[]): Persona[] {
  return personasOf(cast, ids).filter(({ id, muted }) => !muted && !addressee.address.excluded.includes(id));
}

export function roundtable(input: RankedInput): Choice | undefined {
  const { said, bids, addressee } = input;
  if (said.request?.kind !== 'roundtable') return undefined;
  const named = available(input, addressee.address.addressed);
  const fitting = bids.map(({ persona }) => persona).filter((persona) => !named.includes(persona));
  const panel = named.length > 1 ? named : [...named, ...fitting].slice(0, LIMITS.speakers);
  if (panel.length < 2) return undefined;
  const why = named.length > 1 ? 'were named' : 'fit the topic best';
  const reason = `A roundtable was called, and ${listNames(panel)} ${why}.`;
  return { source: 'command', reason, ...inTurns('debate', panel) };
}

/** "Keep going", straight after a debate. */
export function debateGoesOn(input: RankedInput): Choice | undefined {
  const { said, addressee } = input;
  const panel = available(input, liveDebate(input));
  const callsOthers = addressee.address.addressed.some((id) => !panel.some((persona) => persona.id === id));
  const singlesOneOut = addressee.address.addressed.length === 1 && said.repliesTo === null;
  if (said.request || panel.length < 2 || callsOthers || singlesOneOut || !asksToGoOn(said.text)) return undefined;
  return { source: 'follow-up', reason: `${listNames(panel)} were asked to go on.`, ...inTurns('debate', panel) };
}

function formatAskedIn(text: string): Format | undefined {
  return asksToDebate(text) ? 'debate' : asksToRelay(text) ? 'relay' : undefined;
}

/** "Maya and Aris, debate this", "maya ask ben if he would invest". The words for it are only a guess. */
export function askedToTalk(input: RankedInput): Choice | undefined {
  const { said, addressee, bids } = input;
  const { addressed, mentioned, everyone } = addressee.address;
  if (said.request || !(addressee.kind === 'personas' || addressee.kind === 'cast')) return undefined;
  const format = formatAskedIn(said.text);
  const named = available(input, [
    ...addressed,
    ...mentioned.filter((id) => format === 'debate' || addressee.address.unsure.includes(id)),
  ]);
  const wantsAnyone = format === 'debate' && named.length === 0 && everyone;
  const panel = wantsAnyone ? bids.slice(0, LIMITS.speakers).map(({ persona }) => persona) : named;
  if (
    !format ||
    panel.length < 2 ||
    (format === 'relay' && (addressed.length === 0 || panel.length === addressed.length))
  )
    return undefined;
  const reason = `${listNames(panel)} were asked to ${format === 'debate' ? 'debate' : 'talk to each other'}.`;
  return { source: 'address', reason, doubt: 'address', ...inTurns(format, panel) };
}
