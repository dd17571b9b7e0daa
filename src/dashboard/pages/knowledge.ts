import { z } from 'zod';
import {
  type ArchetypeRow,
  archetypeRows,
  describeSupport,
  loadRepertoire,
} from '../../features/learning/admin/describe.js';
import type { EditScope } from '../../features/learning/admin/input.js';
import {
  listInsights,
  mergeArchetype,
  mergeInsight,
  recentEdits,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
  rewordInsight,
  setInsightRetired,
} from '../../features/learning/admin/knowledge.js';
import type { Insight, KnowledgeEdit } from '../../features/learning/schemas.js';
import { CastInput, endpoint, scopeOf } from '../endpoint.js';

export interface KnowledgeView {
  archetypes: ArchetypeRow[];
  insights: (Pick<Insight, 'key' | 'text' | 'retired'> & { support: string })[];
  /** `name` is that of the archetype, or the words of the insight. */
  edits: (KnowledgeEdit & { name: string })[];
}

const Change = CastInput.extend({
  kind: z.enum(['archetype', 'insight']),
  key: z.string(),
  change: z.enum(['rename', 'merge', 'retire', 'restore']),
  /** The new name, or the key of the one that it is merged into. */
  to: z.string().default(''),
});
export type KnowledgeChange = z.infer<typeof Change>;

type Changes = Record<KnowledgeChange['change'], (scope: EditScope, key: string, to: string) => Promise<unknown>>;

const CHANGES: Record<KnowledgeChange['kind'], Changes> = {
  archetype: { rename: renameArchetype, merge: mergeArchetype, retire: retireArchetype, restore: restoreArchetype },
  insight: {
    rename: rewordInsight,
    merge: mergeInsight,
    retire: (scope, key) => setInsightRetired(scope, key, true),
    restore: (scope, key) => setInsightRetired(scope, key, false),
  },
};

export const knowledge = endpoint(CastInput, async (session, input): Promise<KnowledgeView> => {
  const scope = await scopeOf(session, input);
  const [repertoire, archetypes, active, retired, edits] = await Promise.all([
    loadRepertoire(scope),
    archetypeRows(scope),
    listInsights(scope),
    listInsights(scope, true),
    recentEdits(scope),
  ]);
  const insights = [...active, ...retired];
  const names = new Map([
    ...repertoire.archetypes.map(({ key, name }) => [key, name] as const),
    ...insights.map(({ key, text }) => [key, text] as const),
  ]);
  return {
    archetypes,
    insights: insights.map((one) => {
      const { key, text, retired } = one;
      return { key, text, retired, support: describeSupport(one, repertoire.archetypes) };
    }),
    edits: edits.map((edit) => ({ ...edit, name: names.get(edit.key) ?? `A former ${edit.kind}` })),
  };
});

export const changeKnowledge = endpoint(Change, async (session, input) => {
  await CHANGES[input.kind][input.change](await scopeOf(session, input), input.key, input.to);
  return {};
});
