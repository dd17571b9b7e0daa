/** Runs tasks one after another for each key, and for different keys side by side. */
export interface Lanes {
  /** Resolves when the task has ended, whether or not it failed. */
  run(key: string, task: () => Promise<unknown>): Promise<void>;
  /** Waits until no task is left. */
  drain(): Promise<void>;
}

export function createLanes(onError: (error: unknown) => void): Lanes {
  const tails = new Map<string, Promise<void>>();
  return {
    run(key, task): Promise<void> {
      const tail: Promise<void> = (tails.get(key) ?? Promise.resolve())
        .then(task)
        .catch(onError)
        .then(() => {
          if (tails.get(key) === tail) tails.delete(key);
        });
      tails.set(key, tail);
      return tail;
    },
    async drain(): Promise<void> {
      while (tails.size > 0) await Promise.all(tails.values());
    },
  };
}
