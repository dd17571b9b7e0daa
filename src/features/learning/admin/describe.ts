import type { Script } from '../../../domain/cast.js';
import { dayOf } from '../../../domain/time.js';
import { counted, listed, percent } from '../../../text/format.js';
import { type Repertoire, servedBy } from '../assignment.js';
import { sum } from '../math.js';
import { activeArchetype, listArchetypes, listPlaybooks } from '../records.js';
import type { Archetype, Insight, Playbook } from '../schemas.js';
import type { ImportEntry, Imported } from './import.js';
import { collapseRepeats, describeStep, type KnowledgeScope, requireByKey, runsOf } from './input.js';
import type { Difference, HistoryEntry, Saved } from './playbooks.js';
import { isShown, STATUSES, type Standing, standingsIn } from './standing.js';

// Lists of playbooks and archetypes, and the sentences about them that the chat commands and the command line share.

/** A playbook as lists and scripts see it. `coterie playbooks list --json` prints these, so fields are only added. */
export interface PlaybookRow
  extends Script,
    Standing,
    Pick<Playbook, 'origin' | 'maturity' | 'uses' | 'successRate' | 'version' | 'pinned' | 'disabled' | 'demoted'> {
  id: string;
  /** The role that leads each step. */
  order: string[];
  /** Learning is merely trying it, and lists leave it out. */
  guess: boolean;
  /** The share of conversations that get this script, while it is a canary. */
  canary: number | null;
}

export interface ArchetypeRow
  extends Pick<Archetype, 'name' | 'signs' | 'origin' | 'state' | 'mergedInto' | 'evidence'> {
  id: string;
  /** The name of the one that it was merged into. */
  mergedIntoName: string | null;
  /** The ids of the playbooks that serve it. */
  playbooks: string[];
}

export async function loadRepertoire({ core, space, cast }: KnowledgeScope): Promise<Repertoire> {
  const [playbooks, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  return { playbooks, archetypes };
}

function playbookRow(repertoire: Repertoire, playbook: Playbook, standing: Standing): PlaybookRow {
  const { key, name, archetype, category, stage, steps, avoidRoles, avoid, origin, maturity, uses } = playbook;
  const { successRate, version, pinned, disabled, demoted, canary } = playbook;
  const order = steps.flatMap(({ roles }) => roles.slice(0, 1));
  const script = { name, archetype, category, stage, order, steps, avoidRoles, avoid };
  const record = { origin, ...standing, guess: !isShown(repertoire, playbook), maturity, uses, successRate, version };
  return { id: key, ...script, ...record, pinned, disabled, demoted, canary: canary?.share ?? null };
}

/** By id or name. A `UsageError` if there is none. */
export async function requireRow(scope: KnowledgeScope, typed: string): Promise<PlaybookRow> {
  const repertoire = await loadRepertoire(scope);
  const playbook = requireByKey('playbook', [...repertoire.playbooks], typed);
  return playbookRow(repertoire, playbook, standingsIn(scope.cast, repertoire)(playbook));
}

/** Those in use first. Learning's guesses are left out unless they are asked for. */
export async function playbookRows(
  scope: KnowledgeScope,
  { guesses = false }: { guesses?: boolean } = {},
): Promise<PlaybookRow[]> {
  const repertoire = await loadRepertoire(scope);
  const standingOf = standingsIn(scope.cast, repertoire);
  return repertoire.playbooks
    .filter((playbook) => guesses || isShown(repertoire, playbook))
    .map((playbook) => playbookRow(repertoire, playbook, standingOf(playbook)))
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || b.uses - a.uses);
}

/** Active ones first. Each counts the conversations of those that were merged into it. */
export async function archetypeRows(scope: KnowledgeScope): Promise<ArchetypeRow[]> {
  const repertoire = await loadRepertoire(scope);
  const { archetypes } = repertoire;
  const shown = repertoire.playbooks.filter((playbook) => isShown(repertoire, playbook));
  const merged = archetypes.filter(({ state }) => state === 'merged');
  return archetypes
    .filter(({ state }) => state !== 'lapsed')
    .map(({ key, name, signs, origin, state, mergedInto, evidence: own }) => {
      const parts = [
        own,
        ...merged.filter((one) => activeArchetype(archetypes, one.key)?.key === key).map((one) => one.evidence),
      ];
      const total = (field: 'conversations' | 'people'): number => sum(parts.map((part) => part[field]));
      const evidence = { ...own, conversations: total('conversations'), people: total('people') };
      const playbooks = shown.filter((playbook) => servedBy(archetypes, playbook) === key).map((one) => one.key);
      const mergedIntoName = archetypes.find((one) => one.key === mergedInto)?.name ?? null;
      return { id: key, name, signs, origin, state, mergedInto, mergedIntoName, evidence, playbooks };
    })
    .sort((a, b) => a.state.localeCompare(b.state));
}

function usage({ uses, successRate }: Pick<Insight, 'uses' | 'successRate'>): string {
  return successRate === null ? 'not used yet' : `${counted(uses, 'use')}, ${percent(successRate)} success`;
}

/** `coach ×3 → guru` */
export function describeOrder({ order }: PlaybookRow): string {
  return collapseRepeats(order).join(' → ');
}

/** `starter, in force, experimental, 12 uses, 75% success` */
export function describeStatus(row: PlaybookRow): string {
  const status = row.status === 'canary' ? `canary at ${percent(row.canary ?? 0)}` : row.status;
  return [row.origin, status, row.maturity, usage(row)].join(', ');
}

export function playbookLines(row: PlaybookRow): string[] {
  const { summary, use, needs, steps, avoidRoles, avoid, version } = row;
  return [
    summary,
    use,
    needs,
    ...runsOf(steps.map(describeStep)).map(({ item, first, last }) =>
      last > first ? `Steps ${first} to ${last}: ${item}` : `Step ${first}: ${item}`,
    ),
    ...(avoidRoles.length > 0 ? [`Keeps quiet: ${avoidRoles.join(', ')}`] : []),
    ...avoid.map((line) => `Avoid: ${line}`),
    `Version ${version}: ${describeStatus(row)}`,
  ];
}

export function describeArchetype({ signs, origin, state, mergedIntoName, evidence }: ArchetypeRow): string {
  const stateText = state === 'merged' ? `merged into the ${mergedIntoName}` : state;
  const found = evidence.conversations > 0 ? `, found in ${counted(evidence.conversations, 'conversation')}` : '';
  return [signs.join(', '), `(${origin}, ${stateText}${found})`].join(' ').trim();
}

const WORDED_BY: Record<Insight['source'], string> = {
  model: 'worded by the model',
  statistics: 'from statistics alone',
  admin: 'worded by an admin',
};

/** Whom and what an insight is about, and what supports it. */
export function describeSupport(insight: Insight, archetypes: readonly Archetype[]): string {
  const { archetype, category, confidence, evidence, source } = insight;
  const name = archetypes.find(({ key }) => key === archetype)?.name;
  const about = [name ? `for the ${name}` : 'for anyone', category && `in ${category} conversations`]
    .filter(Boolean)
    .join(', ');
  const support = `confidence ${confidence.toFixed(2)} from ${counted(evidence, 'conversation')}`;
  return `${about}; ${support}; ${usage(insight)}; ${WORDED_BY[source]}`;
}

export function describeInsight(insight: Insight, archetypes: readonly Archetype[]): string {
  return `${insight.text} (${describeSupport(insight, archetypes)})`;
}

export function describeDifference({ field, before, after }: Difference): string {
  return `${field}: ${before ?? 'none'} → ${after ?? 'none'}`;
}

export function describeVersion({ version, change, author, at }: HistoryEntry): string {
  return version === 0 ? "Version 0: the cast's own" : `Version ${version}: ${change}, by ${author} on ${dayOf(at)}`;
}

/** What was done, and whether the playbook is now being used. */
export async function describeSaved(
  scope: KnowledgeScope,
  { result, playbook, unsaved }: Saved,
  done: string,
): Promise<string> {
  const { key, name, version } = playbook;
  if (result === 'conflict') {
    const fields = unsaved ? ` to the same ${listed(unsaved.clashes.map(({ field }) => field))}` : '';
    return `Not saved: "${name}" has had another change${fields} in the meantime, and is now at version ${version}.`;
  }
  const { use } = await requireRow(scope, key);
  return `${result === 'saved' ? `${done} "${name}" is now at version ${version}.` : `Nothing to change: "${name}" is already so.`} ${use}`;
}

export function describeCanary({ canary }: Playbook): string {
  return canary ? 'The canary is set.' : 'The canary is over.';
}

const MOST_NAMED = 10;

function namesOf(entries: readonly ImportEntry[]): string {
  const more = entries.length > MOST_NAMED ? ` and ${entries.length - MOST_NAMED} more` : '';
  return `${entries
    .slice(0, MOST_NAMED)
    .map(({ name }) => name)
    .join(', ')}${more}`;
}

/** A headline, then what changes, then what does not. */
export function describeImport({ entries, applied }: Imported): { headline: string; lines: string[] } {
  const having = (effect: ImportEntry['effect']): ImportEntry[] => entries.filter((entry) => entry.effect === effect);
  const [changed, created, kept] = [having('changed'), having('created'), having('kept')];
  const counts = `${changed.length} changed, ${created.length} new, ${entries.length - changed.length - created.length} left alone`;
  const changes = changed.map(({ kind, name, differences, comesIntoForce }) => {
    const force = comesIntoForce ? ". As an admin's, it comes into force" : '';
    return `Changed ${kind} ${name}: ${differences.map(describeDifference).join('; ')}${force}.`;
  });
  const fresh = (['playbook', 'archetype'] as const).flatMap((kind) => {
    const some = created.filter((entry) => entry.kind === kind);
    const force = some.some(({ comesIntoForce }) => comesIntoForce) ? ', in force at once unless disabled' : '';
    return some.length > 0 ? `New ${kind}s${force}: ${namesOf(some)}.` : [];
  });
  const stayed = `Changed here since the export and not edited in the file, so kept: ${namesOf(kept)}.`;
  return {
    headline: applied ? `Imported: ${counts}.` : `Nothing was imported yet. It would be: ${counts}.`,
    lines: [...changes, ...fresh, ...(kept.length > 0 ? [stayed] : [])],
  };
}
