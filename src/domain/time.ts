export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far the clocks of two processes may differ. A stored time further ahead means that the clock was put back. */
export const CLOCK_SKEW = MINUTE;

/** `2026-03-02`, in UTC. */
export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}
