import type { Persona } from '../domain/cast.js';
import type { PersonState, Prediction } from '../domain/decision.js';
import { MOVES, type Move } from '../domain/decision.js';
import { byRole, participantIn, type RankedInput } from './input.js';

/** Counts by `transitionName`. */
export type Transitions = Record<string, number>;

/** Prior counts of which move follows which. Each row sums to twenty, so a space's own counts soon outweigh it. */
const PRIOR: Record<Move, Record<Move, number>> = {
  question: { question: 6, story: 8, pushback: 3, commitment: 2, confusion: 1 },
  story: { question: 6, story: 10, pushback: 2, commitment: 1, confusion: 1 },
  pushback: { question: 5, story: 7, pushback: 5, commitment: 2, confusion: 1 },
  commitment: { question: 8, story: 6, pushback: 1, commitment: 4, confusion: 1 },
  confusion: { question: 8, story: 5, pushback: 2, commitment: 1, confusion: 4 },
};

const STATE: Record<Move, PersonState> = {
  question: 'exploring',
  story: 'exploring',
  pushback: 'resistant',
  commitment: 'committed',
  confusion: 'confused',
};

const TRIGGER: Record<Move, string> = {
  question: 'the reply leaves something open',
  story: 'they are asked about themselves',
  pushback: 'the advice does not fit their situation',
  commitment: 'the next step is small and clear',
  confusion: 'too much comes at once',
};

const PATH_LENGTH = 3;
const LONG_MESSAGE = 100;
const SHORT_MESSAGE = 30;

export function transitionName(from: Move, to: Move): string {
  return `${from}_${to}`;
}

type Odds = { move: Move; probability: number };

/** Likeliest first. */
function oddsAfter(from: Move, transitions: Transitions): [Odds, ...Odds[]] {
  const weight = (to: Move): number => PRIOR[from][to] + (transitions[transitionName(from, to)] ?? 0);
  const total = MOVES.reduce((sum, to) => sum + weight(to), 0);
  const odds = MOVES.map((move) => ({ move, probability: Math.round((100 * weight(move)) / total) / 100 }));
  return odds.sort((a, b) => b.probability - a.probability) as [Odds, ...Odds[]];
}

function momentumOf(lengths: number[]): Prediction['momentum'] {
  const [before, last] = lengths.slice(-2);
  if (before === undefined || last === undefined) return 'steady';
  if (last < SHORT_MESSAGE && before < SHORT_MESSAGE) return 'fading';
  return last >= LONG_MESSAGE && last >= before ? 'building' : 'steady';
}

function outcomeOf(recent: Move[], path: Move[], momentum: Prediction['momentum']): Prediction['outcome'] {
  if ([...recent, ...path].includes('commitment')) return 'commitment';
  if (momentum === 'fading') return 'exit';
  const stuck = recent.filter((move) => move === 'pushback' || move === 'confusion').length >= 2;
  if (stuck) return 'stall';
  return momentum === 'building' ? 'breakthrough' : 'commitment';
}

/** Looks ahead from the person's latest move. It costs no model call. */
export function forecast(input: RankedInput, move: Move, speakerCount: number): Prediction {
  const { cast, course, said, bids, transitions = {}, tender, guidance } = input;
  const planned = byRole(bids, guidance?.playbook?.nextRoles ?? []);
  const participant = participantIn(course, said.author.id);
  const recent = [...participant.moves, move].slice(-PATH_LENGTH);
  const [next, ...alternatives] = oddsAfter(move, transitions);
  const path = [next.move];
  while (path.length < PATH_LENGTH) path.push(oddsAfter(path.at(-1) ?? move, transitions)[0].move);
  const momentum = momentumOf([...participant.lengths, said.text.length]);

  const risks: Prediction['risks'] = [];
  if (tender || speakerCount > 2) risks.push('overwhelm');
  if ([...recent, ...path].includes('confusion')) risks.push('confusion');
  if ([...recent, ...path].includes('pushback')) risks.push('resistance');
  return {
    ...next,
    responders: (planned.length > 0 ? planned : byRole(bids, cast.rules.expected[next.move])).map(
      ({ id }: Persona) => id,
    ),
    path: path.map((step) => ({ move: step, state: STATE[step] })),
    momentum,
    outcome: outcomeOf(recent, path, momentum),
    alternatives: alternatives.slice(0, 2).map((odds) => ({ ...odds, trigger: TRIGGER[odds.move] })),
    risks,
  };
}
