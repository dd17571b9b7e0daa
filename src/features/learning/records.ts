import { randomUUID } from 'node:crypto';
import type { Core } from '../../core/core.js';
import { type Cast, Script } from '../../domain/cast.js';
import type { ConversationState } from '../../domain/conversation.js';
import type { Move } from '../../domain/decision.js';
import type { Person } from '../../domain/place.js';
import type { Where } from '../../ports/database.js';
import { type Transitions, transitionName } from '../../routing/forecast.js';
import { countsOf } from '../../store/bookkeeping.js';
import type { Store } from '../../store/store.js';
import {
  Archetype,
  type Experience,
  type Insight,
  knowledgeId,
  Playbook,
  PlaybookContent,
  PlaybookRecord,
  type PlaybookVersion,
  type Scope,
} from './schemas.js';
import { actsAlike } from './scripts.js';

// Reads and writes a space's archetypes, playbooks and insights, and marks learning's jobs as due.

function rowFor(space: string, cast: Cast, key: string): object {
  const scope = { space, cast: cast.id };
  return { id: knowledgeId(scope, key), ...scope, origin: 'starter', createdAt: 0, updatedAt: 0 };
}

export function starterArchetypes(space: string, cast: Cast): Archetype[] {
  return cast.starters.archetypes.map((starter) =>
    Archetype.parse({ ...starter, cues: [], ...rowFor(space, cast, starter.key) }),
  );
}

export function starterPlaybooks(space: string, cast: Cast): Playbook[] {
  return cast.starters.playbooks.map((starter) =>
    Playbook.parse({ ...starter, ...rowFor(space, cast, starter.key), version: 0 }),
  );
}

/** The cues that an admin set, or else those in the cast's file. */
export function cuesOf(cast: Cast, { key, cues }: Archetype): string[] {
  return cues.length > 0 ? cues : (cast.starters.archetypes.find((starter) => starter.key === key)?.cues ?? []);
}

/** A conversation that has shown no subject counts under the cast's last category, which is its general one. */
export function categoryOf({ categories }: Cast, { category }: ConversationState): string {
  return category ?? (categories.at(-1) ?? categories[0]).id;
}

function knowledgeStampKey(space: string): string {
  return `knowledge/${space}`;
}

/**
 * The stamp changes whenever a space's archetypes, playbooks or insights do, so it tells whether a cached copy is
 * current. A turn needs the transitions too, and one query for both keeps its reply quick.
 */
export async function stampAndTransitions(
  store: Store,
  space: string,
): Promise<{ knowledgeStamp: number; transitions: Transitions }> {
  const [knowledge, transitions = {}] = await countsOf(store, [knowledgeStampKey(space), transitionsKey(space)]);
  return { knowledgeStamp: knowledge?.changes ?? 0, transitions };
}

/** Call after writing to `insights`, or to `archetypes` or `playbooks` other than through this file. */
export async function knowledgeChanged(store: Store, space: string): Promise<void> {
  await store.tallies.tally({ id: knowledgeStampKey(space), expiresAt: null }, { changes: 1 });
}

/** Merged and retired ones too. A starter is listed before it has a row. */
export async function listArchetypes(store: Store, space: string, cast: Cast): Promise<Archetype[]> {
  const rows = [...starterArchetypes(space, cast), ...(await store.archetypes.find({ space, cast: cast.id }))];
  return [...new Map(rows.map((row) => [row.key, row])).values()];
}

/** Changes only the given fields, so that an admin and a review do not overwrite each other. */
export async function changeArchetype(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  archetype: Archetype,
  changes: Partial<Archetype>,
): Promise<void> {
  await store.archetypes.insert(archetype);
  await store.archetypes.patch({ id: archetype.id }, { ...changes, updatedAt: clock.now() });
  await knowledgeChanged(store, archetype.space);
}

/** The archetype that a key stands for after any merges, or undefined if that one is retired. */
export function activeArchetype(archetypes: readonly Archetype[], key: string | null): Archetype | undefined {
  let found = archetypes.find((archetype) => archetype.key === key);
  for (let hops = 0; found?.state === 'merged' && hops < archetypes.length; hops++) {
    const into = found.mergedInto;
    found = archetypes.find((archetype) => archetype.key === into);
  }
  return found?.state === 'active' ? found : undefined;
}

/** Disabled ones too. A starter is listed before it has a row, and follows the cast's file until an admin edits it. */
export async function listPlaybooks(store: Store, space: string, cast: Cast): Promise<Playbook[]> {
  const playbooks = new Map(starterPlaybooks(space, cast).map((starter) => [starter.key, starter]));
  for (const row of await store.playbooks.find({ space, cast: cast.id })) {
    const starter = playbooks.get(row.key);
    if (row.origin !== 'starter') playbooks.set(row.key, row);
    else if (starter)
      playbooks.set(row.key, { ...row, ...Script.parse(starter), ...(row.renamed && { name: row.name }) });
  }
  return [...playbooks.values()];
}

/** Selects the versions of a playbook that learning wrote, up to this one. */
export function draftsUpTo(playbook: string, version: number): Where<PlaybookVersion> {
  return { playbook, version: { lte: version }, change: { in: ['learned', 'relearned'] } };
}

interface Revision {
  space: string;
  cast: string;
  key: string;
  /** The playbook as it was read. Undefined creates it. */
  from: Playbook | undefined;
  content: PlaybookContent;
  /** Null is learning. */
  by: Person | null;
  change: string;
  /** The record to go on with, in place of the usual one. */
  record?: Partial<PlaybookVersion['record']>;
}

function versionOf(playbook: Playbook, by: Person | null, change: string, at: number): PlaybookVersion {
  const { id, space, cast, version } = playbook;
  const who = { person: by?.id ?? null, personName: by?.name ?? null };
  const content = PlaybookContent.parse(playbook);
  return { id: `${id}@${version}`, space, cast, playbook: id, version, ...who, at, change, content };
}

/** Writes the next version. Undefined, with nothing changed, if someone else has written one since `from` was read. */
export async function revisePlaybook(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  { space, cast, key, from, content, by, change, record }: Revision,
): Promise<Playbook | undefined> {
  const now = clock.now();
  const id = knowledgeId({ space, cast }, key);
  let revised: Playbook | undefined;
  if (from) {
    // A starter has no row until its first change, and an interrupted change may have left its version out of the
    // history.
    if (from.version === 0) await store.playbooks.insert(from);
    await store.playbookVersions.insert(versionOf(from, null, 'as it stood', from.updatedAt));
    const rewritten = !actsAlike(from, content);
    if (rewritten && by) {
      const before = { ...PlaybookRecord.parse(from), trials: [], updatedAt: from.updatedAt };
      await store.playbookVersions.update({ id: `${id}@${from.version}` }, { record: before });
    }
    // An admin's new script starts with a clean record.
    const fresh = rewritten && { ...(by && PlaybookRecord.parse({})), updatedAt: now };
    const pinnedAt = content.pinned && !from.pinned ? now : from.pinnedAt;
    const changes = { ...PlaybookContent.parse(content), pinnedAt, ...fresh, ...record };
    revised = await store.playbooks.patch({ id, version: from.version }, { ...changes, version: from.version + 1 });
  } else {
    const first = { id, space, cast, key, version: 1, createdAt: now, updatedAt: now, pinnedAt: now, ...record };
    const created = Playbook.parse({ ...PlaybookContent.parse(content), ...first });
    revised = (await store.playbooks.insert(created)) ? created : undefined;
  }
  if (!revised) return undefined;
  await knowledgeChanged(store, space);
  await store.playbookVersions.put(versionOf(revised, by, change, now));
  return revised;
}

/** Learning looks at this many of the latest experiences, so its cost has a ceiling. */
const WINDOW = 400;

/** Oldest first. */
export async function latestExperiences(store: Store, { space, cast }: Scope): Promise<Experience[]> {
  return (
    await store.experiences.find({ space, cast }, { orderBy: ['storedAt'], descending: true, limit: WINDOW })
  ).reverse();
}

/** Call when feedback on a conversation changes. One that is still open is analysed when it ends. */
export async function requestAnalysis(store: Store, conversation: string): Promise<void> {
  await store.conversations.update({ id: conversation, state: 'ended' }, { learningDue: randomUUID() });
}

/** Call when a space's experiences change. */
export async function requestReview(store: Store, { space, cast }: Scope): Promise<void> {
  await store.reviews.put({ id: `${space}/${cast}`, space, cast, due: randomUUID() });
}

export function transitionsKey(space: string): string {
  return `moves/${space}`;
}

/** How often one kind of message has followed another in a space. `predicted` and `hit` count the predictions. */
export async function loadTransitions(store: Store, space: string): Promise<Transitions> {
  return (await store.tallies.get(transitionsKey(space)))?.counts ?? {};
}

export async function countTransition(
  store: Store,
  space: string,
  { from, to, hit }: { from: Move; to: Move; hit: boolean },
): Promise<void> {
  await store.tallies.tally(
    { id: transitionsKey(space), expiresAt: null },
    { [transitionName(from, to)]: 1, predicted: 1, hit: Number(hit) },
  );
}

/** Only the first call for a conversation counts, so a late rating draws nothing twice. */
export async function requestInsights(store: Store, conversation: string): Promise<void> {
  await store.conversations.update({ id: conversation, insights: null }, { insights: 'due' });
}

export const LONGEST_INSIGHT = 200;
/** The confidence that an insight needs in order to be used. */
export const USED_OVER = 0.7;

/**
 * Compare-and-set: applies `changesOf` to the latest row, again after a conflict. Undefined if there is no such row.
 */
export async function reviseInsight(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  id: string,
  changesOf: (latest: Insight) => Partial<Insight> | undefined,
): Promise<Insight | undefined> {
  for (;;) {
    const latest = await store.insights.get(id);
    const changes = latest && changesOf(latest);
    if (!changes) return latest;
    const { revision } = latest;
    const revised = await store.insights.patch(
      { id, revision },
      { ...changes, revision: revision + 1, updatedAt: clock.now() },
    );
    if (revised) return revised;
  }
}
