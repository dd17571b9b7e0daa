import type { Tone } from '../domain/cast.js';
import type { Decision, Signals } from '../domain/decision.js';
import type { Addressee } from './addressee.js';
import { concernsCast } from './addressee.js';
import { askedToTalk, debateGoesOn, roundtable } from './debate.js';
import { withdraws } from './english/phrases.js';
import { signalsByWords } from './english/signals.js';
import { forecast } from './forecast.js';
import {
  type Choice,
  moveOf,
  participantIn,
  type RankedInput,
  type RoutingInput,
  type Step,
  silence,
} from './input.js';
import type { SignalReader } from './signals/reader.js';
import { address, auction, crisis, followUp, hush, playbook, preference, rules } from './steps.js';
import { applyVerdict, doubtsAbout } from './verdict.js';
import { overheard } from './volunteer.js';

const TRUSTING_DEPTH = 7;
const VULNERABLE = 6;
const SHORTEST_DISCLOSURE = 10;

function notForTheCast({ addressee, settings }: RankedInput): Choice | undefined {
  if (addressee.kind === 'person') return silence('mode', 'That was said to another person.');
  if (addressee.kind !== 'nobody') return undefined;
  return silence('mode', settings.mode === 'off' ? 'The cast is off here.' : 'Nobody in the cast was addressed.');
}

function withdrawn({ said, settings }: RankedInput): Choice | undefined {
  const lines = said.text.split('\n');
  const takenBack = settings.flags.freshness && lines.length > 1 && withdraws(lines.at(-1) ?? '');
  return takenBack ? silence('withdrawn', 'The question was taken back before anyone answered.') : undefined;
}

/** The first to settle it wins. If none does, the bids decide. */
const STEPS: Step[] = [
  crisis,
  notForTheCast,
  withdrawn,
  roundtable,
  debateGoesOn,
  askedToTalk,
  address,
  hush,
  overheard,
  rules,
  preference,
  playbook,
  followUp,
];

function toneOf({ tender, signals, course, bond, guidance }: RankedInput): Tone {
  if (tender) return 'gentle';
  if (signals.celebration) return 'celebratory';
  if (guidance?.personal?.tone && !signals.confusion) return guidance.personal.tone;
  if (bond.vulnerability >= VULNERABLE) return 'gentle';
  if (guidance?.playbook?.tone && !signals.confusion) return guidance.playbook.tone;
  if (signals.pushback || signals.confusion) return 'balanced';
  if (signals.commitment || signals.seeksAdvice) return 'direct';
  return course.style === 'deep-dive' || bond.depth >= TRUSTING_DEPTH ? 'challenging' : 'balanced';
}

function choose(ranked: RankedInput): Choice {
  for (const step of STEPS) {
    const choice = step(ranked);
    if (choice) return choice;
  }
  return auction(ranked);
}

/** The router's choice, or else the rules' own. */
function settle(ranked: RankedInput, guess: Choice): Choice {
  const { verdict } = ranked;
  if (verdict !== 'failed') return verdict ? applyVerdict(ranked, guess, verdict) : guess;
  const source = guess.source === 'bid' && guess.speakers.length > 0 ? 'fallback' : guess.source;
  return { ...guess, source, reason: `${guess.reason} That was a guess, since the router model gave no answer.` };
}

function canAsk({ hasRouter, settings }: RankedInput): boolean {
  return hasRouter && settings.flags.router;
}

/** Danger was possible, and there is no second opinion. What could not even be read gets the line only once. */
function needsQuietLine(ranked: RankedInput, { source, speakers }: Choice): boolean {
  const { signals, verdict, course, said } = ranked;
  if (source === 'crisis' || speakers.length === 0) return false;
  const unasked = verdict ? verdict === 'failed' : !canAsk(ranked);
  const unread = unasked && signals.unreadable && !signals.question && said.text.length >= SHORTEST_DISCLOSURE;
  return signals.danger === 'doubtful' || (unread && !participantIn(course, said.author.id).hadQuietLine);
}

/** Who speaks, and why. Pure: live turns and `coterie route` both come through here. */
export function decide(ranked: RankedInput): Decision {
  const { settings, course, said, signals, addressee, bids, verdict } = ranked;
  const guess = choose(ranked);
  const doubts = doubtsAbout(ranked, guess);
  const { reaction = null, format = null, doubt: _, ...choice } = settle(ranked, guess);
  const { addressed, unsure } = addressee.address;
  const speaking = choice.speakers.map(({ persona }) => persona);
  const quietLine = needsQuietLine(ranked, choice);
  const move = moveOf(signals);
  const looksAhead = settings.flags.lookahead && choice.speakers.length > 0 && choice.source !== 'crisis';
  const { expected } = participantIn(course, said.author.id);
  return {
    ...choice,
    reaction,
    format,
    doubts,
    needsModel: doubts.length > 0 && canAsk(ranked),
    quietLine,
    language: (verdict !== 'failed' && verdict?.language) || null,
    addressed:
      choice.source === 'model'
        ? speaking.filter((id, place) => [...addressed, ...unsure].includes(id) && speaking.indexOf(id) === place)
        : addressed,
    tone: quietLine ? 'gentle' : toneOf(ranked),
    stage: course.stage,
    move,
    signals,
    bids:
      guess.source === 'bid'
        ? bids.slice(0, 5).map(({ persona, score }) => ({ persona: persona.id, score: Math.round(score * 100) / 100 }))
        : [],
    guidance: ranked.guidance ?? null,
    prediction: looksAhead ? forecast(ranked, move, choice.speakers.length) : null,
    predictionHit: looksAhead && expected ? expected === move : null,
  };
}

/** The only place where a decision's signals are read. A message that is not for the cast is read by words alone. */
export async function readSignals(
  reader: SignalReader,
  { said, cast, settings }: RoutingInput,
  addressee: Addressee,
): Promise<Signals> {
  return settings.flags.meaning && concernsCast(addressee)
    ? reader.read(said.text, cast)
    : signalsByWords(said.text, cast);
}
