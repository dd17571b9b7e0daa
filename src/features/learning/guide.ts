import type { Adjustment } from '../../core/feature.js';
import type { TurnContext } from '../../core/turn.js';
import type { Cast } from '../../domain/cast.js';
import type { WritingProfile } from '../../domain/conversation.js';
import type { Guidance } from '../../domain/decision.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import type { Member } from '../../domain/space.js';
import { concernsCast } from '../../routing/addressee.js';
import { withBonus } from '../../routing/bids.js';
import type { RankedInput } from '../../routing/input.js';
import { participantIn } from '../../routing/input.js';
import type { Store } from '../../store/store.js';
import { oncePer } from '../../util/memo.js';
import { packWriting, unpackWriting, withMessage } from './archetypes/writing.js';
import { assign } from './assign.js';
import { categoryOf } from './category.js';
import { withInsights } from './insights/advise.js';
import { type Knowledge, knowledgeOf, loadKnowledge } from './knowledge.js';
import { activeArchetype, stampAndTransitions } from './records.js';
import type { Playbook } from './schemas.js';
import { starterArchetypes, starterPlaybooks } from './starters.js';

const MATCHED_FROM_MESSAGE = 3;
const CONVERSATIONS_REMEMBERED = 3;
/** Taken off the bid of a role to avoid. It then speaks only when asked, when a rule calls for it, or as the last one left. */
const AVOIDED = 1;

interface Pupil {
  knowledge: Knowledge;
  /** How many messages this turn answers. */
  messages: number;
  /** Their archetype in earlier conversations. It is read on their first turn only. */
  remembered: string | null;
  /** Their writing is left unread. */
  optedOut: boolean;
  experiments: boolean;
}

function portraitAfter({ course, said, cast, random }: RankedInput, pupil: Pupil): WritingProfile {
  const { matcher } = pupil.knowledge;
  const blank = { writing: '', cues: {}, messages: 0, turns: 0, matched: null, playbook: null, step: 0 };
  const before = participantIn(course, said.author.id).portrait ?? {
    ...blank,
    remembered: pupil.remembered,
    lot: random(),
  };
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
function withGuidance(input: RankedInput, pupil: Pupil): RankedInput {
  const { cast, course, addressee, signals } = input;
  if (!concernsCast(addressee) || signals.crisis) return input;
  const { knowledge, experiments } = pupil;
  const portrait = portraitAfter(input, pupil);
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

  return {
    ...withBonus(input, ({ role }) => (playbook?.avoidRoles.includes(role) ? -AVOIDED : 0)),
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

const startersOf = oncePer((cast: Cast) =>
  knowledgeOf(cast, starterArchetypes(LOCAL_SPACE, cast), starterPlaybooks(LOCAL_SPACE, cast)),
);

/** With no store, as in `coterie route`: by the given knowledge or the cast's starters, and with no experiments. */
export function guideOffline(given?: Knowledge): Adjustment {
  return (input) =>
    withGuidance(input, {
      knowledge: given ?? startersOf(input.cast),
      messages: 1,
      remembered: null,
      optedOut: false,
      experiments: false,
    });
}

/** Loads what a space has learned, and returns what applies it to this turn. It usually takes one query. */
export async function guide({
  core,
  member,
  cast,
  settings,
  course,
  burst,
  addressee,
}: TurnContext): Promise<Adjustment> {
  if (!concernsCast(addressee)) return (input) => input;
  const { store, policy } = core;
  const { space, person, optedOut } = member;
  const isFirst = !participantIn(course, person).portrait;
  const [{ knowledgeStamp, transitions }, remembered] = await Promise.all([
    stampAndTransitions(store, space),
    isFirst && !optedOut ? usualArchetype(store, member, cast.id) : null,
  ]);
  const knowledge = await loadKnowledge(store, space, cast, knowledgeStamp);
  const experiments = policy.learning && settings.flags.learning && !optedOut;
  const known = { knowledge, messages: burst.length, remembered, optedOut, experiments };
  return (input) => withInsights(core, space, knowledge, withGuidance({ ...input, transitions }, known));
}
