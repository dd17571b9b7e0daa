import type { Persona } from '../../domain/cast.js';
import { QUIET_TURNS } from '../../domain/channel.js';
import { type Choice, type Reading, silence } from '../choice.js';
import { isBrief } from '../cues.js';

const URGE = { toSpeak: 0.7, whilePeopleTalk: 0.2, question: 0.2, plea: 0.2, distress: 0.6 };
/** With less fit than this, advice is wanted on something that the cast knows little about. */
const KNOWS_THE_SUBJECT = 0.52;
const LIVELY_WINDOW = 4;

function volunteer(persona: Persona, reason: string): Choice {
  return { source: 'bid', reason, speakers: [{ persona: persona.id, part: 'volunteer' }] };
}

function reactionTo({ conduct, signals, tender }: Reading): string | undefined {
  if (!conduct.flags.reactions || tender) return undefined;
  if (signals.celebration) return '🎉';
  return signals.commitment ? '💪' : undefined;
}

/** "Why?", straight after a persona spoke up, from the person it spoke to. */
function questionedVolunteer({ room, said, signals, bids }: Reading): Persona | undefined {
  const straightAfter = room.sinceUnasked === 0 && room.recentAuthors.at(-1) === said.author.id;
  if (!straightAfter || !signals.question || !isBrief(said.text)) return undefined;
  return bids.find(({ persona }) => persona.id === room.recentSpeakers.at(-1))?.persona;
}

/** In `open` mode: whether anyone has enough to add to speak unasked. */
export function overheard(reading: Reading): Choice | undefined {
  const { hearing, room, said, signals, bids } = reading;
  if (hearing.audience !== 'overheard') return undefined;
  const questioned = questionedVolunteer(reading);
  if (questioned) return volunteer(questioned, `That followed on from what ${questioned.name} had just said.`);

  const holdBack = (reason: string): Choice => ({ ...silence('bid', reason), reaction: reactionTo(reading) });
  if (room.sinceUnasked < QUIET_TURNS)
    return holdBack('The cast spoke up a moment ago, and is leaving room for people.');

  const [best] = bids;
  const lively = room.recentAuthors.slice(-LIVELY_WINDOW).some((author) => author !== said.author.id);
  // "What do you think?" is put to whoever was speaking, and opens no subject.
  const asks = signals.seeksAdvice || (signals.question && !isBrief(said.text));
  const pleads = signals.seeksAdvice && (signals.category !== null || (best?.fit ?? 0) >= KNOWS_THE_SUBJECT);
  const urge =
    (best?.score ?? 0) +
    URGE.question * Number(asks) +
    URGE.plea * Number(pleads) +
    URGE.distress * Number(signals.distress);
  if (!best || urge < URGE.toSpeak) return holdBack('Nobody had enough to add.');
  if (lively && urge < URGE.toSpeak + URGE.whilePeopleTalk) {
    return holdBack('People are talking to each other, and nobody had enough to add to interrupt.');
  }
  return volunteer(best.persona, `${best.persona.name} had something to add.`);
}
