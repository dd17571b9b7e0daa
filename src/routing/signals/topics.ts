import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import type { Embedder } from '../../ports/model.js';
import type { Lesson } from './training.js';
import { cacheEntry, SHIPPED_LESSONS } from './training.js';
import { centreOf, directionFrom, dot, embedAll, nearness, unit, Vector } from './vectors.js';

/** How well a text fits each persona and each category, in the cast's order. */
export interface Fit {
  personas: number[];
  categories: number[];
}

/** The score at which a text clearly belongs to a persona or a category. */
const CLEAR = 0.5;

/** The phrases that describe each persona and each category. */
export function subjectsOf(cast: Cast): Record<keyof Fit, string[][]> {
  return {
    personas: cast.personas.map(({ topics, brings, role }) => [...topics, brings, role].filter(Boolean)),
    categories: cast.categories.map(({ id, topics }) => (topics.length > 0 ? [...topics, id] : [])),
  };
}

const keys = new WeakMap<Cast, string>();

/** Equal for casts that give every text the same signals, such as one cast loaded twice. */
export function castKey(cast: Cast): string {
  const known = keys.get(cast);
  if (known) return known;
  const personas = cast.personas.map(({ id, name, aliases, examples }) => [id, name, aliases, examples]);
  const key = createHash('sha256')
    .update(JSON.stringify([personas, subjectsOf(cast), cast.categories]))
    .digest('base64');
  keys.set(cast, key);
  return key;
}

/** Builds something once for each distinct cast. */
export function perCast<Value extends object>(build: (cast: Cast) => Value): (cast: Cast) => Value {
  const built = new LRUCache<string, Value, Cast>({ max: 100, memoMethod: (_, __, { context }) => build(context) });
  return (cast) => built.memo(castKey(cast), { context: cast });
}

export function topicSignals(fit: Fit, cast: Cast): Pick<Signals, 'topics' | 'category'> {
  const [best = 0, second = 0] = fit.categories.toSorted((a, b) => b - a);
  const category = best >= CLEAR && best > second ? cast.categories[fit.categories.indexOf(best)] : undefined;
  return {
    topics: Object.fromEntries(cast.personas.map(({ id }, index) => [id, fit.personas[index] ?? 0])),
    category: category?.id ?? null,
  };
}

/** Texts that describe one subject, and the direction that they have in common. */
const Cluster = z.object({ members: z.array(Vector), middle: Vector }).nullable();
type Cluster = z.infer<typeof Cluster>;

/** Each persona's and each category's phrases, and each persona's example messages. */
const TopicVectors = z.object({ personas: z.array(Cluster), categories: z.array(Cluster), examples: z.array(Cluster) });
export type TopicVectors = z.infer<typeof TopicVectors>;

/** Likeness as a share of that between paraphrases: what any text reaches by chance, and what a square hit does. */
const CHANCE = 0.12;
const SQUARE = 0.65;
/** How much of a persona's likeness comes from examples, if there are any; the rest comes from phrases. */
const EXAMPLES = 0.85;
/** How much of the fit comes from meaning; the rest comes from words. */
const MEANING = 0.6;

/** Deals `vectors` out into groups of the sizes of `subjects`. */
function clustersOf(subjects: string[][], vectors: Float32Array[]): Cluster[] {
  return subjects.map(({ length }) => {
    const members = vectors.splice(0, length);
    return length === 0 ? null : { members, middle: unit(centreOf(members)) };
  });
}

export async function loadTopicVectors(
  cast: Cast,
  lesson: Lesson,
  embedder: Embedder,
  cacheDirectory: string | undefined,
): Promise<TopicVectors> {
  const { personas, categories } = subjectsOf(cast);
  const examples = cast.personas.map((persona) => persona.examples);
  const inputs = [embedder.id, [...lesson.probe], [...lesson.centre], personas, categories, examples];
  const entry = cacheEntry(cacheDirectory, 'topics', inputs, TopicVectors);
  const saved = (await entry.read()) ?? (await cacheEntry(SHIPPED_LESSONS, 'topics', inputs, TopicVectors).read());
  if (saved) return saved;

  const embedded = await embedAll(embedder, [...personas, ...categories].flat());
  // Bare phrases differ from messages in ways that they all share. Their own centre takes that out.
  const centre = centreOf(embedded);
  const phrases = embedded.map((vector) => directionFrom(centre, vector));
  const messages = (await embedAll(embedder, examples.flat())).map((vector) => directionFrom(lesson.centre, vector));
  return entry.write({
    personas: clustersOf(personas, phrases),
    categories: clustersOf(categories, phrases),
    examples: clustersOf(examples, messages),
  });
}

/** Half the nearest few texts, half the subject as a whole. */
function likeness(message: Float32Array, cluster: Cluster): number {
  return cluster ? (nearness(message, cluster.members) + dot(message, cluster.middle)) / 2 : 0;
}

export function fitByMeaning(message: Float32Array, byWords: Fit, topics: TopicVectors, lesson: Lesson): Fit {
  const fit = (alike: number, words = 0): number => {
    const meaning = Math.min(1, Math.max(0, (alike / lesson.paraphrase - CHANCE) / (SQUARE - CHANCE)));
    return MEANING * meaning + (1 - MEANING) * words;
  };
  return {
    personas: topics.personas.map((phrases, index) => {
      const examples = topics.examples[index];
      const byPhrases = likeness(message, phrases);
      const alike = examples ? EXAMPLES * likeness(message, examples) + (1 - EXAMPLES) * byPhrases : byPhrases;
      return fit(alike, byWords.personas[index]);
    }),
    categories: topics.categories.map((phrases, index) => fit(likeness(message, phrases), byWords.categories[index])),
  };
}
