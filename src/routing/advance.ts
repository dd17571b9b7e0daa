import { type ChannelState, QUIET_TURNS } from '../domain/channel.js';
import type { ConversationState } from '../domain/conversation.js';
import type { Decision } from '../domain/decision.js';
import type { Relationship } from '../domain/space.js';
import type { RankedInput } from './input.js';
import { GENTLE_TURNS, isDisclosure, type Participant, participantIn, type RoutingState } from './input.js';

const KEPT = { people: 100, authors: 8, speakers: 8, exchanges: 20, trails: 20, moves: 3 };

function clamp(value: number): number {
  return Math.round(100 * Math.min(10, Math.max(0, value))) / 100;
}

function nextChannelState({ room, said, addressee }: RankedInput, { speakers }: Decision): ChannelState {
  const { author } = said;
  const unasked = speakers.some(({ part }) => part === 'volunteer');
  const partners = speakers.filter(({ part }) => part !== 'volunteer').map(({ persona }) => persona);
  // Turning to someone else ends an exchange; being answered renews it.
  const ended = partners.length > 0 || addressee.kind === 'person' || addressee.kind === 'personas';
  const exchanges = room.exchanges.filter(({ person }) => !ended || person !== author.id);
  if (partners.length > 0) exchanges.push({ person: author.id, personas: [...new Set(partners)], at: said.at });
  // If the cast spoke unasked before its quiet turns were over, the rest are added to the next wait.
  const afterUnasked = Math.min(0, room.sinceUnasked - QUIET_TURNS);
  return {
    people: [...room.people.filter(({ id }) => id !== author.id), author].slice(-KEPT.people),
    recentAuthors: [...room.recentAuthors, author.id].slice(-KEPT.authors),
    recentSpeakers: [...room.recentSpeakers, ...speakers.map(({ persona }) => persona)].slice(-KEPT.speakers),
    exchanges: exchanges.slice(-KEPT.exchanges),
    sinceUnasked: unasked ? afterUnasked : Math.min(QUIET_TURNS, room.sinceUnasked + 1),
    sinceChime: speakers.some(({ part }) => part === 'chime') ? 0 : room.sinceChime + Number(speakers.length > 0),
  };
}

function nextConversationState(
  { course, said, signals, portrait }: RankedInput,
  { move, prediction }: Decision,
): ConversationState {
  const before = participantIn(course, said.author.id);
  const gentleTurns = signals.crisis ? GENTLE_TURNS.crisis : signals.distress ? GENTLE_TURNS.distress : 0;
  const participant: Participant = {
    person: said.author.id,
    moves: [...before.moves, move].slice(-KEPT.moves),
    lengths: [...before.lengths, said.text.length].slice(-KEPT.moves),
    expected: prediction?.move ?? null,
    tender: Math.max(gentleTurns, before.tender - 1),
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
