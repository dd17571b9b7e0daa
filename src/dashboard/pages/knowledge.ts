import { z } from 'zod';
import {
  mergeArchetype,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
} from '../../features/learning/admin/archetypes.js';
import {
  listInsights,
  mergeInsight,
  rewordInsight,
  setInsightRetired,
} from '../../features/learning/admin/insights.js';
import { type Editing, recentEdits } from '../../features/learning/admin/scope.js';
import { listArchetypes } from '../../features/learning/records.js';
import type { Archetype, Insight, KnowledgeEdit } from '../../features/learning/schemas.js';
import { endpoint, InCast, libraryOf } from '../endpoint.js';

export interface KnowledgeView {
  archetypes: Omit<Archetype, 'profile'>[];
  insights: Omit<Insight, 'counted'>[];
  edits: KnowledgeEdit[];
}

const Change = InCast.extend({
  kind: z.enum(['archetype', 'insight']),
  key: z.string(),
  change: z.enum(['rename', 'merge', 'retire', 'restore']),
  /** The new name, or the key of the one that it is merged into. */
  to: z.string().default(''),
});
export type KnowledgeChange = z.infer<typeof Change>;

type Changes = Record<KnowledgeChange['change'], (editing: Editing, key: string, to: string) => Promise<unknown>>;

const CHANGES: Record<KnowledgeChange['kind'], Changes> = {
  archetype: { rename: renameArchetype, merge: mergeArchetype, retire: retireArchetype, restore: restoreArchetype },
  insight: {
    rename: rewordInsight,
    merge: mergeInsight,
    retire: (editing, key) => setInsightRetired(editing, key, true),
    restore: (editing, key) => setInsightRetired(editing, key, false),
  },
};

export const knowledge = endpoint(InCast, async (visit, input): Promise<KnowledgeView> => {
  const library = await libraryOf(visit, input);
  const [archetypes, active, retired, edits] = await Promise.all([
    listArchetypes(visit.core.store, library.space, library.cast),
    listInsights(library),
    listInsights(library, true),
    recentEdits(library),
  ]);
  return {
    archetypes: archetypes
      .map(({ profile: _, ...archetype }) => archetype)
      .sort((a, b) => a.state.localeCompare(b.state)),
    insights: [...active, ...retired].map(({ counted: _, ...insight }) => insight),
    edits,
  };
});

export const changeKnowledge = endpoint(Change, async (visit, input) => {
  await CHANGES[input.kind][input.change](await libraryOf(visit, input), input.key, input.to);
  return {};
});
