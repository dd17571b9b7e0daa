import { type ChannelState, QUIET_TURNS } from '../domain/channel.js';
import type { ConversationState } from '../domain/conversation.js';
import type { Decision } from '../domain/decision.js';
import type { Relationship } from '../domain/space.js';
import { MINUTE } from '../domain/time.js';
import type { RankedInput } from './input.js';
import { GENTLE_TURNS, isDisclosure, type Participant, participantIn, type RoutingState } from './input.js';

const KEPT = { people: 100, authors: 8, speakers: 8, exchanges: 20, trails: 20, moves: 3 };
const HUSH = 15 * MINUTE;

function clamp(value: number): number {
  return Math.round(100 * Math.min(10, Math.max(0, value))) / 100;
}

/** Being answered renews an exchange, and turning away ends it. A persona's question outlasts one "hang on". */
function nextExchanges({ room, said, addressee }: RankedInput, { speakers }: Decision): ChannelState['exchanges'] {
  const person = said.author.id;
  const others = room.exchanges.filter((exchange) => exchange.person !== person);
  const own = room.exchanges.find((exchange) => exchange.person === person);
  const personas = [...new Set(speakers.filter(({ part }) => part !== 'volunteer').map(({ persona }) => persona))];
  if (personas.length > 0) return [...others, { person, personas, at: said.at }].slice(-KEPT.exchanges);
  if (!own || !(addressee.unsure || addressee.address.hushed.length > 0))
    return addressee.kind === 'person' || addressee.kind === 'personas' ? others : room.exchanges;
  const waits = own.asked && addressee.kind === 'follow-up' && addressee.address.hushed.length === 0;
  return waits ? room.exchanges.map((exchange) => (exchange === own ? { ...own, asked: false } : exchange)) : others;
}

/** Whoever is told to be quiet stays so for a while, or until someone has them speak again. */
function nextHushed({ room, said, addressee, verdict }: RankedInput, { speakers }: Decision): ChannelState['hushed'] {
  const told = new Set([...addressee.address.hushed, ...(verdict === 'failed' ? [] : (verdict?.hushed ?? []))]);
  const still = room.hushed.filter(
    ({ persona, until }) => said.at < until && !told.has(persona) && !speakers.some((one) => one.persona === persona),
  );
  return [...still, ...[...told].map((persona) => ({ persona, until: said.at + HUSH }))];
}

function nextChannelState(input: RankedInput, decision: Decision): ChannelState {
  const { room, said } = input;
  const { author } = said;
  const { speakers, format } = decision;
  const unasked = speakers.some(({ part }) => part === 'volunteer');
  const debaters = format === 'debate' ? [...new Set(speakers.map(({ persona }) => persona))] : [];
  // If the cast spoke unasked before its quiet turns were over, the rest are added to the next wait.
  const afterUnasked = Math.min(0, room.sinceUnasked - QUIET_TURNS);
  return {
    people: [...room.people.filter(({ id }) => id !== author.id), author].slice(-KEPT.people),
    recentAuthors: [...room.recentAuthors, author.id].slice(-KEPT.authors),
    recentSpeakers: [...room.recentSpeakers, ...speakers.map(({ persona }) => persona)].slice(-KEPT.speakers),
    exchanges: nextExchanges(input, decision),
    hushed: nextHushed(input, decision),
    debate: debaters.length > 0 ? { personas: debaters, at: said.at } : null,
    sinceUnasked: unasked ? afterUnasked : Math.min(QUIET_TURNS, room.sinceUnasked + 1),
    sinceChime: speakers.some(({ part }) => part === 'chime') ? 0 : room.sinceChime + Number(speakers.length > 0),
  };
}

function nextConversationState(
  { course, said, signals, portrait }: RankedInput,
  { move, prediction, source, quietLine }: Decision,
): ConversationState {
  const before = participantIn(course, said.author.id);
  const gentleTurns = source === 'crisis' ? GENTLE_TURNS.crisis : signals.distress ? GENTLE_TURNS.distress : 0;
  const participant: Participant = {
    person: said.author.id,
    moves: [...before.moves, move].slice(-KEPT.moves),
    lengths: [...before.lengths, said.text.length].slice(-KEPT.moves),
    expected: prediction?.move ?? null,
    tender: Math.max(gentleTurns, before.tender - 1),
    hadQuietLine: before.hadQuietLine || quietLine || undefined,
    portrait: portrait ?? before.portrait,
  };
  const others = course.trails.filter(({ person }) => person !== participant.person);
  return { ...course, stageTurns: course.stageTurns + 1, trails: [...others, participant].slice(-KEPT.trails) };
}

function nextRelationship({ bond, said, signals }: RankedInput): Relationship {
  if (signals.crisis) return bond;
  const disclosed = isDisclosure(said.text, signals);
  return {
    ...bond,
    depth: clamp(bond.depth + 0.15 + 0.45 * Number(disclosed) + 0.4 * Number(signals.commitment)),
    vulnerability: clamp(bond.vulnerability + (signals.distress ? 2 : disclosed ? 0.25 : -0.5)),
  };
}

/** The state after a decision. If nobody speaks, only the channel's state changes, and the rest is as `before`. */
export function advance(before: RoutingState, input: RankedInput, decision: Decision): RoutingState {
  const room = nextChannelState(input, decision);
  if (decision.speakers.length === 0) return { room, course: before.course, bond: before.bond };
  return { room, course: nextConversationState(input, decision), bond: nextRelationship(input) };
}
