/** Stamps in a millisecond. */
export const STAMP_RATE = 1000;
let last = 0;

/** Follows the machine's clock, so that processes agree roughly, and always rises within one. */
export function nextStamp(): number {
  last = Math.max(last + 1, Date.now() * STAMP_RATE);
  return last;
}
