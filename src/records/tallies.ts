import type { Tally } from '../domain/bookkeeping.js';
import type { Store } from '../store/store.js';

/** The counts of each of these tallies, in one query. One that nothing has been added to has none. */
export async function countsOf({ tallies }: Store, ids: readonly string[]): Promise<Tally['counts'][]> {
  const rows = new Map((await tallies.find({ id: { in: ids } })).map(({ id, counts }) => [id, counts]));
  return ids.map((id) => rows.get(id) ?? {});
}
