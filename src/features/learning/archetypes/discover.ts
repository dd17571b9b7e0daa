import { createHash } from 'node:crypto';
import { best, mean, rounded } from '../numbers.js';
import { activeArchetype } from '../records.js';
import { Archetype, type Experience, knowledgeId, type Scope } from '../schemas.js';
import { cluster, countFeatures, LOOSE } from './cluster.js';
import { type Background, describe, fitOf, profileOf, weightsOf } from './profile.js';
import { unpackWriting, type Writing } from './writing.js';

const FEWEST_MESSAGES = 3;
/** How well a kind must fit an archetype to carry it on, and to take in one that no kind carries on. */
const FIT = { toCarryOn: 0.4, toTakeIn: 0.25 };
const NO_PROFILE = { features: [], weights: [] };

type Sample = Pick<Experience, 'id' | 'person' | 'archetype' | 'messages' | 'writing'>;

interface Kind {
  samples: Sample[];
  writings: Writing[];
  cohesion: number;
}

interface Discovery {
  /** Each archetype as it was, or as it begins, and what is now different. */
  changes: { archetype: Archetype; changes: Partial<Archetype> }[];
  /** The key of the archetype that each experience belongs to with hindsight, by its id. */
  keyOf: Map<string, string>;
}

/** A starter has no profile at first, so it goes to the kind whose people its cues picked out. */
function fitBetween(archetype: Archetype, { samples, writings }: Kind): number {
  if (archetype.profile.features.length === 0) {
    const pickedOut = mean(samples.map((one) => Number(one.archetype === archetype.key)));
    return archetype.state === 'active' && pickedOut > 0.5 ? pickedOut : 0;
  }
  const weights = weightsOf(archetype.profile);
  return mean(writings.map((writing) => fitOf(weights, writing)));
}

/** Named after its first conversation, so that two workers who find it at once make the same row. */
function newArchetype(scope: Scope, { samples }: Kind, now: number): Archetype {
  const digest = createHash('sha256').update(samples[0]?.id ?? '');
  const key = `kind-${digest.digest('hex').slice(0, 6)}`;
  const blank = { name: key, signs: [], origin: 'learned', createdAt: now, updatedAt: now };
  return Archetype.parse({ id: knowledgeId(scope, key), ...scope, key, ...blank });
}

function isLearnings({ origin, namedByAdmin }: Archetype): boolean {
  return origin === 'learned' && !namedByAdmin;
}

function refreshed(archetype: Archetype, kind: Kind, background: Background, taken: Set<string>): Partial<Archetype> {
  const { samples, writings, cohesion } = kind;
  const people = new Set(samples.map(({ person }) => person)).size;
  const found = {
    profile: profileOf(writings, background),
    evidence: { conversations: samples.length, people, cohesion: rounded(cohesion) },
  };
  if (!isLearnings(archetype)) return found;
  const described = describe(writings, background);
  // Admins know it by its name, which stays for as long as its signs do.
  const unchanged = archetype.signs.length > 0 && archetype.signs.every((sign) => described.signs.includes(sign));
  const base = unchanged ? archetype.name.replace(/ \d+$/, '') : described.name;
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base} ${number}`;
  taken.add(name);
  return { ...found, name, signs: described.signs };
}

/** Finds the kinds of writing in recent experiences, oldest first, and squares them with the archetypes so far. */
export function discover(scope: Scope, experiences: readonly Sample[], known: Archetype[], now: number): Discovery {
  const samples = experiences.filter(({ messages }) => messages >= FEWEST_MESSAGES);
  const writings = samples.map(({ writing }) => unpackWriting(writing));
  const background = { counts: countFeatures(writings), total: writings.length };
  const kinds: Kind[] = cluster(writings).map(({ members, cohesion }) => ({
    samples: members.flatMap((index) => samples[index] ?? []),
    writings: members.map((index) => writings[index] ?? []),
    cohesion,
  }));

  const pairs = known.flatMap((archetype) =>
    kinds.map((kind) => ({ archetype, kind, fit: fitBetween(archetype, kind) })),
  );
  const claim = ({ archetype, kind, fit }: (typeof pairs)[number]): number =>
    fit * Math.sqrt(kind.samples.length * (1 + archetype.evidence.conversations));
  const carried = new Map<Kind, Archetype>();
  const isCarried = (archetype: Archetype): boolean => [...carried.values()].some(({ key }) => key === archetype.key);
  for (const { archetype, kind, fit } of pairs.toSorted((a, b) => claim(b) - claim(a))) {
    if (fit >= FIT.toCarryOn && !carried.has(kind) && !isCarried(archetype)) carried.set(kind, archetype);
  }

  const taken = new Set(known.filter((archetype) => !isLearnings(archetype)).map(({ name }) => name));
  const cued = new Set<string | null>(known.filter(({ origin }) => origin !== 'learned').map(({ key }) => key));
  const discovery: Discovery = { changes: [], keyOf: new Map() };
  for (const kind of kinds) {
    let revived = {};
    let archetype = carried.get(kind);
    if (!archetype) {
      archetype = newArchetype(scope, kind, now);
      // Its key may be that of a kind that was merged and has parted again, or that another kind now carries on.
      if (isCarried(archetype)) archetype = newArchetype(scope, { ...kind, samples: kind.samples.slice(1) }, now);
      revived = { state: 'active', mergedInto: null };
      carried.set(kind, archetype);
    }
    discovery.changes.push({ archetype, changes: { ...refreshed(archetype, kind, background, taken), ...revived } });
    const key = activeArchetype([archetype, ...known], archetype.key)?.key;
    const members = kind.samples.filter((sample) => kind.cohesion >= LOOSE || !cued.has(sample.archetype));
    if (key) for (const { id } of members) discovery.keyOf.set(id, key);
  }

  for (const archetype of known.filter((one) => !isCarried(one) && one.profile.features.length > 0)) {
    const nearest = best(pairs, (pair) => (pair.archetype === archetype ? pair.fit : 0));
    const into = nearest?.archetype === archetype && nearest.fit >= FIT.toTakeIn && carried.get(nearest.kind);
    if (!into) continue;
    // A starter and an admin's choices stay as they are. They only stop competing for the same people.
    const merged = isLearnings(archetype) && archetype.state === 'active' && into.state === 'active';
    const fate = merged ? { state: 'merged' as const, mergedInto: into.key } : {};
    discovery.changes.push({ archetype, changes: { profile: NO_PROFILE, ...fate } });
  }
  return discovery;
}
