/** A time in which something that has failed is left alone. */
export interface Respite {
  begin(): void;
  lasts(): boolean;
}

/** Timed by the monotonic clock, so that putting the wall clock back does not prolong it. */
export function respiteOf(ms: number): Respite {
  let until = 0;
  return {
    begin() {
      until = performance.now() + ms;
    },
    lasts: () => performance.now() < until,
  };
}
