import type { Script } from '../../../domain/cast.js';
import { dayOf } from '../../../domain/time.js';
import { counted, percent } from '../../../text/format.js';
import { isEligible } from '../assignment.js';
import { activeArchetype, listArchetypes, listPlaybooks } from '../records.js';
import type { Archetype, Insight, Playbook } from '../schemas.js';
import { collapseRepeats, describeStep, type KnowledgeScope, runsOf } from './input.js';
import { type Difference, type HistoryEntry, requirePlaybook, type Saved } from './playbooks.js';
import type { Imported } from './yaml.js';

// Lists of playbooks and archetypes, and the sentences about them that the chat commands and the command line share.

const STATUSES = ['pinned', 'canary', 'in force', 'on trial', 'demoted', 'unmatched', 'disabled'] as const;
export type Status = (typeof STATUSES)[number];

/** A playbook as lists and scripts see it. `coterie playbooks list --json` prints these, so fields are only added. */
export interface PlaybookRow
  extends Script,
    Pick<Playbook, 'origin' | 'maturity' | 'uses' | 'successRate' | 'version' | 'pinned' | 'disabled' | 'demoted'> {
  id: string;
  /** The role that leads each step. */
  order: string[];
  status: Status;
  /** The share of conversations that get this script, while it is a canary. */
  canary: number | null;
}

interface ArchetypeRow extends Pick<Archetype, 'name' | 'signs' | 'origin' | 'state' | 'mergedInto' | 'evidence'> {
  id: string;
  /** The ids of the playbooks that serve it. */
  playbooks: string[];
}

function statusOf(playbook: Playbook, archetypes: readonly Archetype[]): Status {
  if (playbook.disabled) return 'disabled';
  if (playbook.archetype !== null && !activeArchetype(archetypes, playbook.archetype)) return 'unmatched';
  if (playbook.pinned) return 'pinned';
  if (playbook.demoted) return 'demoted';
  if (playbook.canary) return 'canary';
  return isEligible(playbook) ? 'in force' : 'on trial';
}

function playbookRow(playbook: Playbook, archetypes: readonly Archetype[]): PlaybookRow {
  const { key, name, archetype, category, stage, steps, avoidRoles, avoid, origin, maturity, uses } = playbook;
  const { successRate, version, pinned, disabled, demoted, canary } = playbook;
  const order = steps.flatMap(({ roles }) => roles.slice(0, 1));
  const script = { name, archetype, category, stage, order, steps, avoidRoles, avoid };
  const record = { origin, status: statusOf(playbook, archetypes), maturity, uses, successRate, version };
  return { id: key, ...script, ...record, pinned, disabled, demoted, canary: canary?.share ?? null };
}

/** By id or name. A `UsageError` if there is none. */
export async function requireRow(scope: KnowledgeScope, typed: string): Promise<PlaybookRow> {
  const { core, space, cast } = scope;
  return playbookRow(await requirePlaybook(scope, typed), await listArchetypes(core.store, space, cast));
}

/** Those in use first. */
export async function playbookRows({ core, space, cast }: KnowledgeScope): Promise<PlaybookRow[]> {
  const [playbooks, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  return playbooks
    .map((playbook) => playbookRow(playbook, archetypes))
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || b.uses - a.uses);
}

/** Active ones first. */
export async function archetypeRows({ core, space, cast }: KnowledgeScope): Promise<ArchetypeRow[]> {
  const [playbooks, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  const served = new Map(archetypes.map(({ key }) => [key, [] as string[]]));
  for (const { key, archetype } of playbooks) {
    served.get(activeArchetype(archetypes, archetype)?.key ?? '')?.push(key);
  }
  return archetypes
    .map(({ key, name, signs, origin, state, mergedInto, evidence }) => {
      return { id: key, name, signs, origin, state, mergedInto, evidence, playbooks: served.get(key) ?? [] };
    })
    .sort((a, b) => a.state.localeCompare(b.state));
}

const MOST_NAMED = 10;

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
  const { archetype, category, stage, steps, avoidRoles, avoid, version } = row;
  return [
    `For: ${archetype ?? 'anyone without a playbook of their own'}, in ${category ?? 'any category'}, at ${stage ?? 'any stage'}`,
    ...runsOf(steps.map(describeStep)).map(({ item, first, last }) =>
      last > first ? `Steps ${first} to ${last}: ${item}` : `Step ${first}: ${item}`,
    ),
    ...(avoidRoles.length > 0 ? [`Keeps quiet: ${avoidRoles.join(', ')}`] : []),
    ...avoid.map((line) => `Avoid: ${line}`),
    `Version ${version}: ${describeStatus(row)}`,
  ];
}

export function describeArchetype({ signs, origin, state, mergedInto, evidence }: ArchetypeRow): string {
  const stateText = state === 'merged' ? `merged into ${mergedInto}` : state;
  const found = evidence.conversations > 0 ? `, found in ${counted(evidence.conversations, 'conversation')}` : '';
  return [signs.join(', '), `(${origin}, ${stateText}${found})`].join(' ').trim();
}

const WORDED_BY: Record<Insight['source'], string> = {
  model: 'worded by the model',
  statistics: 'from statistics alone',
  admin: 'worded by an admin',
};

export function describeInsight(insight: Insight): string {
  const { text, type, archetype, category, confidence, evidence, source } = insight;
  const about = [type, archetype, category].filter(Boolean).join(', ');
  const support = `confidence ${confidence.toFixed(2)} from ${counted(evidence, 'conversation')}`;
  return `${text} (${about}; ${support}; ${usage(insight)}; ${WORDED_BY[source]})`;
}

export function describeDifference({ field, before, after }: Difference): string {
  return `${field}: ${before ?? 'none'} → ${after ?? 'none'}`;
}

export function describeVersion({ version, change, author, at }: HistoryEntry): string {
  return version === 0 ? "Version 0: the cast's own" : `Version ${version}: ${change}, by ${author} on ${dayOf(at)}`;
}

export function describeSaved({ result, playbook: { key, version } }: Saved, done: string): string {
  if (result === 'saved') return `${done} "${key}" is now at version ${version}.`;
  if (result === 'unchanged') return `Nothing to change: "${key}" is already so.`;
  return `Not saved: "${key}" was changed in the meantime, and is now at version ${version}.`;
}

export function describeCanary({ canary }: Playbook): string {
  if (!canary) return 'The canary is over: every conversation gets these steps.';
  const rest = canary.previous ? 'get the ones before' : 'do without this playbook';
  return `${percent(canary.share)} of conversations get these steps, and the rest ${rest}.`;
}

export function describeImport({ created, changed, unchanged, archetypes }: Imported): string {
  const named = (label: string, keys: string[]): string[] => {
    const more = keys.length > MOST_NAMED ? ` and ${keys.length - MOST_NAMED} more` : '';
    return keys.length > 0 ? [`${label}: ${keys.slice(0, MOST_NAMED).join(', ')}${more}.`] : [];
  };
  return [
    `Imported ${counted(created.length + changed.length + unchanged.length, 'playbook')}.`,
    ...named('New', created),
    ...named('Changed', changed),
    ...named('Already the same', unchanged),
    ...named('Archetypes added or changed', archetypes),
  ].join(' ');
}
