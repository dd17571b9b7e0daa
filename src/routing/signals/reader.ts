import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import { messageOf } from '../../domain/errors.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import type { Embedder } from '../../ports/model.js';
import type { Monitor } from '../../ports/monitor.js';
import { createCooldown, within } from '../../util/async.js';
import { readWords, signalsByWords } from '../english/signals.js';
import { addMeaning } from './meaning.js';
import type { TopicVectors } from './topics.js';
import { castKey, loadTopicVectors } from './topics.js';
import type { Lesson } from './training.js';
import { loadLesson } from './training.js';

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

const DEADLINE = 2 * SECOND;
/** After this many failed reads in a row, or a failed load, the embedder is left alone for `REST`. */
const PATIENCE = 3;
const REST = MINUTE;
/** An answer that had to do without meaning is kept only for the rest of its turn. */
const FALLBACK_KEPT = 10 * SECOND;
const REMEMBERED_ANSWERS = 500;

export function createSignalReader(parts: {
  embedder: Embedder | undefined;
  monitor: Monitor;
  cacheDirectory?: string;
}): SignalReader {
  const { embedder, monitor, cacheDirectory } = parts;
  if (!embedder) return { read: async (text, cast) => signalsByWords(text, cast), prepare: async () => {} };

  const understand = understandingOf(embedder, cacheDirectory);
  const answers = new LRUCache<string, Promise<Signals>>({ max: REMEMBERED_ANSWERS });
  const cooldown = createCooldown(REST);
  let ready = false;
  let failures = 0;
  let reported = false;

  const rest = (error: unknown): void => {
    cooldown.begin();
    if (!reported) monitor.event('wordsOnly', { cause: messageOf(error) });
    reported = true;
  };

  const prepare = async (cast: Cast): Promise<void> => {
    try {
      await understand(cast);
      ready = true;
    } catch (error) {
      rest(error);
    }
  };

  const readWithMeaning = async (text: string, cast: Cast, key: string): Promise<Signals> => {
    const reading = readWords(text, cast);
    try {
      const signals = await within(
        DEADLINE,
        understand(cast).then((understanding) => addMeaning(reading, cast, understanding)),
      );
      failures = 0;
      reported = false;
      return signals;
    } catch (error) {
      if (++failures >= PATIENCE) rest(error);
      answers.set(key, Promise.resolve(reading.signals), { ttl: FALLBACK_KEPT });
      return reading.signals;
    }
  };

  return {
    prepare,
    async read(text, cast) {
      const key = createHash('sha256').update(castKey(cast)).update(text).digest('base64');
      const remembered = answers.get(key);
      if (remembered) return remembered;
      if (cooldown.lasts()) return signalsByWords(text, cast);
      if (!ready) {
        void prepare(cast);
        return signalsByWords(text, cast);
      }
      const answer = readWithMeaning(text, cast, key);
      answers.set(key, answer);
      return answer;
    },
  };
}
