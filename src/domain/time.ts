export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far the clocks of two processes may differ. */
export const CLOCK_SKEW = MINUTE;

/**
 * The time left until a deadline that was set at most `longest` ahead. One that is further off than that was set before
 * the clock was put back, and counts as past. Otherwise it would hold for as long as the clock was wrong.
 */
export function timeLeft(deadline: number, now: number, longest: number): number {
  const left = deadline - now;
  return left > 0 && left <= longest ? left : 0;
}

/** `2026-03-02`, in UTC. */
export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}
