import type { Core } from '../core.js';
import { CLOCK_SKEW } from '../domain/time.js';

/** True for the one caller, in any process, who gets here first before `expiresAt`. */
export async function firstTo(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  id: string,
  expiresAt: number,
): Promise<boolean> {
  const at = clock.now();
  if (await store.marks.insert({ id, at, expiresAt })) return true;
  if (await store.marks.patch({ id, expiresAt: { lte: at } }, { at, expiresAt })) return true;
  // A mark from the future was made before the clock was put back, and would last for that much longer.
  return (await store.marks.patch({ id, at: { gt: at + CLOCK_SKEW } }, { at, expiresAt })) !== undefined;
}
