import { z } from 'zod';
import type { Cast } from '../../domain/cast.js';
import type { Embedder } from '../../ports/model.js';
import { cacheEntry } from './disk-cache.js';
import type { Lesson } from './lesson.js';
import { type Fit, subjectsOf } from './subjects.js';
import { centreOf, directionFrom, dot, embedAll, nearness, unit, Vector } from './vectors.js';

/** The vectors of each persona's and each category's phrases. */
const TopicVectors = z.object({ personas: z.array(z.array(Vector)), categories: z.array(z.array(Vector)) });
export type TopicVectors = z.infer<typeof TopicVectors>;

/** Likeness as a share of that between paraphrases: what any text reaches by chance, and what a square hit does. */
const CHANCE = 0.12;
const SQUARE = 0.6;
/** How much of the fit comes from meaning; the rest comes from words. */
const MEANING = 0.7;

export async function loadTopicVectors(
  cast: Cast,
  lesson: Lesson,
  embedder: Embedder,
  cacheDirectory: string | undefined,
): Promise<TopicVectors> {
  const subjects = subjectsOf(cast);
  const entry = cacheEntry(cacheDirectory, 'topics', [embedder.id, [...lesson.probe], subjects], TopicVectors);
  const saved = await entry.read();
  if (saved) return saved;

  const phrases = [...subjects.personas, ...subjects.categories].flat();
  const embedded = await embedAll(embedder, phrases);
  // Bare phrases differ from messages in ways that they all share. Their own centre takes that out.
  const centre = centreOf(embedded);
  const directions = embedded.map((vector) => directionFrom(centre, vector));
  const take = ({ length }: string[]): Float32Array[] => directions.splice(0, length);
  const vectors = { personas: subjects.personas.map(take), categories: subjects.categories.map(take) };
  return entry.write(vectors);
}

/** Half the nearest few phrases, half the subject as a whole. */
function likeness(message: Float32Array, phrases: Float32Array[]): number {
  if (phrases.length === 0) return 0;
  return (nearness(message, phrases) + dot(message, unit(centreOf(phrases)))) / 2;
}

export function fitByMeaning(message: Float32Array, byWords: Fit, topics: TopicVectors, lesson: Lesson): Fit {
  const score = (kind: keyof Fit): number[] =>
    topics[kind].map((phrases, index) => {
      const share = likeness(message, phrases) / lesson.paraphrase;
      const meaning = Math.min(1, Math.max(0, (share - CHANCE) / (SQUARE - CHANCE)));
      return MEANING * meaning + (1 - MEANING) * (byWords[kind][index] ?? 0);
    });
  return { personas: score('personas'), categories: score('categories') };
}
