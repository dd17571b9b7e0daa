import { UsageError } from '../../../domain/errors.js';
import { toId } from '../../../domain/names.js';
import { LONGEST_INSIGHT, reviseInsight } from '../insights/records.js';
import { knowledgeChanged } from '../records.js';
import { type Insight, knowledgeId } from '../schemas.js';
import { type Editing, type Library, noteEdit, pick, requireLine } from './scope.js';

const LISTED = 100;

/** The hundred in which there is most confidence, best first. */
export function listInsights({ core, space, cast }: Library, retired = false): Promise<Insight[]> {
  const strongest = { orderBy: ['confidence'], descending: true, limit: LISTED } as const;
  return core.store.insights.find({ space, cast: cast.id, retired }, strongest);
}

async function requireInsight(library: Library, typed: string): Promise<Insight> {
  const { core, space, cast } = library;
  const found = await core.store.insights.get(knowledgeId({ space, cast: cast.id }, toId(typed)));
  return found ?? pick('insight', await listInsights(library), typed);
}

async function amendInsight(
  editing: Editing,
  { id, key }: Insight,
  change: string,
  changesOf: (latest: Insight) => Partial<Insight>,
): Promise<Insight> {
  const revised = await reviseInsight(editing.core, id, (latest) => ({ ...changesOf(latest), kept: true }));
  if (!revised) throw new UsageError(`The insight "${key}" has just been pruned.`);
  await knowledgeChanged(editing.core.store, editing.space);
  await noteEdit(editing, { kind: 'insight', key, change });
  return revised;
}

export async function rewordInsight(editing: Editing, key: string, typed: string): Promise<Insight> {
  const insight = await requireInsight(editing, key);
  const text = requireLine('An insight', typed, LONGEST_INSIGHT);
  return amendInsight(editing, insight, `reworded from "${insight.text}"`, () => ({ text, source: 'admin' }));
}

/** Retires it, and gives its evidence to `into`, which is returned. */
export async function mergeInsight(editing: Editing, key: string, into: string): Promise<Insight> {
  const [insight, target] = await Promise.all([requireInsight(editing, key), requireInsight(editing, into)]);
  if (insight.id === target.id) throw new UsageError('An insight cannot be merged into itself. Name another.');
  const retired = [insight, target].find((candidate) => candidate.retired);
  if (retired) throw new UsageError(`"${retired.key}" is retired. Restore it first.`);
  await amendInsight(editing, insight, `merged into "${target.key}"`, () => ({
    retired: true,
    mergedInto: target.key,
  }));
  return amendInsight(editing, target, `took in "${insight.key}"`, ({ evidence, confidence }) => ({
    evidence: evidence + insight.evidence,
    confidence: Math.max(confidence, insight.confidence),
  }));
}

export async function setInsightRetired(editing: Editing, key: string, retired: boolean): Promise<Insight> {
  const insight = await requireInsight(editing, key);
  return amendInsight(editing, insight, retired ? 'retired' : 'restored', () => ({ retired, mergedInto: null }));
}
