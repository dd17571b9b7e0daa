import type { Tally } from '../domain/bookkeeping.js';
import { CLOCK_SKEW } from '../domain/time.js';
import type { Condition, Field, Keyed, Table, Where } from '../ports/database.js';
import type { Services, Store } from './store.js';

/** Changes a row only if its deadline is over by the rule of `timeLeft`, so that one of several processes gets it. */
export async function claimExpired<Row extends Keyed>(
  table: Table<Row>,
  { id, deadline, now, longest }: { id: string; deadline: Field<Row>; now: number; longest: number },
  changes: Partial<Row>,
): Promise<Row | undefined> {
  const claimIf = (range: Condition<number>): Promise<Row | undefined> =>
    table.patch({ id, [deadline]: range } as Where<Row> & Keyed, changes);
  return (await claimIf({ lte: now })) ?? claimIf({ gt: now + longest });
}

/** True for the one caller, in any process, who gets here first before `expiresAt`. */
export async function claimOnce(
  { store, clock }: Pick<Services, 'store' | 'clock'>,
  id: string,
  expiresAt: number,
): Promise<boolean> {
  const now = clock.now();
  const mark = { id, at: now, expiresAt };
  const terms = { id, deadline: 'expiresAt', now, longest: expiresAt - now + CLOCK_SKEW } as const;
  return (await store.marks.insert(mark)) || (await claimExpired(store.marks, terms, mark)) !== undefined;
}

/** The counts of each of these tallies, in one query. One that nothing has been added to has none. */
export async function countsOf({ tallies }: Store, ids: readonly string[]): Promise<Tally['counts'][]> {
  const rows = new Map((await tallies.find({ id: { in: ids } })).map(({ id, counts }) => [id, counts]));
  return ids.map((id) => rows.get(id) ?? {});
}
