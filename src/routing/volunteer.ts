// In `open` mode: whether anyone speaks unasked.

import type { Persona } from '../domain/cast.js';
import { type Eagerness, QUIET_TURNS } from '../domain/channel.js';
import type { Choice, RankedInput } from './input.js';
import { isBrief, silence } from './input.js';

/** What a message adds to the best bid, and what is added to the bar while people talk. */
const INTEREST = { question: 0.2, advice: 0.2, distress: 0.6, whilePeopleTalk: 0.2 };
/** The interest at which the rules guess that a persona should speak. */
const BAR: Record<Eagerness, number> = { low: 0.9, usual: 0.7, high: 0.55 };
/** With less fit than this, advice is wanted on something that the cast knows little about. */
const EXPERT_FIT = 0.52;
const RECENT_AUTHORS = 4;
const SHORTEST_CANDIDATE = 16;

function volunteer(persona: Persona, reason: string): Choice {
  return { source: 'bid', reason, speakers: [{ persona: persona.id, part: 'volunteer' }] };
}

function holdBack({ settings, signals, tender }: RankedInput, reason: string): Choice {
  const reaction = signals.celebration ? '🎉' : signals.commitment ? '💪' : undefined;
  return { ...silence('bid', reason), reaction: settings.flags.reactions && !tender ? reaction : undefined };
}

/** The next message of the person to whom a persona has just spoken up. */
function answersVolunteer(input: RankedInput): Choice | undefined {
  const { room, said, signals, bids } = input;
  const turnsSince = room.recentAuthors.length - 1 - room.recentAuthors.lastIndexOf(said.author.id);
  const isNext = room.recentAuthors.includes(said.author.id) && turnsSince === room.sinceUnasked;
  const persona = bids.find((bid) => bid.persona.id === room.recentSpeakers.at(-1))?.persona;
  if (!isNext || room.sinceUnasked >= QUIET_TURNS || !persona) return undefined;
  return turnsSince === 0 && signals.question && isBrief(said.text)
    ? volunteer(persona, `That followed on from what ${persona.name} had just said.`)
    : { ...holdBack(input, 'That did not seem to be for the cast.'), doubt: 'address' };
}

/** Worth the router's judgement, though the rules would stay out. */
function isCandidate({ said, signals }: RankedInput, eagerness: Eagerness): boolean {
  if (eagerness === 'low') return false;
  const asks = (signals.question || signals.seeksAdvice) && said.text.length >= SHORTEST_CANDIDATE;
  return asks || signals.distress || (eagerness === 'high' && !isBrief(said.text));
}

export function overheard(input: RankedInput): Choice | undefined {
  const { addressee, room, said, signals, bids, settings } = input;
  if (addressee.kind !== 'overheard') return undefined;
  const answer = answersVolunteer(input);
  if (answer) return answer;
  if (room.sinceUnasked < QUIET_TURNS)
    return holdBack(input, 'The cast spoke up a moment ago, and is leaving room for people.');

  const [best] = bids;
  if (!best) return holdBack(input, 'Nobody had enough to add.');
  const { eagerness = 'usual' } = settings;
  const peopleTalking = room.recentAuthors.slice(-RECENT_AUTHORS).some((author) => author !== said.author.id);
  // "What do you think?" is put to whoever was speaking, and opens no subject.
  const asks = signals.seeksAdvice || (signals.question && !isBrief(said.text));
  const adviceOnTopic = signals.seeksAdvice && (signals.category !== null || best.fit >= EXPERT_FIT);
  const interest =
    best.score +
    INTEREST.question * Number(asks) +
    INTEREST.advice * Number(adviceOnTopic) +
    INTEREST.distress * Number(signals.distress);
  if (interest >= BAR[eagerness] + INTEREST.whilePeopleTalk * Number(peopleTalking))
    return { ...volunteer(best.persona, `${best.persona.name} had something to add.`), doubt: 'choice' };
  const reason = peopleTalking
    ? 'People are talking to each other, and nobody had enough to add to interrupt.'
    : 'Nobody had enough to add.';
  return { ...holdBack(input, reason), doubt: isCandidate(input, eagerness) ? 'choice' : undefined };
}
