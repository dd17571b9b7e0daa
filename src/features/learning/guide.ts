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
import { openAt } from '../../store/conversations.js';
import type { Store } from '../../store/store.js';
import { oncePer } from '../../util/memo.js';
import { createMatcher, type Matcher } from './archetypes/match.js';
import { packWriting, unpackWriting, withMessage } from './archetypes/writing.js';
import { assign, type Repertoire } from './assignment.js';
import { withInsights } from './insights/use.js';
import { latitudeOf } from './latitude.js';
import { seededByFraction } from './math.js';
import { type Acquaintance, withPreferences } from './people/preference.js';
import { loadRecord, NO_RECORD } from './people/record.js';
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

interface GuidanceInput extends Acquaintance {
  knowledge: Knowledge;
  /** Their archetype in earlier conversations. It is read on their first turn only. */
  remembered: string | null;
  /** The writing of someone who has opted out is not analysed. */
  optedOut: boolean;
  /** Draws their lot for the conversation. */
  drawLot(): number;
}

function updatedProfile({ course, said, cast }: RankedInput, person: GuidanceInput): WritingProfile {
  const { matcher } = person.knowledge;
  const blank = { writing: '', cues: {}, messages: 0, turns: 0, matched: null, playbook: null, step: 0 };
  const before = participantIn(course, said.author.id).portrait ?? {
    ...blank,
    remembered: person.remembered,
    lot: person.drawLot(),
  };
  const counts = { messages: before.messages + person.messages.length, turns: before.turns + 1 };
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
  const avoidRoles = hasOthers ? playbook.avoidRoles : [];
  return { key, name, version, step, ...asks, avoidRoles, avoid };
}

/**
 * Adds the person's preferences, archetype and playbook to routing's input. Pure, except for the random number of their first turn.
 */
function withGuidance(given: RankedInput, person: GuidanceInput): RankedInput {
  const { cast, course, addressee, signals } = given;
  if (!concernsCast(addressee) || signals.crisis) return given;
  const { knowledge, observed } = person;
  const portrait = updatedProfile(given, person);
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
    experiments: observed,
  });
  const draw = seededByFraction(portrait.lot / (portrait.turns + 1))();
  const { input, personal, cheap } = withPreferences(given, person, playbook, draw);
  // A learned playbook says what suits each turn of a conversation, so it always begins with the first.
  const followed = playbook?.key === portrait.playbook ? portrait.step : 0;
  const step = playbook?.origin === 'learned' ? portrait.turns : followed + 1;
  const asked = playbook ? guidanceAt(playbook, step, latitudeOf(playbook, input, cheap)) : null;
  // A step that gave way to the subject waits for the next turn.
  const gaveWay = asked?.roles.length === 0 && asked.tone !== null;

  return {
    ...withBonus(input, ({ role }) => (asked?.avoidRoles.includes(role) ? -AVOIDED_ROLE_PENALTY : 0)),
    guidance: { archetype: matched, arm, playbook: asked, personal },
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

/**
 * For a dry run, which has no store. It uses the given knowledge or the cast's starters, and runs no trials. The person
 * is a newcomer, unless they are `remembered` as of an archetype.
 */
export function guideOffline(given?: Knowledge, remembered: string | null = null): Adjustment {
  const stranger = { record: NO_RECORD, conversation: undefined, messages: [''], observed: false, optedOut: false };
  return (input) =>
    withGuidance(input, {
      ...stranger,
      knowledge: given ?? starterKnowledge(input.cast),
      remembered,
      drawLot: input.random,
    });
}

/** Loads what is known of a space and of the person, and returns what applies it to this turn. */
export async function guide(context: TurnContext): Promise<Adjustment> {
  const { core, channel, member, cast, settings, course, burst, addressee, lastConversation, random } = context;
  if (!concernsCast(addressee)) return (input) => input;
  const { store, policy } = core;
  const { space, person, optedOut } = member;
  const observed = policy.learning && settings.flags.learning && !optedOut;
  const isFirst = !participantIn(course, person).portrait;
  const [{ knowledgeStamp, transitions }, remembered, record] = await Promise.all([
    stampAndTransitions(store, space),
    isFirst && !optedOut ? usualArchetype(store, member, cast.id) : null,
    optedOut ? NO_RECORD : loadRecord(core, { place: channel.place, channel, cast: cast.id, person }, observed),
  ]);
  const knowledge = await loadKnowledge(store, space, cast, knowledgeStamp);
  const conversation = openAt(lastConversation, burst[0].at)?.id;
  // The turn is ranked again when the router answers, and must come to the same arm.
  let lot: number | undefined;
  const drawLot = (): number => (lot ??= random());
  const known = {
    knowledge,
    remembered,
    optedOut,
    drawLot,
    record,
    conversation,
    messages: burst.map(({ id }) => id),
    observed,
  };
  return (input) => withInsights(core, space, knowledge, withGuidance({ ...input, transitions }, known));
}
