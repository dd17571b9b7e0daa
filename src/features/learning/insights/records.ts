import type { Core } from '../../../core/core.js';
import type { Insight } from '../schemas.js';

export const LONGEST_INSIGHT = 200;
/** The confidence that an insight needs in order to be used. */
export const USED_OVER = 0.7;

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
