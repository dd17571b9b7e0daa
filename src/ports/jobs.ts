/**
 * Wake-up calls. A job carries only a key: the work itself is in the store, so a lost job costs time and nothing else.
 * Retries and setting aside are the runner's business, not the queue's.
 */
export interface Jobs {
  /**
   * A key that is already waiting is not added twice, and a key that is running gets one more run afterwards.
   * Jobs with `backlog` wait behind all those without. Throws `UnavailableError` promptly if the queue is down.
   */
  add(queue: string, key: string, options?: { backlog?: boolean }): Promise<void>;
  /** Runs jobs until `close`, never the same key twice at once. The job of a process that died runs again. */
  work(queue: string, concurrency: number, run: (key: string) => Promise<void>): void;
  /** Jobs waiting or running. */
  depth(queue: string): Promise<number>;
  /** Throws `UnavailableError` promptly if the queue is down. */
  ping(): Promise<void>;
  /** Takes no more jobs, and waits for those that are running. */
  close(): Promise<void>;
}
