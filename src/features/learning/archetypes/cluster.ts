import { add, best, sum } from '../numbers.js';
import { columnsOf, gramOf } from '../sparse.js';
import type { Writing } from './writing.js';

/** Indexes of writings, and the mean likeness of two of them, from 0 to 1. */
export interface Cluster {
  members: number[];
  cohesion: number;
}

/** Below this cohesion, a kind may be no more than people who speak the same language. */
export const LOOSE = 0.04;
const SMALLEST = { members: 3, share: 0.035, cohesion: 0.02, mass: 0.45 };
/**
 * Two groups are one kind if their members are nearly as like the other's as they are like their own. Being a ratio,
 * this holds alike for people who repeat themselves and people who never do.
 */
const SAME_KIND = 0.63;

export function countFeatures(writings: readonly Writing[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const writing of writings) for (const feature of writing) add(counts, feature);
  return counts;
}

/** What everyone writes says little about anyone. */
export function rarity(holders: number, total: number): number {
  return Math.log((total + 10) / (holders + 1));
}

function likenessOf(writings: readonly Writing[]): Float64Array[] {
  const counts = countFeatures(writings);
  const vectors = writings.map((writing) => {
    const weights = writing.map((feature) => rarity(counts.get(feature) ?? 0, writings.length));
    const length = Math.hypot(...weights);
    return new Map(writing.map((feature, index) => [feature, (weights[index] ?? 0) / length]));
  });
  const gram = gramOf(columnsOf(vectors), vectors.length, () => 1);
  const blank = new Float64Array(gram.length);
  return gram.map((row, i) => blank.map((_, j) => (j < i ? row[j] : j > i ? gram[j]?.[i] : 0) as number));
}

/** `links` holds the summed likeness to each other group, by its index, and `inner` that of its own pairs. */
interface Group {
  index: number;
  members: number[];
  inner: number;
  links: Float64Array;
}

function cohesionOf({ members: { length }, inner }: Group): number {
  return length > 1 ? (2 * inner) / (length * (length - 1)) : 0;
}

/** How alike two groups are, or zero if they are different kinds. */
function affinity(a: Group, b: Group): number {
  if (a === b) return 0;
  const across = (a.links[b.index] ?? 0) / (a.members.length * b.members.length);
  // A small group holds together partly by chance, so the larger sets the standard.
  const standard = cohesionOf(a.members.length > b.members.length ? a : b);
  const [ownA, ownB] = [cohesionOf(a) || standard, cohesionOf(b) || standard];
  return across >= Math.max(SMALLEST.cohesion, SAME_KIND * Math.min(standard, ownA, ownB)) ? across : 0;
}

/** Joins the two groups that are most alike, until no two are of one kind. */
function agglomerate(start: Group[]): Group[] {
  const groups = new Set(start);
  const nearestTo = (group: Group): { other: Group; affinity: number } => {
    const other = best(groups, (candidate) => affinity(group, candidate)) ?? group;
    return { other, affinity: affinity(group, other) };
  };
  const nearest = new Map(start.map((group) => [group, nearestTo(group)]));
  for (;;) {
    const [kept, pair] = best(nearest, ([, near]) => near.affinity) ?? [];
    if (!kept || !pair?.affinity) return [...groups];
    const gone = pair.other;
    groups.delete(gone);
    nearest.delete(gone);
    kept.inner += gone.inner + (kept.links[gone.index] ?? 0);
    kept.members.push(...gone.members);
    for (const { index, links } of groups) {
      kept.links[index] = (kept.links[index] ?? 0) + (gone.links[index] ?? 0);
      links[kept.index] = kept.links[index];
    }
    for (const [group, { other }] of nearest) {
      if (group === kept || other === kept || other === gone) nearest.set(group, nearestTo(group));
    }
  }
}

function groupsOf(parts: number[][], likeness: Float64Array[]): Group[] {
  const home = new Map(parts.flatMap((members, index) => members.map((member) => [member, index])));
  const homes = likeness.map((_, member) => home.get(member) ?? -1);
  return parts.map((members, index) => {
    const links = new Float64Array(parts.length);
    for (const member of members) {
      likeness[member]?.forEach((value, other) => {
        const to = homes[other] ?? -1;
        if (to >= 0) links[to] = (links[to] ?? 0) + value;
      });
    }
    return { index, members: [...members], inner: (links[index] ?? 0) / 2, links };
  });
}

/** Early joins are made on little evidence, so each writing then moves to the group that it is most like. */
function reassign(groups: Group[], likeness: Float64Array[]): number[][] {
  const parts = new Map(groups.map((group): [Group, number[]] => [group, []]));
  for (const [index, row] of likeness.entries()) {
    const nearness = ({ members }: Group): number =>
      sum(members.map((member) => row[member] ?? 0)) / (members.length - Number(members.includes(index)));
    const group = best(groups, (candidate) => nearness(candidate) / Math.sqrt(cohesionOf(candidate)));
    if (group && nearness(group) >= (SAME_KIND / 1.5) * cohesionOf(group)) parts.get(group)?.push(index);
  }
  return [...parts.values()].filter((members) => members.length > 0);
}

/** The kinds of writing among these, largest first. One that is like no others belongs to none. */
export function cluster(writings: readonly Writing[]): Cluster[] {
  const likeness = likenessOf(writings);
  const fewest = Math.max(SMALLEST.members, SMALLEST.share * writings.length);
  // The fewer they are, the more alike they must be, or any three strangers would make a kind.
  const isKind = (group: Group): boolean =>
    group.members.length >= fewest && cohesionOf(group) * group.members.length >= SMALLEST.mass;
  const singles = likeness.map((row, index) => ({ index, members: [index], inner: 0, links: row.slice() }));
  let groups = agglomerate(singles).filter(isKind);
  for (let pass = 0; pass < 2; pass++) {
    groups = agglomerate(groupsOf(reassign(groups, likeness), likeness)).filter(isKind);
  }
  return groups
    .map((group) => ({ members: group.members.toSorted((a, b) => a - b), cohesion: cohesionOf(group) }))
    .sort((a, b) => b.members.length - a.members.length);
}
