import type { Core } from '../core.js';

/** True for the one caller, in any process, who gets here first before `expiresAt`. */
export async function firstTo({ store, clock }: Core, id: string, expiresAt: number): Promise<boolean> {
  const at = clock.now();
  if (await store.marks.insert({ id, at, expiresAt })) return true;
  return (await store.marks.patch({ id, expiresAt: { lte: at } }, { at, expiresAt })) !== undefined;
}
