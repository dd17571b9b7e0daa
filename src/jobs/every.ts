export interface Repeating {
  /** Waits for a run that is under way. */
  stop(): Promise<void>;
}

/** Runs `task` now, and again `ms` after each run ends. It must not reject. */
export function every(ms: number, task: () => Promise<void>): Repeating {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let running: Promise<void>;
  const run = (): void => {
    running = task().then(() => {
      if (!stopped) timer = setTimeout(run, ms).unref();
    });
  };
  run();
  return {
    stop() {
      stopped = true;
      clearTimeout(timer);
      return running;
    },
  };
}
