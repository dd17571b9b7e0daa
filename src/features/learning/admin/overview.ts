import type { Script } from '../../../domain/cast.js';
import { isInForce } from '../maturity.js';
import { activeArchetype, listArchetypes, listPlaybooks } from '../records.js';
import type { Archetype, Playbook } from '../schemas.js';
import { requirePlaybook } from './playbooks.js';
import type { Library } from './scope.js';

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

export interface ArchetypeRow
  extends Pick<Archetype, 'name' | 'signs' | 'origin' | 'state' | 'mergedInto' | 'evidence'> {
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
  return isInForce(playbook) ? 'in force' : 'on trial';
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
export async function requireRow(library: Library, typed: string): Promise<PlaybookRow> {
  const { core, space, cast } = library;
  return playbookRow(await requirePlaybook(library, typed), await listArchetypes(core.store, space, cast));
}

/** Those in use first. */
export async function playbookRows({ core, space, cast }: Library): Promise<PlaybookRow[]> {
  const [playbooks, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  return playbooks
    .map((playbook) => playbookRow(playbook, archetypes))
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || b.uses - a.uses);
}

/** Active ones first. */
export async function archetypeRows({ core, space, cast }: Library): Promise<ArchetypeRow[]> {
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
