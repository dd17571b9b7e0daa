import { LRUCache } from 'lru-cache';
import type { Adjustment } from '../../core/feature.js';
import type { TurnContext } from '../../core/turn.js';
import type { Cast, Persona } from '../../domain/cast.js';
import type { WritingProfile } from '../../domain/conversation.js';
import type { Guidance } from '../../domain/decision.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import type { Member } from '../../domain/space.js';
import { MINUTE } from '../../domain/time.js';
import { concernsCast } from '../../routing/addressee.js';
import { withBonus } from '../../routing/bids.js';
import { participantIn, type RankedInput } from '../../routing/input.js';
import type { Store } from '../../store/store.js';
import { oncePer } from '../../util/memo.js';
import { createMatcher, type Matcher } from './archetypes/match.js';
import { packWriting, unpackWriting, withMessage } from './archetypes/writing.js';
import { assign, type Repertoire } from './assignment.js';
import { withInsights } from './insights/use.js';
import { cheapChoices, latitudeOf } from './latitude.js';
import {
  activeArchetype,
  categoryOf,
  listArchetypes,
  listPlaybooks,
  stampAndTransitions,
  starterArchetypes,
  starterPlaybooks,
} from './records.js';
import type { Archetype, Insight, Playbook } from './schemas.js';

// How learning enters a turn: it matches the person to an archetype, assigns a playbook, a trial or the control, and
// adds that to routing's input.

/** What a turn needs of all that a space has learned. */
export interface Knowledge extends Repertoire {
  matcher: Matcher;
  /** A cache of ranked insights, by archetype, category and stage. */
  ranked: Map<string, Insight[]>;
}

export function knowledgeOf(cast: Cast, archetypes: readonly Archetype[], playbooks: readonly Playbook[]): Knowledge {
  return { archetypes, playbooks, matcher: createMatcher(archetypes, cast), ranked: new Map() };
}

type Cache = LRUCache<string, { stamp: number; cast: Cast; knowledge: Knowledge }>;
const cacheOf = oncePer((_: Store): Cache => new LRUCache({ max: 200, ttl: 5 * MINUTE }));

/** Cached until the space's stamp changes. An entry also expires, in case a writer died before it changed the stamp. */
export async function loadKnowledge(store: Store, space: string, cast: Cast, knownStamp?: number): Promise<Knowledge> {
  const cache = cacheOf(store);
  const key = `${space}/${cast.id}`;
  const stamp = knownStamp ?? (await stampAndTransitions(store, space)).knowledgeStamp;
  const cached = cache.get(key);
  if (cached?.stamp === stamp && cached.cast === cast) return cached.knowledge;

  const rows = await Promise.all([listArchetypes(store, space, cast), listPlaybooks(store, space, cast)]);
  const knowledge = knowledgeOf(cast, ...rows);
  cache.set(key, { stamp, cast, knowledge });
  return knowledge;
}

const MESSAGES_TO_MATCH = 3;
const CONVERSATIONS_REMEMBERED = 3;
/** Taken off the bid of a role to avoid. It then speaks only when asked, when a rule calls for it, or as the last one left. */
const AVOIDED_ROLE_PENALTY = 1;

interface GuidanceInput {
  knowledge: Knowledge;
  /** How many messages this turn answers. */
  messages: number;
  /** Their archetype in earlier conversations. It is read on their first turn only. */
  remembered: string | null;
  /** The writing of someone who has opted out is not analysed. */
  optedOut: boolean;
  experiments: boolean;
}

function updatedProfile({ course, said, cast, random }: RankedInput, person: GuidanceInput): WritingProfile {
  const { matcher } = person.knowledge;
  const blank = { writing: '', cues: {}, messages: 0, turns: 0, matched: null, playbook: null, step: 0 };
  const before = participantIn(course, said.author.id).portrait ?? {
    ...blank,
    remembered: person.remembered,
    lot: random(),
  };
  const counts = { messages: before.messages + person.messages, turns: before.turns + 1 };
  if (person.optedOut) return { ...before, ...blank, ...counts, playbook: before.playbook, step: before.step };

  const writing = withMessage(unpackWriting(before.writing), said.text, cast);
  const cues = matcher.withCuesOf(before.cues, said.text);
  const matched =
    counts.messages < MESSAGES_TO_MATCH ? null : (matcher.match(writing, cues, counts.messages) ?? before.matched);
  return { ...before, ...counts, writing: packWriting(writing), cues, matched };
}

/** A playbook's step, without the roles that it may not call on, or keep quiet, in this turn. */
function guidanceAt(playbook: Playbook, step: number, latitude: Persona[] | undefined): Guidance['playbook'] {
  const { key, name, version, steps, avoid } = playbook;
  const [now, next] = [steps[step - 1], steps[step]];
  const isOpen = (role: string): boolean => latitude?.some((persona) => persona.role === role) ?? true;
  const hasOthers = latitude?.some(({ role }) => !playbook.avoidRoles.includes(role)) ?? true;
  const asks = { roles: now?.roles.filter(isOpen) ?? [], tone: now?.tone ?? null, nextRoles: next?.roles ?? [] };
  const avoidRoles = playbook.avoidRoles.filter((role) => hasOthers || !isOpen(role));
  return { key, name, version, step, ...asks, avoidRoles, avoid };
}

/**
 * Adds the person's archetype and playbook to routing's input. Pure, except for the random number of their first turn.
 */
function withGuidance(input: RankedInput, person: GuidanceInput): RankedInput {
  const { cast, course, addressee, signals } = input;
  if (!concernsCast(addressee) || signals.crisis) return input;
  const { knowledge, experiments } = person;
  const portrait = updatedProfile(input, person);
  const active = (key: string | null): string | null => activeArchetype(knowledge.archetypes, key)?.key ?? null;
  const matched = active(portrait.matched);
  const remembered = active(portrait.remembered);
  const guessed = portrait.messages < MESSAGES_TO_MATCH && knowledge.matcher.byWriting(unpackWriting(portrait.writing));
  const archetype = matched ?? (guessed || remembered);

  const { arm, playbook } = assign(knowledge, {
    archetype,
    archetypeIsGuess: archetype !== matched && archetype !== remembered,
    category: categoryOf(cast, course),
    stage: course.stage,
    lot: portrait.lot,
    experiments,
  });
  // A learned playbook says what suits each turn of a conversation, so it always begins with the first.
  const followed = playbook?.key === portrait.playbook ? portrait.step : 0;
  const step = playbook?.origin === 'learned' ? portrait.turns : followed + 1;
  const asked = playbook ? guidanceAt(playbook, step, latitudeOf(playbook, input, cheapChoices(input))) : null;
  // A step that gave way to the subject waits for the next turn.
  const gaveWay = asked?.roles.length === 0 && asked.tone !== null;

  return {
    ...withBonus(input, ({ role }) => (asked?.avoidRoles.includes(role) ? -AVOIDED_ROLE_PENALTY : 0)),
    guidance: { archetype: matched, arm, playbook: asked },
    portrait: playbook ? { ...portrait, playbook: playbook.key, step: step - Number(gaveWay) } : portrait,
  };
}

/** Their archetype in their latest conversations, or null unless those agree. */
async function usualArchetype(store: Store, { space, person }: Member, cast: string): Promise<string | null> {
  const latest = { orderBy: ['storedAt'], descending: true, limit: CONVERSATIONS_REMEMBERED } as const;
  const earlier = await store.experiences.find({ space, person }, latest);
  const [only, other] = new Set(earlier.flatMap((one) => (one.cast === cast && one.archetype) || []));
  return only && !other ? only : null;
}

const starterKnowledge = oncePer((cast: Cast) =>
  knowledgeOf(cast, starterArchetypes(LOCAL_SPACE, cast), starterPlaybooks(LOCAL_SPACE, cast)),
);

/** For a dry run, which has no store. It uses the given knowledge or the cast's starters, and runs no trials. */
export function guideOffline(given?: Knowledge): Adjustment {
  return (input) =>
    withGuidance(input, {
      knowledge: given ?? starterKnowledge(input.cast),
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
