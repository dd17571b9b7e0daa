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
