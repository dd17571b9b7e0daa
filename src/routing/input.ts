import type { Cast, Persona } from '../domain/cast.js';
import type { ChannelSettings, ChannelState } from '../domain/channel.js';
import type { ConversationState, WritingProfile } from '../domain/conversation.js';
import type { Doubt, Format, Guidance, Move, Signals, Source, Speaker } from '../domain/decision.js';
import type { Request } from '../domain/message.js';
import type { Person } from '../domain/place.js';
import type { Relationship } from '../domain/space.js';
import type { Random } from '../ports/clock.js';
import { listed } from '../text/format.js';
import type { Addressee } from './addressee.js';
import type { Transitions } from './forecast.js';
import type { Verdict } from './verdict.js';

/** One burst of messages, joined into one. */
export interface RoutedMessage {
  author: Person;
  text: string;
  at: number;
  /** Whom it replies to, where the platform has replies. */
  repliesTo: { persona: string } | 'person' | null;
  mentionsBot: boolean;
  mentionsPeople: boolean;
  request: Request | null;
}

/** What routing carries from one turn to the next. */
export interface RoutingState {
  room: ChannelState;
  course: ConversationState;
  bond: Relationship;
}

/** All that a decision depends on, besides the message's signals. */
export interface RoutingInput extends RoutingState {
  cast: Cast;
  settings: ChannelSettings;
  /** The person is alone with the cast, as in a DM. */
  alone: boolean;
  /** There is a model that is fit to settle what the rules are unsure of. */
  hasRouter: boolean;
  random: Random;
  said: RoutedMessage;
}

export type Participant = ConversationState['trails'][number];

/** For how many more of their turns someone is treated gently. */
export const GENTLE_TURNS = { crisis: 5, distress: 2 };

export function participantIn(course: ConversationState, person: string): Participant {
  const known = course.trails.find((trail) => trail.person === person);
  return known ?? { person, moves: [], lengths: [], expected: null, tender: 0 };
}

/** What follows a crisis, such as "nobody picked up", has no signal of its own and still needs the same care. */
export function wasJustInCrisis(course: ConversationState, person: string): boolean {
  return participantIn(course, person).tender > GENTLE_TURNS.distress;
}

export interface Bid {
  persona: Persona;
  /** Topic fit alone. */
  fit: number;
  score: number;
}

/** What each step of a decision looks at: the input, its signals, and each persona's bid. */
export interface RankedInput extends RoutingInput {
  addressee: Addressee;
  signals: Signals;
  /** The person is in distress, or was a moment ago. */
  tender: boolean;
  /** Ids of the personas who are keeping quiet because they were told to. */
  hushed: string[];
  /** The router's answer, once it has been asked. */
  verdict?: Verdict | 'failed';
  /** From those who may speak without being asked, best first. */
  bids: Bid[];
  /** Added by learning, where the message concerns the cast. */
  guidance?: Guidance;
  transitions?: Transitions;
  portrait?: WritingProfile;
  /** Best first. The first three are in `guidance`. */
  insights?: { text: string }[];
}

export interface Choice {
  source: Source;
  reason: string;
  speakers: Speaker[];
  reaction?: string;
  format?: Format;
  /** Makes it a guess, for the router to confirm or overturn. */
  doubt?: Exclude<Doubt, 'danger'>;
}

/** Settles who speaks, or leaves it to the next step. */
export type Step = (input: RankedInput) => Choice | undefined;

export function silence(source: Source, reason: string): Choice {
  return { source, reason, speakers: [] };
}

/** The first leads; any others add to that. */
export function inOrder(personas: readonly Persona[]): Speaker[] {
  return personas.map(({ id }, place) => ({ persona: id, part: place === 0 ? 'lead' : 'second' }));
}

/** For each role in turn, its highest bidder. */
export function byRole(bids: readonly Bid[], roles: readonly string[]): Persona[] {
  return [...new Set(roles)].flatMap((role) => bids.find(({ persona }) => persona.role === role)?.persona ?? []);
}

/** In the order of `ids`, without any who have left the cast. */
export function personasOf(cast: Cast, ids: readonly string[]): Persona[] {
  return [...new Set(ids)].flatMap((id) => cast.personas.filter((persona) => persona.id === id));
}

export function listNames(personas: readonly Persona[]): string {
  return listed(personas.map(({ name }) => name));
}

const BRIEF_CHARACTERS = 32;
const DISCLOSURE_CHARACTERS = 120;

export function moveOf(signals: Signals): Move {
  if (signals.confusion) return 'confusion';
  if (signals.commitment) return 'commitment';
  if (signals.pushback) return 'pushback';
  return signals.question || signals.seeksAdvice ? 'question' : 'story';
}

/** Too short to change the subject: "why?", "go on". */
export function isBrief(text: string): boolean {
  return text.trim().length <= BRIEF_CHARACTERS;
}

export function isDisclosure(text: string, signals: Signals): boolean {
  return signals.distress || (moveOf(signals) === 'story' && text.length >= DISCLOSURE_CHARACTERS);
}
