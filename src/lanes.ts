/** Runs tasks one after another for each key, and for different keys side by side. */
export interface Lanes {
  /** A task that fails holds up nothing after it. */
  run<Result>(key: string, task: () => Promise<Result>): Promise<Result>;
  /** Waits until no task is left. */
  drain(): Promise<void>;
}

export function createLanes(): Lanes {
  const tails = new Map<string, Promise<void>>();
  return {
    run(key, task) {
      const result = (tails.get(key) ?? Promise.resolve()).then(task);
      const leave = (): void => {
        if (tails.get(key) === tail) tails.delete(key);
      };
      const tail = result.then(leave, leave);
      tails.set(key, tail);
      return result;
    },
    async drain() {
      while (tails.size > 0) await Promise.all(tails.values());
    },
  };
}
