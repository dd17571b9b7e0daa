import { createHash } from 'node:crypto';
import { best, columnsOf, gramMatrix, mean, rounded, sum } from '../math.js';
import { activeArchetype } from '../records.js';
import { Archetype, type Experience, knowledgeId, type Scope } from '../schemas.js';
import {
  type Background,
  countFeatures,
  describeWriting,
  fitOf,
  inverseFrequency,
  LOOSE_COHESION,
  profileOf,
  weightsOf,
} from './match.js';
import { halvesHolding, tellsPeopleApart, type Writer } from './support.js';
import { unpackWriting, type Writing } from './writing.js';

/** Indexes of writings, and their mean pairwise similarity, from 0 to 1. */
export interface Cluster {
  members: number[];
  cohesion: number;
}
const SMALLEST = { members: 3, share: 0.035, cohesion: 0.02, mass: 0.45 };
/**
 * Two groups are merged if the similarity between them is at least this share of that within them. A ratio works
 * equally for people who repeat themselves and people who never do.
 */
const SAME_STYLE = 0.63;

function similarityMatrix(writings: readonly Writing[]): Float64Array[] {
  const counts = countFeatures(writings);
  const vectors = writings.map((writing) => {
    const weights = writing.map((feature) => inverseFrequency(counts.get(feature) ?? 0, writings.length));
    const length = Math.hypot(...weights);
    return new Map(writing.map((feature, index) => [feature, (weights[index] ?? 0) / length]));
  });
  const gram = gramMatrix(columnsOf(vectors), vectors.length, () => 1);
  const blank = new Float64Array(gram.length);
  return gram.map((row, i) => blank.map((_, j) => (j < i ? row[j] : j > i ? gram[j]?.[i] : 0) as number));
}

/** `links` holds the summed similarity to each other group, by its index, and `inner` that of its own pairs. */
interface Group {
  index: number;
  members: number[];
  inner: number;
  links: Float64Array;
}

function cohesionOf({ members: { length }, inner }: Group): number {
  return length > 1 ? (2 * inner) / (length * (length - 1)) : 0;
}

/** The mean similarity between two groups, or zero if it is too low to merge them. */
function affinity(a: Group, b: Group): number {
  if (a === b) return 0;
  const across = (a.links[b.index] ?? 0) / (a.members.length * b.members.length);
  // A small group holds together partly by chance, so the larger sets the standard.
  const standard = cohesionOf(a.members.length > b.members.length ? a : b);
  const [ownA, ownB] = [cohesionOf(a) || standard, cohesionOf(b) || standard];
  return across >= Math.max(SMALLEST.cohesion, SAME_STYLE * Math.min(standard, ownA, ownB)) ? across : 0;
}

/** Agglomerative clustering: merges the two most similar groups until no pair is similar enough. */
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

function groupsOf(parts: number[][], similarity: Float64Array[]): Group[] {
  const home = new Map(parts.flatMap((members, index) => members.map((member) => [member, index])));
  const homes = similarity.map((_, member) => home.get(member) ?? -1);
  return parts.map((members, index) => {
    const links = new Float64Array(parts.length);
    for (const member of members) {
      similarity[member]?.forEach((value, other) => {
        const to = homes[other] ?? -1;
        if (to >= 0) links[to] = (links[to] ?? 0) + value;
      });
    }
    return { index, members: [...members], inner: (links[index] ?? 0) / 2, links };
  });
}

/** Early joins are made on little evidence, so each writing then moves to the group that it is most like. */
function reassign(groups: Group[], similarity: Float64Array[]): number[][] {
  const parts = new Map(groups.map((group): [Group, number[]] => [group, []]));
  for (const [index, row] of similarity.entries()) {
    const nearness = ({ members }: Group): number =>
      sum(members.map((member) => row[member] ?? 0)) / (members.length - Number(members.includes(index)));
    const group = best(groups, (candidate) => nearness(candidate) / Math.sqrt(cohesionOf(candidate)));
    if (group && nearness(group) >= (SAME_STYLE / 1.5) * cohesionOf(group)) parts.get(group)?.push(index);
  }
  return [...parts.values()].filter((members) => members.length > 0);
}

/** Clusters writings by style, largest cluster first. Outliers belong to none. `share` is of all the data. */
export function cluster(writings: readonly Writing[], share = 1): Cluster[] {
  const similarity = similarityMatrix(writings);
  const fewest = Math.max(SMALLEST.members, SMALLEST.share * writings.length);
  // A smaller cluster must be more cohesive, or any three people would form one by chance.
  const isLargeEnough = (group: Group): boolean =>
    group.members.length >= fewest && cohesionOf(group) * group.members.length >= share * SMALLEST.mass;
  const singles = similarity.map((row, index) => ({ index, members: [index], inner: 0, links: row.slice() }));
  let groups = agglomerate(singles).filter(isLargeEnough);
  for (let pass = 0; pass < 2; pass++) {
    groups = agglomerate(groupsOf(reassign(groups, similarity), similarity)).filter(isLargeEnough);
  }
  return groups
    .map((group) => ({ members: group.members.toSorted((a, b) => a - b), cohesion: cohesionOf(group) }))
    .sort((a, b) => b.members.length - a.members.length);
}

const FEWEST_MESSAGES_CLUSTERED = 3;
/** How well a cluster must fit an existing archetype to keep its identity, and to absorb one that has no cluster. */
const FIT = { toKeep: 0.4, toMerge: 0.25 };
const NO_PROFILE = { features: [], weights: [] };

type Sample = Pick<Experience, 'id' | 'person' | 'archetype' | 'messages' | 'writing'>;

interface WritingCluster {
  samples: Sample[];
  writings: Writing[];
  cohesion: number;
  /** In how many halves of the data it is found too. */
  halves: number;
}

interface Discovery {
  /** Each existing or new archetype, with the changes to make to it. */
  changes: { archetype: Archetype; changes: Partial<Archetype> }[];
  /** By experience id, the key of the archetype that clustering puts it in, which may differ from the live match. */
  keyOf: Map<string, string>;
}

/** A starter has no profile at first, so it fits the cluster in which most people were matched by its cues. */
function fitBetween(archetype: Archetype, { samples, writings }: WritingCluster): number {
  if (archetype.profile.features.length === 0) {
    const pickedOut = mean(samples.map((one) => Number(one.archetype === archetype.key)));
    return archetype.state === 'active' && pickedOut > 0.5 ? pickedOut : 0;
  }
  const weights = weightsOf(archetype.profile);
  return mean(writings.map((writing) => fitOf(weights, writing)));
}

/** The key is a hash of its first experience, so that two workers who find it at once make the same row. */
function newArchetype(scope: Scope, { samples }: WritingCluster, now: number): Archetype {
  const digest = createHash('sha256').update(samples[0]?.id ?? '');
  const key = `kind-${digest.digest('hex').slice(0, 6)}`;
  const blank = { name: key, signs: [], origin: 'learned', createdAt: now, updatedAt: now };
  return Archetype.parse({ id: knowledgeId(scope, key), ...scope, key, ...blank });
}

function isAutoNamed({ origin, namedByAdmin }: Archetype): boolean {
  return origin === 'learned' && !namedByAdmin;
}

/** An archetype's new profile and evidence, and its name and signs unless an admin or the cast chose them. */
function refreshed(
  archetype: Archetype,
  group: WritingCluster,
  background: Background,
  taken: Set<string>,
): Partial<Archetype> {
  const { samples, writings, cohesion } = group;
  const people = new Set(samples.map(({ person }) => person)).size;
  const found = {
    profile: profileOf(writings, background),
    evidence: { conversations: samples.length, people, cohesion: rounded(cohesion) },
  };
  if (!isAutoNamed(archetype)) return found;
  const described = describeWriting(writings, background);
  // Admins know it by its name, which stays for as long as its signs do.
  const unchanged = archetype.signs.length > 0 && archetype.signs.every((sign) => described.signs.includes(sign));
  const base = unchanged ? archetype.name.replace(/ \d+$/, '') : described.name;
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base} ${number}`;
  taken.add(name);
  return { ...found, name, signs: described.signs };
}

function at<Item>(items: readonly Item[], indexes: readonly number[]): Item[] {
  return indexes.map((index) => items[index] as Item);
}

function halfOf(id: string): number {
  return createHash('sha256').update(id).digest().readUInt8() % 2;
}

/** The clusters that tell people apart, and that hold on at least one half of the data. */
function supportedClusters(samples: readonly Sample[], writings: readonly Writing[]): WritingCluster[] {
  // By a hash, so that a conversation stays in its half, and people who take turns are not sorted into them.
  const writers = samples.map(({ id, person }): Writer => ({ person, half: halfOf(id), clusterInHalf: undefined }));
  for (const half of [0, 1]) {
    const indexes = [...writers.keys()].filter((index) => writers[index]?.half === half);
    for (const [number, { members }] of cluster(at(writings, indexes), 0.5).entries())
      for (const writer of at(writers, at(indexes, members))) writer.clusterInHalf = number;
  }
  return cluster(writings)
    .filter(({ members }) => tellsPeopleApart(at(writers, members), writers))
    .map(({ members, cohesion }) => ({
      samples: at(samples, members),
      writings: at(writings, members),
      cohesion,
      halves: halvesHolding(at(writers, members), writers),
    }))
    .filter(({ halves }) => halves > 0);
}

/**
 * Clusters recent experiences, oldest first, by writing style, and matches the clusters to the known archetypes. Those
 * that admins have `relied` on, by key, do not lapse.
 */
export function discover(
  scope: Scope,
  experiences: readonly Sample[],
  known: Archetype[],
  now: number,
  relied: ReadonlySet<string | undefined> = new Set(),
): Discovery {
  const samples = experiences.filter(({ messages }) => messages >= FEWEST_MESSAGES_CLUSTERED);
  const writings = samples.map(({ writing }) => unpackWriting(writing));
  const background = { counts: countFeatures(writings), total: writings.length };
  const groups = supportedClusters(samples, writings);

  const pairs = known.flatMap((archetype) =>
    groups.map((group) => ({ archetype, group, fit: fitBetween(archetype, group) })),
  );
  const priority = ({ archetype, group, fit }: (typeof pairs)[number]): number =>
    fit * Math.sqrt(group.samples.length * (1 + archetype.evidence.conversations));
  const archetypeOf = new Map<WritingCluster, Archetype>();
  const isAssigned = (archetype: Archetype): boolean =>
    [...archetypeOf.values()].some(({ key }) => key === archetype.key);
  for (const { archetype, group, fit } of pairs.toSorted((a, b) => priority(b) - priority(a))) {
    if (fit >= FIT.toKeep && !archetypeOf.has(group) && !isAssigned(archetype)) archetypeOf.set(group, archetype);
  }

  const taken = new Set(known.filter((archetype) => !isAutoNamed(archetype)).map(({ name }) => name));
  const cued = new Set<string | null>(known.filter(({ origin }) => origin !== 'learned').map(({ key }) => key));
  const discovery: Discovery = { changes: [], keyOf: new Map() };
  for (const group of groups) {
    let archetype = archetypeOf.get(group);
    // One half keeps an archetype, so that it does not come and go. A new one takes both.
    if (group.halves < 2 && (!archetype || archetype.state === 'lapsed')) continue;
    let revived: Partial<Archetype> = archetype?.state === 'lapsed' ? { state: 'active' } : {};
    if (!archetype) {
      archetype = newArchetype(scope, group, now);
      // The new key may already exist. If another cluster has it, take another. If it was merged away, revive it.
      if (isAssigned(archetype)) archetype = newArchetype(scope, { ...group, samples: group.samples.slice(1) }, now);
      revived = { state: 'active', mergedInto: null };
      archetypeOf.set(group, archetype);
    }
    discovery.changes.push({ archetype, changes: { ...refreshed(archetype, group, background, taken), ...revived } });
    const key = activeArchetype([{ ...archetype, ...revived }, ...known], archetype.key)?.key;
    const members = group.samples.filter((sample) => group.cohesion >= LOOSE_COHESION || !cued.has(sample.archetype));
    if (key) for (const { id } of members) discovery.keyOf.set(id, key);
  }

  for (const archetype of known.filter((one) => !isAssigned(one) && one.profile.features.length > 0)) {
    const nearest = best(pairs, (pair) => (pair.archetype === archetype ? pair.fit : 0));
    const into = nearest?.archetype === archetype && nearest.fit >= FIT.toMerge && archetypeOf.get(nearest.group);
    if (!into || into.state === 'lapsed') {
      const isTarget = known.some(({ mergedInto, profile }) => mergedInto === archetype.key && profile.features[0]);
      const lapses = isAutoNamed(archetype) && archetype.state === 'active' && !relied.has(archetype.key) && !isTarget;
      if (lapses) discovery.changes.push({ archetype, changes: { state: 'lapsed' } });
      continue;
    }
    // A starter or an admin's archetype is never merged. It only loses its profile, so that it stops competing for
    // people.
    const merged = isAutoNamed(archetype) && archetype.state === 'active' && into.state === 'active';
    const merging = merged ? { state: 'merged' as const, mergedInto: into.key } : {};
    discovery.changes.push({ archetype, changes: { profile: NO_PROFILE, ...merging } });
  }
  return discovery;
}
