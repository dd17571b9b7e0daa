import { UsageError } from '../../../domain/errors.js';
import { changeArchetype, listArchetypes } from '../records.js';
import type { Archetype } from '../schemas.js';
import { type Editing, type Library, noteEdit, pick, requireLine } from './scope.js';
import { MOST } from './script.js';

async function requireArchetype({ core, space, cast }: Library, typed: string): Promise<Archetype> {
  return pick('archetype', await listArchetypes(core.store, space, cast), typed);
}

export async function amendArchetype(
  editing: Editing,
  archetype: Archetype,
  change: string,
  changes: Partial<Archetype>,
): Promise<Archetype> {
  await changeArchetype(editing.core, archetype, changes);
  await noteEdit(editing, { kind: 'archetype', key: archetype.key, change });
  return { ...archetype, ...changes };
}

export async function renameArchetype(editing: Editing, key: string, typed: string): Promise<Archetype> {
  const archetype = await requireArchetype(editing, key);
  const name = requireLine('A name', typed, MOST.name);
  return amendArchetype(editing, archetype, `renamed from "${archetype.name}"`, { name, namedByAdmin: true });
}

/** Its people and its playbooks go to `into`. */
export async function mergeArchetype(editing: Editing, key: string, into: string): Promise<Archetype> {
  const [archetype, target] = await Promise.all([requireArchetype(editing, key), requireArchetype(editing, into)]);
  if (archetype.key === target.key) throw new UsageError('An archetype cannot be merged into itself. Name another.');
  if (target.state !== 'active') {
    throw new UsageError(`"${target.key}" is ${target.state}. Merge into an active archetype, or restore it first.`);
  }
  return amendArchetype(editing, archetype, `merged into "${target.key}"`, { state: 'merged', mergedInto: target.key });
}

/** Nobody is matched to it any more. */
export async function retireArchetype(editing: Editing, key: string): Promise<Archetype> {
  const archetype = await requireArchetype(editing, key);
  return amendArchetype(editing, archetype, 'retired', { state: 'retired', mergedInto: null });
}

/** Undoes a merge or a retirement. */
export async function restoreArchetype(editing: Editing, key: string): Promise<Archetype> {
  const archetype = await requireArchetype(editing, key);
  if (archetype.state === 'active') return archetype;
  return amendArchetype(editing, archetype, 'restored', { state: 'active', mergedInto: null });
}
