import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cast } from '../../domain/cast.js';
import { messageOf } from '../../domain/errors.js';
import type { Signals } from '../../domain/signals.js';
import type { Embedder } from '../../ports/model.js';
import type { Monitor } from '../../ports/monitor.js';
import { type Lesson, loadLesson } from './lesson.js';
import { addMeaning } from './meaning.js';
import { castKey } from './subjects.js';
import { loadTopicVectors, type TopicVectors } from './topic-meaning.js';
import { readWords, signalsByWords } from './words.js';

export interface SignalReader {
  /**
   * Words and meaning together. Never rejects: words alone if embeddings are off, failing, not loaded yet,
   * or take over 2 s. Remembers its last few hundred answers, so asking twice costs nothing.
   */
  read(text: string, cast: Cast): Promise<Signals>;
  /**
   * Loads the embedder and the examples' and the cast's vectors. Never rejects; on failure emits `wordsOnly`
   * once, and later reads try again now and then.
   */
  prepare(cast: Cast): Promise<void>;
}

const DEADLINE_MS = 2000;
/** After this many failed reads in a row, or a failed load, the embedder is left alone for `REST_MS`. */
const PATIENCE = 3;
const REST_MS = 60_000;
/** An answer that had to do without meaning is kept only for the rest of its turn. */
const FALLBACK_TTL_MS = 10_000;
const REMEMBERED_ANSWERS = 500;
const REMEMBERED_CASTS = 20;

function beforeDeadline<Value>(work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Embedding took over ${DEADLINE_MS} ms.`)), DEADLINE_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function createSignalReader(parts: {
  embedder: Embedder | undefined;
  monitor: Monitor;
  cacheDirectory?: string;
}): SignalReader {
  const { embedder, monitor, cacheDirectory } = parts;
  if (!embedder) return { read: async (text, cast) => signalsByWords(text, cast), prepare: async () => {} };

  const answers = new LRUCache<string, Promise<Signals>>({ max: REMEMBERED_ANSWERS });
  const casts = new LRUCache<string, Promise<TopicVectors>>({ max: REMEMBERED_CASTS });
  let loading: Promise<Lesson> | undefined;
  let ready: Lesson | undefined;
  let failures = 0;
  let restUntil = 0;
  let reported = false;

  const rest = (error: unknown): void => {
    restUntil = Date.now() + REST_MS;
    if (!reported) monitor.event('wordsOnly', { cause: messageOf(error) });
    reported = true;
  };

  const topicsOf = (cast: Cast, lesson: Lesson): Promise<TopicVectors> => {
    const key = castKey(cast);
    const topics =
      casts.get(key) ??
      loadTopicVectors(cast, lesson, embedder, cacheDirectory).catch((error: unknown) => {
        casts.delete(key);
        throw error;
      });
    casts.set(key, topics);
    return topics;
  };

  const prepare = async (cast: Cast): Promise<void> => {
    try {
      loading ??= loadLesson(embedder, cacheDirectory);
      const lesson = await loading;
      await topicsOf(cast, lesson);
      ready = lesson;
    } catch (error) {
      loading = undefined;
      rest(error);
    }
  };

  const readWithMeaning = async (text: string, cast: Cast, lesson: Lesson, key: string): Promise<Signals> => {
    const reading = readWords(text, cast);
    try {
      const signals = await beforeDeadline(
        topicsOf(cast, lesson).then((topics) => addMeaning(reading, cast, { embedder, lesson, topics })),
      );
      failures = 0;
      reported = false;
      return signals;
    } catch (error) {
      if (++failures >= PATIENCE) rest(error);
      answers.set(key, Promise.resolve(reading.signals), { ttl: FALLBACK_TTL_MS });
      return reading.signals;
    }
  };

  return {
    prepare,
    async read(text, cast) {
      const key = createHash('sha256').update(castKey(cast)).update(text).digest('base64');
      const remembered = answers.get(key);
      if (remembered) return remembered;
      const resting = Date.now() < restUntil;
      if (resting || !ready) {
        if (!resting && !loading) void prepare(cast);
        return signalsByWords(text, cast);
      }
      const answer = readWithMeaning(text, cast, ready, key);
      answers.set(key, answer);
      return answer;
    },
  };
}
