import { best, groupBy } from './numbers.js';

type Anyones = { person: string };

/** Whoever supplies the most of these, and how many. */
export function mostFrequent(items: readonly Anyones[]): { person: string; count: number } | undefined {
  const [person, theirs] =
    best(
      groupBy(items, (item) => item.person),
      ([, group]) => group.length,
    ) ?? [];
  return person === undefined ? undefined : { person, count: theirs?.length ?? 0 };
}

/** Leaves out the oldest items of anyone who would otherwise supply over half. The oldest come first. */
export function withoutMajority<Item extends Anyones>(items: readonly Item[]): Item[] {
  const top = mostFrequent(items);
  let surplus = top ? 2 * top.count - items.length : 0;
  return items.filter(({ person }) => person !== top?.person || surplus-- <= 0);
}
