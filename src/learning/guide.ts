import type { Core } from '../core.js';
import type { Portrait } from '../domain/conversation.js';
import type { Guidance } from '../domain/decision.js';
import type { Playbook } from '../domain/knowledge.js';
import type { Member } from '../domain/space.js';
import { activeArchetype } from '../records/knowledge.js';
import type { Reading } from '../routing/choice.js';
import { concernsCast } from '../routing/hear.js';
import { trailOf } from '../routing/situation.js';
import type { Store } from '../store/store.js';
import { packWriting, unpackWriting, withMessage } from './archetypes/writing.js';
import { assign } from './assign.js';
import { categoryOf } from './category.js';
import { withInsights } from './insights/advise.js';
import { type Knowledge, loadKnowledge } from './knowledge.js';

const MATCHED_FROM_MESSAGE = 3;
const CONVERSATIONS_REMEMBERED = 3;
/** Taken off the bid of a role to avoid. It then speaks only when asked, when a rule calls for it, or as the last one left. */
const AVOIDED = 1;

export interface Pupil {
  knowledge: Knowledge;
  /** How many messages this turn answers. */
  messages: number;
  /** Their archetype in earlier conversations. It is read on their first turn only. */
  remembered: string | null;
  /** Their writing is left unread. */
  optedOut: boolean;
  experiments: boolean;
}

function portraitAfter({ course, said, cast, random }: Reading, pupil: Pupil): Portrait {
  const { matcher } = pupil.knowledge;
  const blank = { writing: '', cues: {}, messages: 0, turns: 0, matched: null, playbook: null, step: 0 };
  const before = trailOf(course, said.author.id).portrait ?? { ...blank, remembered: pupil.remembered, lot: random() };
  const counts = { messages: before.messages + pupil.messages, turns: before.turns + 1 };
  if (pupil.optedOut) return { ...before, ...blank, ...counts, playbook: before.playbook, step: before.step };

  const writing = withMessage(unpackWriting(before.writing), said.text, cast);
  const cues = matcher.withCuesOf(before.cues, said.text);
  const matched =
    counts.messages < MATCHED_FROM_MESSAGE ? null : (matcher.match(writing, cues, counts.messages) ?? before.matched);
  return { ...before, ...counts, writing: packWriting(writing), cues, matched };
}

function atStep(playbook: Playbook, step: number): Guidance['playbook'] {
  const { key, name, version, steps, avoidRoles, avoid } = playbook;
  const [now, next] = [steps[step - 1], steps[step]];
  const asks = { roles: now?.roles ?? [], tone: now?.tone ?? null, nextRoles: next?.roles ?? [] };
  return { key, name, version, step, ...asks, avoidRoles, avoid };
}

/** Adds what is known of this kind of person to a reading. Pure, but for the lot that their first turn draws. */
export function withGuidance(reading: Reading, pupil: Pupil): Reading {
  const { cast, course, hearing, signals } = reading;
  if (!concernsCast(hearing) || signals.crisis) return reading;
  const { knowledge, experiments } = pupil;
  const portrait = portraitAfter(reading, pupil);
  const active = (key: string | null): string | null => activeArchetype(knowledge.archetypes, key)?.key ?? null;
  const matched = active(portrait.matched);
  const remembered = active(portrait.remembered);
  const guessed =
    portrait.messages < MATCHED_FROM_MESSAGE && knowledge.matcher.byWriting(unpackWriting(portrait.writing));
  const archetype = matched ?? (guessed || remembered);

  const { arm, playbook } = assign(knowledge, {
    archetype,
    hunch: archetype !== matched && archetype !== remembered,
    category: categoryOf(cast, course),
    stage: course.stage,
    lot: portrait.lot,
    experiments,
  });
  // A learned playbook says what suits each turn of a conversation, so it always begins with the first.
  const followed = playbook?.key === portrait.playbook ? portrait.step : 0;
  const step = playbook?.origin === 'learned' ? portrait.turns : followed + 1;
  const bids = reading.bids
    .map((bid) => (playbook?.avoidRoles.includes(bid.persona.role) ? { ...bid, score: bid.score - AVOIDED } : bid))
    .sort((a, b) => b.score - a.score);
  return {
    ...reading,
    bids,
    guidance: { archetype: matched, arm, playbook: playbook ? atStep(playbook, step) : null },
    portrait: playbook ? { ...portrait, playbook: playbook.key, step } : portrait,
  };
}

/** Someone who writes differently each time is not taken for whoever they were last. */
async function usualArchetype(store: Store, { space, person }: Member, cast: string): Promise<string | null> {
  const latest = { orderBy: ['storedAt'], descending: true, limit: CONVERSATIONS_REMEMBERED } as const;
  const earlier = await store.experiences.find({ space, person }, latest);
  const [only, other] = new Set(earlier.flatMap((one) => (one.cast === cast && one.archetype) || []));
  return only && !other ? only : null;
}

/** The one place where what a space has learned enters a turn. Given the knowledge `stamp`, it seldom reads anything. */
export async function guide(
  core: Core,
  { member, messages, stamp }: { member: Member; messages: number; stamp?: number },
  reading: Reading,
): Promise<Reading> {
  const { store, policy } = core;
  const { cast, conduct, course, hearing } = reading;
  if (!concernsCast(hearing)) return reading;
  const { optedOut } = member;
  const isFirst = !trailOf(course, member.person).portrait;
  const [knowledge, remembered] = await Promise.all([
    loadKnowledge(store, member.space, cast, stamp),
    isFirst && !optedOut ? usualArchetype(store, member, cast.id) : null,
  ]);
  const experiments = policy.learning && conduct.flags.learning && !optedOut;
  const guided = withGuidance(reading, { knowledge, messages, remembered, optedOut, experiments });
  return withInsights(core, member.space, knowledge, guided);
}
