/**
 * Rejects as soon as the signal is aborted, which discord.js does not while it sleeps through a rate limit.
 * The work gets a signal of its own, because discord.js never removes the listeners that it adds.
 */
export async function abortable<Result>(
  signal: AbortSignal | undefined,
  work: (signal?: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (!signal) return work();
  signal.throwIfAborted();
  const inner = new AbortController();
  const abort = (): void => inner.abort();
  signal.addEventListener('abort', abort);
  try {
    return await new Promise((resolve, reject) => {
      inner.signal.addEventListener('abort', () => reject(signal.reason));
      work(inner.signal).then(resolve, reject);
    });
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** The result, or undefined if it takes longer than that. The work itself goes on. */
export async function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
