import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import type { Embedder } from '../../ports/model.js';
import { oncePer } from '../../util/memo.js';
import type { SignalModel } from './training.js';
import { cachedOnDisk } from './training.js';
import { centred, centreOf, dot, embedAll, nearestSimilarity, unit, Vector } from './vectors.js';

/** How well a text fits each persona and each category, in the cast's order. */
export interface TopicFit {
  personas: number[];
  categories: number[];
}

/** The score at which a text clearly belongs to a persona or a category. */
const CLEAR_FIT = 0.5;

/** The phrases that describe each persona and each category. */
export function topicPhrases(cast: Cast): Record<keyof TopicFit, string[][]> {
  return {
    personas: cast.personas.map(({ topics, brings, role }) => [...topics, brings, role].filter(Boolean)),
    categories: cast.categories.map(({ id, topics }) => (topics.length > 0 ? [...topics, id] : [])),
  };
}

/** Equal for casts that give every text the same signals, such as one cast loaded twice. */
export const castKey = oncePer((cast: Cast): string => {
  const personas = cast.personas.map(({ id, name, aliases, examples }) => [id, name, aliases, examples]);
  return createHash('sha256')
    .update(JSON.stringify([personas, topicPhrases(cast), cast.categories]))
    .digest('base64');
});

/** Builds something once for each distinct cast. */
export function perCast<Value extends object>(build: (cast: Cast) => Value): (cast: Cast) => Value {
  const built = new LRUCache<string, Value, Cast>({ max: 100, memoMethod: (_, __, { context }) => build(context) });
  return (cast) => built.memo(castKey(cast), { context: cast });
}

export function topicSignals(fit: TopicFit, cast: Cast): Pick<Signals, 'topics' | 'category'> {
  const [best = 0, second = 0] = fit.categories.toSorted((a, b) => b - a);
  const category = best >= CLEAR_FIT && best > second ? cast.categories[fit.categories.indexOf(best)] : undefined;
  return {
    topics: Object.fromEntries(cast.personas.map(({ id }, index) => [id, fit.personas[index] ?? 0])),
    category: category?.id ?? null,
  };
}

/** Texts that describe one subject, and their normalised mean. */
const Cluster = z.object({ members: z.array(Vector), middle: Vector }).nullable();
type Cluster = z.infer<typeof Cluster>;

/** Each persona's and each category's phrases, and each persona's example messages. */
const TopicVectors = z.object({ personas: z.array(Cluster), categories: z.array(Cluster), examples: z.array(Cluster) });
export type TopicVectors = z.infer<typeof TopicVectors>;

/** Similarity, as a share of that between paraphrases, that gives a fit of 0 and of 1. */
const SIMILARITY = { unrelated: 0.12, full: 0.65 };
/** How much of a persona's similarity comes from examples, if there are any; the rest comes from phrases. */
const EXAMPLES_SHARE = 0.85;
/** How much of the fit comes from meaning; the rest comes from words. */
const MEANING_SHARE = 0.6;

/** Splits `vectors` into groups of the sizes of `subjects`. */
function clustersOf(subjects: string[][], vectors: Float32Array[]): Cluster[] {
  return subjects.map(({ length }) => {
    const members = vectors.splice(0, length);
    return length === 0 ? null : { members, middle: unit(centreOf(members)) };
  });
}

export async function loadTopicVectors(
  cast: Cast,
  model: SignalModel,
  embedder: Embedder,
  directory: string | undefined,
): Promise<TopicVectors> {
  const { personas, categories } = topicPhrases(cast);
  const examples = cast.personas.map((persona) => persona.examples);
  const inputs = [embedder.id, [...model.probe], [...model.centre], personas, categories, examples];
  return cachedOnDisk({ directory, kind: 'topics', inputs, schema: TopicVectors }, async () => {
    const embedded = await embedAll(embedder, [...personas, ...categories].flat());
    // Short phrases all differ from messages in the same way. Centring them on their own mean removes that.
    const centre = centreOf(embedded);
    const phrases = embedded.map((vector) => centred(centre, vector));
    const messages = (await embedAll(embedder, examples.flat())).map((vector) => centred(model.centre, vector));
    return {
      personas: clustersOf(personas, phrases),
      categories: clustersOf(categories, phrases),
      examples: clustersOf(examples, messages),
    };
  });
}

/** The average of the similarity to a cluster's nearest few members and to its mean. */
function similarity(message: Float32Array, cluster: Cluster): number {
  return cluster ? (nearestSimilarity(message, cluster.members) + dot(message, cluster.middle)) / 2 : 0;
}

export function fitByMeaning(
  message: Float32Array,
  byWords: TopicFit,
  topics: TopicVectors,
  model: SignalModel,
): TopicFit {
  const fit = (alike: number, words = 0): number => {
    const meaning = Math.min(
      1,
      Math.max(0, (alike / model.paraphrase - SIMILARITY.unrelated) / (SIMILARITY.full - SIMILARITY.unrelated)),
    );
    return MEANING_SHARE * meaning + (1 - MEANING_SHARE) * words;
  };
  return {
    personas: topics.personas.map((phrases, index) => {
      const examples = topics.examples[index];
      const byPhrases = similarity(message, phrases);
      const alike = examples
        ? EXAMPLES_SHARE * similarity(message, examples) + (1 - EXAMPLES_SHARE) * byPhrases
        : byPhrases;
      return fit(alike, byWords.personas[index]);
    }),
    categories: topics.categories.map((phrases, index) => fit(similarity(message, phrases), byWords.categories[index])),
  };
}
