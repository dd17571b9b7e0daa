import { LRUCache } from 'lru-cache';
import { castKey } from '../../cast/subjects.js';
import type { Cast } from '../../domain/cast.js';
import type { Embedder } from '../../ports/model.js';
import { type Lesson, loadLesson } from './lesson.js';
import { loadTopicVectors, type TopicVectors } from './topic-meaning.js';

const REMEMBERED_CASTS = 20;

/** All that is needed to read a message to one cast by its meaning. */
export interface Understanding {
  embedder: Embedder;
  lesson: Lesson;
  topics: TopicVectors;
}

/** Loads the lesson once, and each cast's topics once. What failed to load is tried again at the next call. */
export function understandingOf(
  embedder: Embedder,
  cacheDirectory: string | undefined,
): (cast: Cast) => Promise<Understanding> {
  let learning: Promise<Lesson> | undefined;
  const casts = new LRUCache<string, Understanding, Cast>({
    max: REMEMBERED_CASTS,
    async fetchMethod(_, __, { context: cast }) {
      learning ??= loadLesson(embedder, cacheDirectory).catch((error: unknown) => {
        learning = undefined;
        throw error;
      });
      const lesson = await learning;
      return { embedder, lesson, topics: await loadTopicVectors(cast, lesson, embedder, cacheDirectory) };
    },
  });
  return (cast) => casts.forceFetch(castKey(cast), { context: cast });
}
