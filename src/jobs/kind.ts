/** One kind of queued work. The store says what is due, so the queue may lose any job. */
export interface JobKind {
  queue: string;
  /** How many run at once in one process. */
  concurrency: number;
  /** Safe to run again, and to run when there is nothing to do. */
  run(key: string): Promise<void>;
  /** The keys that have work waiting. */
  due(): Promise<string[]>;
  /** Takes work that keeps failing out of `due`, without losing it. */
  setAside(key: string): Promise<void>;
  restore(key: string): Promise<void>;
}
