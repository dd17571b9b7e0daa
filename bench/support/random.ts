import { createHash } from 'node:crypto';

export interface Dice {
  /** From 0 up to 1. */
  next(): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** Each purpose has dice of its own, so that one's throws do not depend on how many another has made. */
export function seeded(seed: number, purpose: string): Dice {
  let throws = 0;
  const next = (): number =>
    createHash('sha256').update(`${seed}/${purpose}/${throws++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    next,
    pick: (items) => items[Math.floor(next() * items.length)]!,
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
