import type { Cast } from '../../domain/cast.js';
import type { Conversation } from '../../domain/conversation.js';
import type { Source } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import type { Member } from '../../domain/space.js';
import { SECOND } from '../../domain/time.js';
import type { Turn } from '../../domain/turn.js';
import { packWriting, type Writing, withMessage } from './archetypes/writing.js';
import { TURNS_PLANNED } from './bandit/plans.js';
import { categoryOf } from './category.js';
import { groupBy, mean, rounded, sum } from './numbers.js';
import { qualityOf } from './quality.js';
import type { Experience, Feedback } from './schemas.js';

const LENGTH = { short: 30, long: 100 };
const JUDGED_BY_NEXT = 3;
const VERDICT_WORTH = { good: 1, neutral: 0.5, bad: 0 };
const ROUTED: Source[] = ['bid', 'model', 'fallback', 'follow-up'];

/** All that is kept of an ended conversation, in order. */
export interface Transcript {
  conversation: Conversation;
  cast: Cast;
  turns: Turn[];
  messages: Message[];
  feedback: Feedback[];
}

type Step = Experience['turns'][number];

/** A person's message, and how its turn was read. */
interface Said {
  turn: number;
  length: number;
  commitment: boolean;
  confusion: boolean;
  pushback: boolean;
}

function verdictOn(turn: Turn, said: readonly Said[]): Step['verdict'] {
  const next = said.filter((one) => one.turn > turn.number).slice(0, JUDGED_BY_NEXT);
  const opensUp = ({ length, confusion, pushback }: Said): boolean => length > LENGTH.long && !confusion && !pushback;
  if (next.some((one) => one.commitment || opensUp(one))) return 'good';
  return next.length > 0 && next.every(({ length, confusion }) => length < LENGTH.short || confusion)
    ? 'bad'
    : 'neutral';
}

function posted({ outcomes }: Turn): string[] {
  return outcomes.filter(({ result }) => result === 'posted').map(({ persona }) => persona);
}

function stepOf(turn: Turn, said: readonly Said[], cast: Cast): Step {
  const { source, tone } = turn.decision;
  const roles = posted(turn).flatMap((id) => cast.personas.find((persona) => persona.id === id)?.role ?? []);
  const by = source === 'playbook' ? 'playbook' : ROUTED.includes(source) ? 'routing' : 'rule';
  return { roles: [...new Set(roles)], tone, by, verdict: verdictOn(turn, said) };
}

function errorsIn({ outcomes, decision }: Turn): number {
  const lost = outcomes.filter(({ result }) => result === 'failed' || result === 'refused');
  return lost.length + Number(decision.source === 'fallback');
}

/** Their rating of the whole, or else the mean of their reactions. */
function ratingIn(feedback: readonly Feedback[]): number | null {
  const whole = feedback.find(({ message }) => message === null);
  return whole?.rating ?? (feedback.length > 0 ? rounded(mean(feedback.map(({ rating }) => rating))) : null);
}

function resultOf(said: readonly Said[], steps: readonly Step[]): Experience['result'] {
  if (said.some(({ commitment }) => commitment)) return 'commitment';
  // The last decision has nothing after it to be judged by.
  const ending = steps.at(-2)?.verdict;
  return ending === 'good' ? 'breakthrough' : ending === 'bad' ? 'exit' : 'stall';
}

/** How a conversation went for one person. Undefined if the cast never answered them. */
export function analyse(transcript: Transcript, member: Member): Omit<Experience, 'success' | 'tallied'> | undefined {
  const { conversation, cast } = transcript;
  const theirs = <Row extends { person: string }>(rows: Row[]): Row[] =>
    rows.filter(({ person }) => person === member.person);
  const turns = theirs(transcript.turns);
  const answered = turns.filter((turn) => turn.answered);
  const written = theirs(transcript.messages).filter(({ persona }) => persona === null);
  if (answered.length === 0 || written.length === 0) return undefined;

  const byTurn = groupBy(theirs(transcript.messages), ({ turn }) => turn);
  const said = turns.flatMap(({ number, decision: { signals } }) =>
    (byTurn.get(number) ?? [])
      .filter(({ persona }) => persona === null)
      .map(({ text }) => ({ ...signals, turn: number, length: text.length })),
  );
  const waits = answered.flatMap(({ number, storedAt }) => {
    const reply = byTurn.get(number)?.find(({ persona }) => persona !== null);
    return reply ? (reply.storedAt - storedAt) / SECOND : [];
  });
  const steps = answered.map((turn) => stepOf(turn, said, cast));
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
    turns: steps.slice(0, TURNS_PLANNED),
    contributions: Object.fromEntries([...replies].map(([persona, { length }]) => [persona, length])),
    ...counts,
    engagement: rounded(mean(steps.map(({ verdict }) => VERDICT_WORTH[verdict]))),
    result: resultOf(said, steps),
    rated: rating !== null,
    rating,
    quality: qualityOf({
      ...counts,
      rating,
      exported: conversation.exported,
      reachedLastStage: stages.includes((cast.stages.at(-1) ?? cast.stages[0]).id),
      committed: said.some(({ commitment }) => commitment),
      depth: member.bond.depth,
      replySeconds: waits.length > 0 ? mean(waits) : Number.POSITIVE_INFINITY,
      speakersPerTurn: mean(answered.map((turn) => posted(turn).length)),
    }),
    writing: packWriting(written.reduce<Writing>((writing, { text }) => withMessage(writing, text, cast), [])),
  };
}
