/** Runs at most so many tasks at once, and shares them out among spaces. */
interface Slots {
  /** Aborting rejects at once while the task waits, so a deadline holds however many tasks are ahead. */
  run<Result>(space: string, signal: AbortSignal | undefined, task: () => Promise<Result>): Promise<Result>;
}

/** A call that hangs cannot be taken back, so an eighth of the slots is always left for other spaces. */
export function slotsPerSpace(total: number): number {
  return Math.max(1, total - Math.ceil(total / 8));
}

export function createSlots(total: number): Slots {
  const running = new Map<string, number>();
  const waiting = new Set<{ space: string; begin(): void }>();
  let free = total;
  const heldBy = (space: string): number => running.get(space) ?? 0;

  function hold(space: string, change: 1 | -1): void {
    free -= change;
    if (running.set(space, heldBy(space) + change).get(space) === 0) running.delete(space);
  }

  /** A free slot goes to the space that holds the fewest. */
  function admitNext(): void {
    const [next] = [...waiting].sort((a, b) => heldBy(a.space) - heldBy(b.space));
    if (!next || free === 0 || heldBy(next.space) >= slotsPerSpace(total)) return;
    waiting.delete(next);
    hold(next.space, 1);
    next.begin();
  }

  function acquire(space: string, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        waiting.delete(waiter);
        reject(signal?.reason);
      };
      const begin = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      const waiter = { space, begin };
      signal?.addEventListener('abort', leave, { once: true });
      waiting.add(waiter);
      admitNext();
    });
  }

  return {
    async run(space, signal, task) {
      await acquire(space, signal);
      try {
        return await task();
      } finally {
        hold(space, -1);
        admitNext();
      }
    },
  };
}
