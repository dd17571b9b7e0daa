import type { Core } from '../../core.js';
import type { Insight, Scope } from '../../domain/knowledge.js';
import type { Store } from '../../store/store.js';

export const LONGEST_INSIGHT = 200;

/** Best first. It reads `limit` rows from an index, however many there are. */
export function strongestInsights(
  store: Store,
  { space, cast }: Scope,
  { retired = false, over = -1, limit }: { retired?: boolean; over?: number; limit: number },
): Promise<Insight[]> {
  const where = { space, cast, retired, confidence: { gt: over } };
  return store.insights.find(where, { orderBy: ['confidence'], descending: true, limit });
}

/** Applies `changesOf` to the latest row, and again if someone got there first. Undefined if there is no such row. */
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
