/** Runs each channel's work in the order given, and different channels side by side. */
export type Lanes = <Result>(channel: string, work: () => Promise<Result>) => Promise<Result>;

export function createLanes(): Lanes {
  const tails = new Map<string, Promise<unknown>>();
  return (channel, work) => {
    const result = (tails.get(channel) ?? Promise.resolve()).then(work);
    const leave = (): void => {
      if (tails.get(channel) === tail) tails.delete(channel);
    };
    const tail = result.then(leave, leave);
    tails.set(channel, tail);
    return result;
  };
}
