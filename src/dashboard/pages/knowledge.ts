import { z } from 'zod';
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
import { listArchetypes } from '../../features/learning/records.js';
import type { Archetype, Insight, KnowledgeEdit } from '../../features/learning/schemas.js';
import { CastInput, endpoint, scopeOf } from '../endpoint.js';

export interface KnowledgeView {
  archetypes: Omit<Archetype, 'profile'>[];
  insights: Omit<Insight, 'counted'>[];
  edits: KnowledgeEdit[];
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
  const [archetypes, active, retired, edits] = await Promise.all([
    listArchetypes(session.core.store, scope.space, scope.cast),
    listInsights(scope),
    listInsights(scope, true),
    recentEdits(scope),
  ]);
  return {
    archetypes: archetypes
      .map(({ profile: _, ...archetype }) => archetype)
      .sort((a, b) => a.state.localeCompare(b.state)),
    insights: [...active, ...retired].map(({ counted: _, ...insight }) => insight),
    edits,
  };
});

export const changeKnowledge = endpoint(Change, async (session, input) => {
  await CHANGES[input.kind][input.change](await scopeOf(session, input), input.key, input.to);
  return {};
});
