import { randomUUID } from 'node:crypto';
import { UsageError } from '../../../domain/errors.js';
import { toId } from '../../../domain/names.js';
import { changeArchetype, knowledgeChanged, LONGEST_INSIGHT, listArchetypes, reviseInsight } from '../records.js';
import { type Archetype, type Insight, type KnowledgeEdit, knowledgeId } from '../schemas.js';
import { type EditScope, type KnowledgeScope, requireByKey, requireLine, SCRIPT_LIMITS } from './input.js';

async function requireArchetype({ core, space, cast }: KnowledgeScope, typed: string): Promise<Archetype> {
  const archetypes = await listArchetypes(core.store, space, cast);
  return requireByKey(
    'archetype',
    archetypes.filter(({ state }) => state !== 'lapsed'),
    typed,
  );
}

export async function editArchetype(
  scope: EditScope,
  archetype: Archetype,
  change: string,
  changes: Partial<Archetype>,
): Promise<Archetype> {
  await changeArchetype(scope.core, archetype, changes);
  await logEdit(scope, { kind: 'archetype', key: archetype.key, change });
  return { ...archetype, ...changes };
}

export async function renameArchetype(scope: EditScope, key: string, typed: string): Promise<Archetype> {
  const archetype = await requireArchetype(scope, key);
  const name = requireLine('A name', typed, SCRIPT_LIMITS.name);
  return editArchetype(scope, archetype, `renamed from "${archetype.name}"`, { name, namedByAdmin: true });
}

/** Its people and its playbooks go to `into`. */
export async function mergeArchetype(scope: EditScope, key: string, into: string): Promise<Archetype> {
  const [archetype, target] = await Promise.all([requireArchetype(scope, key), requireArchetype(scope, into)]);
  if (archetype.key === target.key) throw new UsageError('An archetype cannot be merged into itself. Name another.');
  if (target.state !== 'active') {
    throw new UsageError(`"${target.name}" is ${target.state}. Merge into an active archetype, or restore it first.`);
  }
  return editArchetype(scope, archetype, `merged into "${target.name}"`, { state: 'merged', mergedInto: target.key });
}

/** Nobody is matched to it any more. */
export async function retireArchetype(scope: EditScope, key: string): Promise<Archetype> {
  const archetype = await requireArchetype(scope, key);
  return editArchetype(scope, archetype, 'retired', { state: 'retired', mergedInto: null });
}

/** Undoes a merge or a retirement. */
export async function restoreArchetype(scope: EditScope, key: string): Promise<Archetype> {
  const archetype = await requireArchetype(scope, key);
  if (archetype.state === 'active') return archetype;
  return editArchetype(scope, archetype, 'restored', { state: 'active', mergedInto: null });
}

/** The highest confidence first. Tentative ones are left out. */
export function listInsights({ core, space, cast }: KnowledgeScope, retired = false): Promise<Insight[]> {
  const strongest = { orderBy: ['confidence'], descending: true } as const;
  return core.store.insights.find({ space, cast: cast.id, retired, tentative: null }, strongest);
}

async function requireInsight(scope: KnowledgeScope, typed: string): Promise<Insight> {
  const { core, space, cast } = scope;
  const found = await core.store.insights.get(knowledgeId({ space, cast: cast.id }, toId(typed)));
  return found ?? requireByKey('insight', await listInsights(scope), typed);
}

async function editInsight(
  scope: EditScope,
  { id, key }: Insight,
  change: string,
  changesOf: (latest: Insight) => Partial<Insight>,
): Promise<Insight> {
  const revised = await reviseInsight(scope.core, id, (latest) => ({
    ...changesOf(latest),
    kept: true,
    tentative: null,
  }));
  if (!revised) throw new UsageError(`The insight "${key}" has just been pruned.`);
  await knowledgeChanged(scope.core.store, scope.space);
  await logEdit(scope, { kind: 'insight', key, change });
  return revised;
}

export async function rewordInsight(scope: EditScope, key: string, typed: string): Promise<Insight> {
  const insight = await requireInsight(scope, key);
  const text = requireLine('An insight', typed, LONGEST_INSIGHT);
  return editInsight(scope, insight, `reworded from "${insight.text}"`, () => ({ text, source: 'admin' }));
}

/** Retires it, and gives its evidence to `into`, which is returned. */
export async function mergeInsight(scope: EditScope, key: string, into: string): Promise<Insight> {
  const [insight, target] = await Promise.all([requireInsight(scope, key), requireInsight(scope, into)]);
  if (insight.id === target.id) throw new UsageError('An insight cannot be merged into itself. Name another.');
  const retired = [insight, target].find((candidate) => candidate.retired);
  if (retired) throw new UsageError(`"${retired.key}" is retired. Restore it first.`);
  await editInsight(scope, insight, `merged into "${target.text}"`, () => ({
    retired: true,
    mergedInto: target.key,
  }));
  return editInsight(scope, target, `took in "${insight.text}"`, ({ evidence, confidence }) => ({
    evidence: evidence + insight.evidence,
    confidence: Math.max(confidence, insight.confidence),
  }));
}

export async function setInsightRetired(scope: EditScope, key: string, retired: boolean): Promise<Insight> {
  const insight = await requireInsight(scope, key);
  return editInsight(scope, insight, retired ? 'retired' : 'restored', () => ({ retired, mergedInto: null }));
}

async function logEdit(
  { core, space, cast, by }: EditScope,
  edit: Pick<KnowledgeEdit, 'kind' | 'key' | 'change'>,
): Promise<void> {
  const who = { person: by.id, personName: by.name };
  await core.store.knowledgeEdits.put({
    id: randomUUID(),
    space,
    cast: cast.id,
    at: core.clock.now(),
    ...who,
    ...edit,
  });
}

/** What admins did to archetypes and insights, latest first. */
export function recentEdits({ core, space, cast }: KnowledgeScope): Promise<KnowledgeEdit[]> {
  const latest = { orderBy: ['at'], descending: true } as const;
  return core.store.knowledgeEdits.find({ space, cast: cast.id }, latest);
}
