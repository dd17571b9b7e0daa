import type { Move } from '../domain/signals.js';
import { type Transitions, transitionName } from '../routing/forecast.js';
import type { Store } from '../store/store.js';

export function transitionsKey(space: string): string {
  return `moves/${space}`;
}

/** How often one move has followed another in a space, with `predicted` and `hit` for the forecast's record. */
export async function loadTransitions(store: Store, space: string): Promise<Transitions> {
  return (await store.tallies.get(transitionsKey(space)))?.counts ?? {};
}

export async function countTransition(
  store: Store,
  space: string,
  { from, to, hit }: { from: Move; to: Move; hit: boolean },
): Promise<void> {
  await store.tallies.tally(
    { id: transitionsKey(space), expiresAt: null },
    { [transitionName(from, to)]: 1, predicted: 1, hit: Number(hit) },
  );
}
