// Any set of messages falls into clusters. One is an archetype only if it tells people apart, and holds on half the data.

import { groupBy, mean } from '../math.js';

/** One conversation's writer, and the index of its cluster in its half of the data, if it has one there. */
export interface Writer {
  person: string;
  half: number;
  clusterInHalf: number | undefined;
}

/** A cluster that holds more of the conversations than this is simply how people write here. */
const MOST_SHARE = 0.85;
/** It takes `most` people, or in a very small space one in every `per`. */
const PEOPLE = { most: 3, per: 4 };
/** From this share of conversations by people who come back, a cluster can be tested on them. */
const ENOUGH_RETURNING = 0.2;
/** How far, from chance to always, the other conversations of a cluster's people must be in it too. */
const CONSISTENCY = { least: 0.3, over: 3 };
/** The overlap, of each, at which a cluster in half the data is the same one. */
const SAME_CLUSTER = 0.5;

/** A way of writing goes with a person. A cluster that the same people go in and out of is a subject, or a mood. */
export function tellsPeopleApart(members: readonly Writer[], all: readonly Writer[]): boolean {
  const share = members.length / all.length;
  const [inside, everywhere] = [groupBy(members, ({ person }) => person), groupBy(all, ({ person }) => person)];
  if (share > MOST_SHARE || inside.size < Math.min(PEOPLE.most, everywhere.size / PEOPLE.per)) return false;

  const othersBy = (groups: typeof inside, { person }: Writer): number => (groups.get(person)?.length ?? 0) - 1;
  const returns = (writer: Writer): boolean => othersBy(everywhere, writer) > 0;
  if (everywhere.size === 1 || all.filter(returns).length < ENOUGH_RETURNING * all.length) return true;
  const staying = members.filter(returns).map((writer) => othersBy(inside, writer) / othersBy(everywhere, writer));
  // Where many come back, those who did not cannot be shown to be inconsistent, but there must be enough of them.
  if (staying.length < CONSISTENCY.over) return staying.length === 0 && inside.size >= 2 * PEOPLE.most;
  return (mean(staying) - share) / (1 - share) >= CONSISTENCY.least;
}

/** In how many of the two halves, each clustered alone, the same cluster is found again. */
export function halvesHolding(members: readonly Writer[], all: readonly Writer[]): number {
  return [...groupBy(members, ({ half }) => half)].filter(([half, own]) =>
    [...groupBy(own, ({ clusterInHalf }) => clusterInHalf)].some(([cluster, together]) => {
      const size = all.filter((one) => one.half === half && one.clusterInHalf === cluster).length;
      return cluster !== undefined && together.length >= SAME_CLUSTER * Math.max(own.length, size);
    }),
  ).length;
}
