import { UsageError } from '../domain/errors.js';

/** Gathers a cast's mistakes, so that one does not hide the next. */
export interface Problems {
  any(): boolean;
  add(text: string): void;
  /** Undefined if `work` met a mistake, which is then kept. */
  attempt<Value>(work: () => Value | Promise<Value>): Promise<Value | undefined>;
  /** One `UsageError`, with a line for each. */
  error(): UsageError;
}

/** Of one file. More than this are usually one mistake, repeated. */
export const MOST_PROBLEMS = 20;

export function gatherProblems(): Problems {
  const found: string[] = [];
  return {
    any: () => found.length > 0,
    add: (text) => void found.push(text),
    async attempt(work) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        found.push(error.message);
        return undefined;
      }
    },
    error: () => new UsageError(found.join('\n')),
  };
}
