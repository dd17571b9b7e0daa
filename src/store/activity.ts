import { messageOf } from '../domain/errors.js';
import { DAY, dayOf, SECOND } from '../domain/time.js';
import type { Turn } from '../domain/turn.js';
import { countsOf } from './bookkeeping.js';
import type { Services, Store } from './store.js';

export const ACTIVITY_DAYS = 30;
/** A wait for the first reply is counted under the first of these that it is within. */
export const WAIT_SECONDS = [1, 2, 3, 5, 10, 30] as const;

/** `conversations`, `turns`, `predicted`, `hit`, `source:bid`, `speakers:2`, `wait:5` and `wait:longer`. */
export type Activity = Record<string, number>;

function activityKey(space: string, at: number): string {
  return `activity/${space}/${dayOf(at)}`;
}

/** Never fails, because a missed count is no reason to fail a turn. */
async function count({ store, clock, monitor }: Services, space: string, amounts: Activity): Promise<void> {
  const now = clock.now();
  await store.tallies
    .tally({ id: activityKey(space, now), expiresAt: now + ACTIVITY_DAYS * DAY }, amounts)
    .catch((error) => monitor.event('dependencyDown', { cause: messageOf(error) }));
}

export function countConversation(core: Services, space: string): Promise<void> {
  return count(core, space, { conversations: 1 });
}

/** Call once the cursor has moved, so that a turn that is finished twice counts once. */
export async function countTurn(core: Services, turn: Turn, waitedMs: number | undefined): Promise<void> {
  const { source, predictionHit } = turn.decision;
  // Most talk in a shared channel is not for the cast, and should not cost a write.
  if (source === 'mode') return;
  // In a small space, a count of crises would point at someone.
  const amounts: Activity = { turns: 1, [`source:${source === 'crisis' ? 'rule' : source}`]: 1 };
  const speakers = turn.outcomes.filter(({ result }) => result === 'posted').length;
  if (speakers > 0) amounts[`speakers:${speakers}`] = 1;
  if (predictionHit !== null) Object.assign(amounts, { predicted: 1, hit: Number(predictionHit) });
  if (waitedMs !== undefined) {
    amounts[`wait:${WAIT_SECONDS.find((seconds) => waitedMs <= seconds * SECOND) ?? 'longer'}`] = 1;
  }
  await count(core, turn.space, amounts);
}

/** The counts of the day of each of these times. */
export function activityOn(store: Store, space: string, times: readonly number[]): Promise<Activity[]> {
  const ids = times.map((at) => activityKey(space, at));
  return countsOf(store, ids);
}
