// The counts behind limits. They hold no text and name no person, so they can outlive `/forget`.

import { digest, personKey } from '../domain/place.js';
import { DAY, dayOf, HOUR, MINUTE, SECOND } from '../domain/time.js';
import { countsOf } from '../store/bookkeeping.js';
import type { Store } from '../store/store.js';

/** Stands for every space together. */
export const ALL_SPACES = '*';

export const KEPT_DAYS = 30;

/** Budgets run from midnight to midnight UTC. */
export function nextReset(now: number): number {
  return (Math.floor(now / DAY) + 1) * DAY;
}

export function whenReset(now: number): string {
  const left = nextReset(now) - now;
  return `at 00:00 UTC, in ${left > HOUR ? `about ${Math.round(left / HOUR)} h` : 'under an hour'}`;
}

/** Whose share a person's tokens come from. On Discord they are one person in every server and in their DMs. */
export function accountOf(space: string, person: string): string {
  return `person:${digest(personKey(space.startsWith('discord:') ? 'discord' : space, person))}`;
}

/** `account` is a space, a person's account, or `ALL_SPACES`. */
export function tokensKey(account: string, at: number): string {
  return `tokens/${account}/${dayOf(at)}`;
}

/** The tokens used on the day of each of these times. */
export async function tokensOn(store: Store, account: string, times: readonly number[]): Promise<number[]> {
  const ids = times.map((at) => tokensKey(account, at));
  return (await countsOf(store, ids)).map(({ tokens = 0 }) => tokens);
}

/** `spending` goes only to the first account, which is the space's. */
export async function countTokens(
  store: Store,
  accounts: string[],
  tokens: number,
  now: number,
  spending: Record<string, number> = {},
): Promise<void> {
  const expiresAt = now + KEPT_DAYS * DAY;
  await Promise.all(
    accounts.map((account, index) =>
      store.tallies.tally({ id: tokensKey(account, now), expiresAt }, { tokens, ...(index === 0 && spending) }),
    ),
  );
}

/** A row holds one minute, with a count for each second. */
function rateKey(space: string, person: string, at: number): string {
  return `rate/${digest(personKey(space, person))}/${Math.floor(at / MINUTE)}`;
}

/** Counts a turn when it begins, so that one which is dropped and begun again, as after an edit, counts again. */
export async function countTowardRate(store: Store, space: string, person: string, now: number): Promise<void> {
  const row = { id: rateKey(space, person, now), expiresAt: now + 2 * MINUTE };
  await store.tallies.tally(row, { [Math.floor(now / SECOND)]: 1 });
}

export async function turnsInLastMinute(store: Store, space: string, person: string, now: number): Promise<number> {
  const minutes = await countsOf(store, [rateKey(space, person, now - MINUTE), rateKey(space, person, now)]);
  return minutes
    .flatMap((counts) => Object.entries(counts))
    .reduce((sum, [second, count]) => sum + (Number(second) * SECOND > now - MINUTE ? count : 0), 0);
}
