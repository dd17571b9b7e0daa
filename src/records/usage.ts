import type { Core } from '../core.js';
import type { Space } from '../domain/space.js';
import { DAY, dayOf, HOUR } from '../domain/time.js';
import { loadSpace } from './spaces.js';
import { countsOf } from './tallies.js';

/** Stands for every space together. */
export const ALL_SPACES = '*';
const KEPT_FOR = 30 * DAY;

/** Budgets run from midnight to midnight UTC. */
export function nextReset(now: number): number {
  return (Math.floor(now / DAY) + 1) * DAY;
}

export function whenReset(now: number): string {
  const left = nextReset(now) - now;
  return `at 00:00 UTC, in ${left > HOUR ? `about ${Math.round(left / HOUR)} h` : 'under an hour'}`;
}

function usageKey(space: string, now: number): string {
  return `tokens/${space}/${dayOf(now)}`;
}

export async function tokensToday({ store, clock }: Core, space: string): Promise<number> {
  return (await store.tallies.get(usageKey(space, clock.now())))?.counts.tokens ?? 0;
}

/** The operator's daily budget or the space's own, whichever is spent. */
export async function spentBudget(core: Core, space: Space): Promise<{ whose: string; cap: number } | undefined> {
  const caps = [
    { whose: ALL_SPACES, cap: core.policy.dailyTokens },
    { whose: space.id, cap: space.dailyTokens },
  ];
  for (const { whose, cap } of caps) {
    if (cap !== null && (await tokensToday(core, whose)) >= cap) return { whose, cap };
  }
  return undefined;
}

/** Whether there is room for work that nobody is waiting for. */
export async function withinBudget(core: Core, space: string): Promise<boolean> {
  return !(await spentBudget(core, await loadSpace(core.store, space)));
}

/** The tokens used on the day of each of these times. */
export async function tokensOn({ store }: Core, space: string, times: readonly number[]): Promise<number[]> {
  const ids = times.map((at) => usageKey(space, at));
  return (await countsOf(store, ids)).map(({ tokens = 0 }) => tokens);
}

export async function countTokens({ store, clock }: Core, space: string, tokens: number): Promise<void> {
  const now = clock.now();
  await Promise.all(
    [space, ALL_SPACES].map((whose) =>
      store.tallies.tally({ id: usageKey(whose, now), expiresAt: now + KEPT_FOR }, { tokens }),
    ),
  );
}
