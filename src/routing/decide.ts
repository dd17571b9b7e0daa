import type { Persona, Tone } from '../domain/cast.js';
import type { Decision } from '../domain/decision.js';
import type { Signals } from '../domain/signals.js';
import { collectBids, PLAINLY_THEIRS } from './bids.js';
import { type Choice, type Reading, type Step, silence } from './choice.js';
import { moveOf, withdraws } from './cues.js';
import { forecast } from './forecast.js';
import type { Hearing } from './hear.js';
import { type Situation, trailOf } from './situation.js';
import { followCourse } from './stages.js';
import { address } from './steps/address.js';
import { auction } from './steps/auction.js';
import { crisis } from './steps/crisis.js';
import { followUp } from './steps/follow-up.js';
import { overheard } from './steps/overheard.js';
import { playbook } from './steps/playbook.js';
import { roundtable } from './steps/roundtable.js';
import { rules } from './steps/rules.js';

const TRUSTING_DEPTH = 7;
const VULNERABLE = 6;
/** The topic fit at which even a remark, which asks for nobody, is for one persona. */
const SQUARELY_THEIRS = 0.75;

function notForTheCast({ hearing, conduct }: Reading): Choice | undefined {
  if (hearing.audience === 'person') return silence('mode', 'That was said to another person.');
  if (hearing.audience !== 'nobody') return undefined;
  return silence('mode', conduct.mode === 'off' ? 'The cast is off here.' : 'Nobody in the cast was addressed.');
}

function withdrawn({ said, conduct }: Reading): Choice | undefined {
  const lines = said.text.split('\n');
  const takenBack = conduct.flags.freshness && lines.length > 1 && withdraws(lines.at(-1) ?? '');
  return takenBack ? silence('withdrawn', 'The question was taken back before anyone answered.') : undefined;
}

/** The first to settle it wins. If none does, the bids decide. */
const STEPS: Step[] = [notForTheCast, crisis, withdrawn, roundtable, address, overheard, rules, playbook, followUp];

function toneOf({ tender, signals, course, bond, guidance }: Reading): Tone {
  if (tender) return 'gentle';
  if (signals.celebration) return 'celebratory';
  if (bond.vulnerability >= VULNERABLE) return 'gentle';
  if (guidance?.playbook?.tone && !signals.confusion) return guidance.playbook.tone;
  if (signals.pushback || signals.confusion) return 'balanced';
  if (signals.commitment || signals.seeksAdvice) return 'direct';
  return course.style === 'deep-dive' || bond.depth >= TRUSTING_DEPTH ? 'challenging' : 'balanced';
}

export function read(situation: Situation, hearing: Hearing, signals: Signals): Reading {
  const current = { ...situation, course: followCourse(situation, signals) };
  const tender = signals.distress || trailOf(situation.course, situation.said.author.id).tender > 0;
  // A mere hint of distress keeps an unsafe persona out too, unless they are plainly the one who is wanted.
  const enough = signals.question || signals.seeksAdvice ? PLAINLY_THEIRS : SQUARELY_THEIRS;
  const wanted = (id: string): boolean =>
    (signals.topics[id] ?? 0) >= enough || (hearing.audience === 'follow-up' && hearing.partners.includes(id));
  const harmless = ({ id, safe }: Persona): boolean => safe || (!tender && (!signals.uneasy || wanted(id)));
  const candidates = situation.cast.personas.filter(
    (persona) => !persona.muted && !hearing.address.excluded.includes(persona.id) && harmless(persona),
  );
  return { ...current, hearing, signals, tender, bids: collectBids(current, signals, candidates) };
}

function choose(reading: Reading): Choice {
  for (const step of STEPS) {
    const choice = step(reading);
    if (choice) return choice;
  }
  return auction(reading);
}

/** Who speaks, and why. Pure: live turns and `coterie route` both come through here. */
export function decide(reading: Reading): Decision {
  const { conduct, course, said, signals, hearing, bids } = reading;
  const { reaction = null, needsModel = false, ...choice } = choose(reading);
  const move = moveOf(signals);
  const looksAhead = conduct.flags.lookahead && choice.speakers.length > 0 && choice.source !== 'crisis';
  const { expected } = trailOf(course, said.author.id);
  return {
    ...choice,
    reaction,
    needsModel,
    addressed: hearing.address.addressed,
    tone: toneOf(reading),
    stage: course.stage,
    move,
    signals,
    bids:
      choice.source === 'bid'
        ? bids.slice(0, 5).map(({ persona, score }) => ({ persona: persona.id, score: Math.round(score * 100) / 100 }))
        : [],
    guidance: reading.guidance ?? null,
    prediction: looksAhead ? forecast(reading, move, choice.speakers.length) : null,
    predictionHit: looksAhead && expected ? expected === move : null,
  };
}
