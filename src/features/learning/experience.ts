import type { Cast } from '../../domain/cast.js';
import type { Conversation } from '../../domain/conversation.js';
import type { Source } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import type { Member } from '../../domain/space.js';
import { SECOND } from '../../domain/time.js';
import type { Turn } from '../../domain/turn.js';
import { packWriting, type Writing, withMessage } from './archetypes/writing.js';
import { TURNS_PLANNED } from './bandit/plans.js';
import { fitOf } from './latitude.js';
import { groupBy, mean, median, rounded, sum } from './math.js';
import { feelingsOf, scoreOf } from './people/impressions.js';
import { categoryOf } from './records.js';
import type { Experience, Feedback, Impression } from './schemas.js';

// Scores an ended conversation for each person in it. Nothing here reads the store: analysis.ts does that.

const FEWEST_CONTROLS = 10;
const GOOD_ENOUGH = 7;
const LANDED_POINTS = 3;

/** What one person's part in a conversation is judged by. */
export interface QualityInput {
  exported: boolean;
  reachedLastStage: boolean;
  committed: boolean;
  /** How their replies landed, on average, from -1 to 1. */
  landed: number;
  depth: number;
  messages: number;
  meanLength: number;
  errors: number;
  replySeconds: number;
  speakersPerTurn: number;
  rating: number | null;
}

/** From 0 to 10. */
export function qualityOf(input: QualityInput): number {
  const points: [earned: boolean, amount: number][] = [
    [input.exported, 2],
    [input.reachedLastStage, 1],
    [input.committed, 1],
    [input.depth >= 7, 1],
    [input.messages > 15, 0.5],
    [input.meanLength > 150, 0.5],
    [input.errors === 0, 0.5],
    [input.replySeconds < 5, 0.5],
    [input.messages < 5, -2],
    [input.errors > 2, -1],
    [input.speakersPerTurn > 4, -0.5],
  ];
  const total = points.reduce(
    (score, [earned, amount]) => score + (earned ? amount : 0),
    5 + LANDED_POINTS * input.landed,
  );
  const score = Math.min(10, Math.max(0, total));
  return input.rating === null ? score : (score + 2 * input.rating) / 2;
}

/** `controls` are the qualities of conversations on ordinary routing that were rated, or unrated, as this one was. */
export function successOf(quality: number, controls: readonly number[]): number {
  if (controls.length < FEWEST_CONTROLS) return Number(quality >= GOOD_ENOUGH);
  return (Math.sign(quality - median(controls)) + 1) / 2;
}

/** How far from 0 a reply's score must be to count as good or bad. */
const TELLING = 0.3;
const VERDICT_SCORE = { good: 1, neutral: 0.5, bad: 0 };
const ROUTED: Source[] = ['bid', 'model', 'fallback', 'follow-up'];

/** All that is kept of an ended conversation, in order. */
export interface Transcript {
  conversation: Conversation;
  cast: Cast;
  turns: Turn[];
  messages: Message[];
  feedback: Feedback[];
  impressions: Impression[];
}

type JudgedTurn = Experience['turns'][number];

/** From -1 to 1: how the replies of one turn landed, by one person's impressions. */
function landing(turn: Turn, impressions: readonly Impression[]): number {
  return mean(impressions.flatMap((one) => (one.turn === turn.number ? (scoreOf(one) ?? []) : [])));
}

/** Length says nothing, since most of a chat is short. A commitment speaks for a reply that drew no remark. */
function verdictOn(turn: Turn, next: Turn | undefined, impressions: readonly Impression[]): JudgedTurn['verdict'] {
  const score = landing(turn, impressions);
  if (score <= -TELLING) return 'bad';
  return score >= TELLING || next?.decision.signals.commitment ? 'good' : 'neutral';
}

function posted({ outcomes }: Turn): string[] {
  return outcomes.filter(({ result }) => result === 'posted').map(({ persona }) => persona);
}

function chosenBy({ source, guidance }: Turn['decision']): JudgedTurn['by'] {
  if (source === 'preference') return guidance?.personal?.speaker?.because === 'favourite' ? 'person' : 'routing';
  return source === 'playbook' ? 'playbook' : ROUTED.includes(source) ? 'routing' : 'rule';
}

function judgeTurn(turn: Turn, next: Turn | undefined, impressions: readonly Impression[], cast: Cast): JudgedTurn {
  const { decision, number } = turn;
  const roles = posted(turn).flatMap((id) => cast.personas.find((persona) => persona.id === id)?.role ?? []);
  const misfit = roles.length > 0 && posted(turn).every((id) => fitOf(decision, id) === 'another');
  const why = [...new Set(impressions.filter((one) => one.turn === number).flatMap(feelingsOf))];
  return {
    roles: [...new Set(roles)],
    tone: decision.tone,
    by: chosenBy(decision),
    verdict: verdictOn(turn, next, impressions),
    ...(misfit && { misfit }),
    ...(why.length > 0 && { why }),
  };
}

function errorsIn({ outcomes, decision }: Turn): number {
  const lost = outcomes.filter(({ result }) => result === 'failed' || result === 'refused');
  return lost.length + Number(decision.source === 'fallback');
}

/** Their rating of the conversation, or else the mean of their 👍 and 👎. */
function ratingIn(feedback: readonly Feedback[]): number | null {
  const whole = feedback.find(({ message }) => message === null);
  return whole?.rating ?? (feedback.length > 0 ? rounded(mean(feedback.map(({ rating }) => rating))) : null);
}

function resultOf(committed: boolean, judgedTurns: readonly JudgedTurn[]): Experience['result'] {
  if (committed) return 'commitment';
  // The last decision has nothing after it to be judged by.
  const ending = judgedTurns.at(-2)?.verdict;
  return ending === 'good' ? 'breakthrough' : ending === 'bad' ? 'exit' : 'stall';
}

/** How a conversation went for one person. Undefined if the cast never answered them. */
export function experienceOf(
  transcript: Transcript,
  member: Member,
): Omit<Experience, 'success' | 'tallied' | 'insights'> | undefined {
  const { conversation, cast } = transcript;
  const theirs = <Row extends { person: string }>(rows: Row[]): Row[] =>
    rows.filter(({ person }) => person === member.person);
  const turns = theirs(transcript.turns);
  const answered = turns.filter((turn) => turn.answered);
  const written = theirs(transcript.messages).filter(({ persona }) => persona === null);
  if (answered.length === 0 || written.length === 0) return undefined;

  const byTurn = groupBy(theirs(transcript.messages), ({ turn }) => turn);
  const impressions = theirs(transcript.impressions);
  const committed = turns.some(({ decision }) => decision.signals.commitment);
  const waits = answered.flatMap(({ number, storedAt }) => {
    const reply = byTurn.get(number)?.find(({ persona }) => persona !== null);
    return reply ? (reply.storedAt - storedAt) / SECOND : [];
  });
  const judgedTurns = answered.map((turn) => judgeTurn(turn, turns[turns.indexOf(turn) + 1], impressions, cast));
  const guidance = answered.flatMap(({ decision }) => decision.guidance ?? []);
  const guided = guidance.findLast(({ playbook }) => playbook);
  const rating = ratingIn(theirs(transcript.feedback));
  const counts = {
    messages: written.length,
    meanLength: Math.round(mean(written.map(({ text }) => text.length))),
    errors: sum(answered.map(errorsIn)),
  };
  const stages = [conversation.course.stage, ...transcript.turns.map(({ decision }) => decision.stage)];
  const replies = groupBy(answered.flatMap(posted), (persona) => persona);

  return {
    id: `${conversation.id}/${member.person}`,
    space: conversation.space,
    cast: cast.id,
    conversation: conversation.id,
    person: member.person,
    at: conversation.lastAt,
    storedAt: conversation.storedAt,
    category: categoryOf(cast, conversation.course),
    stage: conversation.course.stage,
    archetype: guidance.findLast(({ archetype }) => archetype)?.archetype ?? null,
    playbook: guided?.playbook?.key ?? null,
    arm: guided?.arm ?? 'control',
    turns: judgedTurns.slice(0, TURNS_PLANNED),
    contributions: Object.fromEntries([...replies].map(([persona, { length }]) => [persona, length])),
    ...counts,
    engagement: rounded(mean(judgedTurns.map(({ verdict }) => VERDICT_SCORE[verdict]))),
    result: resultOf(committed, judgedTurns),
    rated: rating !== null,
    rating,
    quality: qualityOf({
      ...counts,
      rating,
      exported: conversation.exported,
      reachedLastStage: stages.includes((cast.stages.at(-1) ?? cast.stages[0]).id),
      committed,
      landed: rounded(mean(answered.map((turn) => landing(turn, impressions)))),
      depth: member.bond.depth,
      replySeconds: waits.length > 0 ? mean(waits) : Number.POSITIVE_INFINITY,
      speakersPerTurn: mean(answered.map((turn) => posted(turn).length)),
    }),
    writing: packWriting(written.reduce<Writing>((writing, { text }) => withMessage(writing, text, cast), [])),
  };
}
