export type Defer = (undo: () => unknown) => void;

/** Runs `work`, and then undoes what it has deferred, latest first, whether or not it failed. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const undos: (() => unknown)[] = [];
  try {
    return await work((undo) => undos.unshift(undo));
  } finally {
    for (const undo of undos) await undo();
  }
}
