import { UnavailableError } from '../domain/errors.js';
import type { Clock } from '../ports/clock.js';
import { systemClock } from '../ports/clock.js';

const LATE = Symbol('late');

async function race<Result>(ms: number, work: Promise<Result>): Promise<Result | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof LATE>((resolve) => {
    timer = setTimeout(resolve, ms, LATE);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Throws `UnavailableError` if `work` takes longer than `ms`. The work itself goes on. */
export async function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  const result = await race(ms, work);
  if (result === LATE) throw new UnavailableError(`no answer within ${ms / 1000} s`);
  return result;
}

/** Undefined if `work` takes longer than `ms`. The work itself goes on. */
export async function ifWithin<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const result = await race(ms, work);
  return result === LATE ? undefined : result;
}

/** A time in which something that has failed is left alone. */
interface Cooldown {
  begin(): void;
  lasts(): boolean;
}

/** Timed by the monotonic clock, so that putting the wall clock back does not prolong it. */
export function createCooldown(ms: number): Cooldown {
  let until = 0;
  return {
    begin() {
      until = performance.now() + ms;
    },
    lasts: () => performance.now() < until,
  };
}

/** The function returned says yes at most once in that time. */
export function atMostEvery(ms: number): () => boolean {
  const cooldown = createCooldown(ms);
  return () => {
    if (cooldown.lasts()) return false;
    cooldown.begin();
    return true;
  };
}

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

/** How long to wait before the next attempt, or undefined to give up. */
export type Backoff = (error: unknown, attempt: number, elapsedMs: number) => number | undefined;

/** Runs `work` until it succeeds or `backoff` gives up. Aborting during a wait rejects with the signal's reason. */
export async function retry<Result>(
  work: (attempt: number) => Result | Promise<Result>,
  backoff: Backoff,
  { signal, clock = systemClock }: { signal?: AbortSignal; clock?: Pick<Clock, 'sleep'> } = {},
): Promise<Result> {
  const startedAt = performance.now();
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt);
    } catch (error) {
      const pause = backoff(error, attempt, performance.now() - startedAt);
      if (pause === undefined) throw error;
      await clock.sleep(pause, signal).catch((stopped) => Promise.reject(signal?.reason ?? stopped));
    }
  }
}

/** For work that may never be awaited: its failure then goes unnoticed, and does not end the process. */
export function inBackground<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => undefined);
  return work;
}
