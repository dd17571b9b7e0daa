import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import { messageOf } from '../../domain/errors.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import type { Embedder } from '../../ports/model.js';
import type { Monitor } from '../../ports/monitor.js';
import { createCooldown, within } from '../../util/async.js';
import { analyseWords, signalsByWords } from '../english/signals.js';
import { addMeaning } from './meaning.js';
import type { TopicVectors } from './topics.js';
import { castKey, loadTopicVectors } from './topics.js';
import type { SignalModel } from './training.js';
import { loadSignalModel } from './training.js';

const CACHED_CASTS = 20;

/** What it takes to read one cast's messages with embeddings. */
export interface CastModel {
  embedder: Embedder;
  model: SignalModel;
  topics: TopicVectors;
}

/** Loads the classifiers once, and each cast's topics once. What failed to load is tried again at the next call. */
export function castModelLoader(
  embedder: Embedder,
  cacheDirectory: string | undefined,
): (cast: Cast) => Promise<CastModel> {
  let loading: Promise<SignalModel> | undefined;
  const casts = new LRUCache<string, CastModel, Cast>({
    max: CACHED_CASTS,
    async fetchMethod(_, __, { context: cast }) {
      loading ??= loadSignalModel(embedder, cacheDirectory).catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      const model = await loading;
      return { embedder, model, topics: await loadTopicVectors(cast, model, embedder, cacheDirectory) };
    },
  });
  return (cast) => casts.forceFetch(castKey(cast), { context: cast });
}

export interface SignalReader {
  /**
   * By words and by meaning, which is to say with embeddings. Never rejects: words alone if embeddings are off, failing, not loaded yet,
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
/** After this many failed reads in a row, or a failed load, the embedder is not used for `COOLDOWN`. */
const MAX_FAILURES = 3;
const COOLDOWN = MINUTE;
/** A result by words alone is cached just long enough for the rest of its turn to see the same one. */
const FALLBACK_TTL = 10 * SECOND;
const CACHED_RESULTS = 500;

export function createSignalReader(parts: {
  embedder: Embedder | undefined;
  monitor: Monitor;
  cacheDirectory?: string;
}): SignalReader {
  const { embedder, monitor, cacheDirectory } = parts;
  if (!embedder) return { read: async (text, cast) => signalsByWords(text, cast), prepare: async () => {} };

  const loadCastModel = castModelLoader(embedder, cacheDirectory);
  const answers = new LRUCache<string, Promise<Signals>>({ max: CACHED_RESULTS });
  const cooldown = createCooldown(COOLDOWN);
  let ready = false;
  let failures = 0;
  let reported = false;

  const backOff = (error: unknown): void => {
    cooldown.begin();
    if (!reported) monitor.event('wordsOnly', { cause: messageOf(error) });
    reported = true;
  };

  const prepare = async (cast: Cast): Promise<void> => {
    try {
      await loadCastModel(cast);
      ready = true;
    } catch (error) {
      backOff(error);
    }
  };

  const readWithMeaning = async (text: string, cast: Cast, key: string): Promise<Signals> => {
    const analysis = analyseWords(text, cast);
    try {
      const signals = await within(
        DEADLINE,
        loadCastModel(cast).then((castModel) => addMeaning(analysis, cast, castModel)),
      );
      failures = 0;
      reported = false;
      return signals;
    } catch (error) {
      if (++failures >= MAX_FAILURES) backOff(error);
      answers.set(key, Promise.resolve(analysis.signals), { ttl: FALLBACK_TTL });
      return analysis.signals;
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
