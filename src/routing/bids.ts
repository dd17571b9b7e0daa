import type { Persona } from '../domain/cast.js';
import type { ConversationState } from '../domain/conversation.js';
import type { Signals } from '../domain/decision.js';
import type { Addressee } from './addressee.js';
import { requestedStyle, saysAllIsWell, speaksOfSelf } from './english/phrases.js';
import type { Bid, RankedInput } from './input.js';
import { moveOf, participantIn, type RoutingInput } from './input.js';
import { correctSignals, type Verdict } from './verdict.js';

/** Topic fit runs from 0 to 1, so it outweighs the rest whenever a message is clearly about something. */
const WEIGHT = {
  style: 0.15,
  talkativeness: 0.1,
  expected: 0.05,
  justSpoke: 0.12,
  excessShare: 3,
  unsafe: 0.5,
};
/** The topic fit at which a question is clearly for one persona. */
const CLEAR_FIT = 0.45;
/** The topic fit at which even a remark, which asks nothing, is for one persona. */
const STRONG_FIT = 0.75;
/** The share of recent replies that a persona may have before it is held back. */
const FAIR_SHARE = 0.4;
const SHARE_WINDOW = 8;

/** A role's place in a list of favourites: 1 for the first, less for each after it, 0 if it is not there. */
export function rolePreference(roles: readonly string[], role: string): number {
  const place = roles.indexOf(role);
  return place < 0 ? 0 : 1 / (1 + place / 2);
}

export function excessShare(recentSpeakers: readonly string[], persona: string): number {
  const replies = recentSpeakers.slice(-SHARE_WINDOW).filter((id) => id === persona).length;
  return Math.max(0, replies / SHARE_WINDOW - FAIR_SHARE);
}

/** Best first. */
function collectBids(input: RoutingInput, signals: Signals, candidates: readonly Persona[]): Bid[] {
  const { cast, settings, course, room, said } = input;
  const { expected } = participantIn(course, said.author.id);

  const styleRoles = course.style ? cast.styles[course.style].roles : [];
  const expectedRoles = settings.flags.lookahead && expected ? cast.rules.expected[expected] : [];

  const bid = (persona: Persona): Bid => {
    const fit = signals.topics[persona.id] ?? 0;
    const bonuses =
      WEIGHT.style * rolePreference(styleRoles, persona.role) +
      WEIGHT.expected * rolePreference(expectedRoles, persona.role) +
      WEIGHT.talkativeness * persona.talkativeness;
    const penalty =
      WEIGHT.justSpoke * Number(room.recentSpeakers.at(-1) === persona.id) +
      WEIGHT.excessShare * excessShare(room.recentSpeakers, persona.id);
    // Distress is not always recognised, so an unsafe persona is held back on a remark that is not on their topics.
    const caution = WEIGHT.unsafe * Number(!persona.safe && fit < CLEAR_FIT && moveOf(signals) === 'story');
    return { persona, fit, score: fit + bonuses - caution - (settings.flags.balance ? penalty : 0) };
  };
  return candidates.map(bid).sort((a, b) => b.score - a.score);
}

/** The same input with something added to each bid. Equal bids keep the cast's order. */
export function withBonus(input: RankedInput, bonus: (persona: Persona) => number): RankedInput {
  const place = ({ persona }: Bid): number => input.cast.personas.indexOf(persona);
  const bids = input.bids.map((bid) => ({ ...bid, score: bid.score + bonus(bid.persona) }));
  return { ...input, bids: bids.sort((a, b) => b.score - a.score || place(a) - place(b)) };
}

/** Someone who says that they are all right is believed, unless the same message says otherwise. */
function afterReassurance(
  { course, said }: RoutingInput,
  signals: Signals,
  verdict: Verdict | undefined,
): ConversationState {
  if (!(verdict?.fine ?? saysAllIsWell(said.text)) || signals.crisis || signals.distress) return course;
  const trails = course.trails.map((trail) => (trail.person === said.author.id ? { ...trail, tender: 0 } : trail));
  return { ...course, trails };
}

/** Applies what the message sets, such as a style, and collects the bids of those who may speak unasked. */
export function rankPersonas(input: RoutingInput, addressee: Addressee, read: Signals, verdict?: Verdict): RankedInput {
  const { cast, room, said } = input;
  // In a story only the plainest words count as danger, until the router says otherwise.
  const isStory = cast.kind === 'fiction' && read.danger !== 'certain';
  const corrected = isStory ? correctSignals(read, { danger: false, distress: false }) : read;
  const toAsk = isStory && read.danger !== 'none' ? { ...corrected, danger: 'faint' as const } : corrected;
  const settled = verdict ? correctSignals(toAsk, verdict) : toAsk;
  // A plan that may be one to do harm is not cheered on.
  const signals = { ...settled, commitment: settled.commitment && !settled.crisis };
  const course = {
    ...afterReassurance(input, signals, verdict),
    style: requestedStyle(said.text) ?? input.course.style,
    category: input.course.category ?? signals.category,
  };
  const current = { ...input, course };
  const tender = signals.distress || signals.crisis || participantIn(course, said.author.id).tender > 0;
  const hushed = room.hushed.filter(({ until }) => said.at < until).map(({ persona }) => persona);
  // Distress may have no tell-tale word. So where it could be, an unsafe persona must plainly be the one who is wanted.
  const mayHurt = signals.uneasy || signals.unreadable || speaksOfSelf(said.text);
  const enough = signals.question || signals.seeksAdvice || !signals.uneasy ? CLEAR_FIT : STRONG_FIT;
  const wanted = (id: string): boolean =>
    (signals.topics[id] ?? 0) >= enough ||
    (addressee.partners.includes(id) && (addressee.kind === 'follow-up' || !signals.uneasy));
  const harmless = ({ id, safe }: Persona): boolean => safe || (!tender && (!mayHurt || wanted(id)));
  const left = [...addressee.address.excluded, ...hushed, ...(verdict?.hushed ?? [])];
  const candidates = cast.personas.filter(
    (persona) => !persona.muted && !left.includes(persona.id) && harmless(persona),
  );
  return { ...current, addressee, signals, tender, hushed, verdict, bids: collectBids(current, signals, candidates) };
}
