import type { Core } from '../core.js';
import { DAY, dayOf } from '../domain/time.js';
import { loadSpace } from './spaces.js';

/** Stands for every space together. */
export const ALL_SPACES = '*';
const KEPT_FOR = 30 * DAY;

/** Budgets run from midnight to midnight UTC. */
export function nextReset(now: number): number {
  return (Math.floor(now / DAY) + 1) * DAY;
}

function usageKey(space: string, now: number): string {
  return `tokens/${space}/${dayOf(now)}`;
}

export async function tokensToday({ store, clock }: Core, space: string): Promise<number> {
  return (await store.tallies.get(usageKey(space, clock.now())))?.counts.tokens ?? 0;
}

/** Whether both the operator's and the space's budget have room for work that nobody is waiting for. */
export async function withinBudget(core: Core, space: string): Promise<boolean> {
  const { dailyTokens } = await loadSpace(core.store, space);
  const under = async (whose: string, cap: number | null): Promise<boolean> =>
    cap === null || (await tokensToday(core, whose)) < cap;
  return (await under(ALL_SPACES, core.policy.dailyTokens)) && under(space, dailyTokens);
}

/** The tokens used on the day of each of these times. */
export async function tokensOn({ store }: Core, space: string, times: readonly number[]): Promise<number[]> {
  const ids = times.map((at) => usageKey(space, at));
  const rows = await store.tallies.find({ id: { in: ids } });
  return ids.map((id) => rows.find((row) => row.id === id)?.counts.tokens ?? 0);
}

export async function countTokens({ store, clock }: Core, space: string, tokens: number): Promise<void> {
  const now = clock.now();
  await Promise.all(
    [space, ALL_SPACES].map((whose) =>
      store.tallies.tally({ id: usageKey(whose, now), expiresAt: now + KEPT_FOR }, { tokens }),
    ),
  );
}
