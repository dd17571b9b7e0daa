import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Embedder } from '../../ports/model.js';
import { packagePath } from '../../util/package.js';
import { logOdds, Svm, trainLogistic, trainSvm } from './classifiers.js';
import type { Example, TrainedSignal } from './examples.js';
import { isExampleFor, readExamples, readParaphrases, TRAINED_SIGNALS } from './examples.js';
import { average, centred, centreOf, dot, embedAll, nearestSimilarity, Vector } from './vectors.js';

/** Part of every file's name. Raise it when training changes. */
const FORMAT = 2;

/** Cache files for the default embedder and the built-in casts. They ship with the package, for a quick first start. */
export const SHIPPED_CACHE = packagePath('assets', 'signals', 'trained');

/** Never rejects: on a read-only disk the work is simply done again at the next start. */
async function writeWhole(path: string, text: string): Promise<void> {
  const partial = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, text);
    await rename(partial, path);
  } catch {
    await rm(partial, { force: true }).catch(() => {});
  }
}

/**
 * The value for `inputs` from the cache in `directory` or the shipped one, or else computed and cached. A file that
 * is damaged, or that `isCurrent` refuses, counts as missing. With no directory, nothing is written.
 */
export async function cachedOnDisk<Value>(
  entry: {
    directory: string | undefined;
    kind: string;
    inputs: unknown;
    schema: z.ZodType<Value>;
    isCurrent?: (saved: Value) => boolean;
  },
  compute: () => Promise<Value>,
): Promise<Value> {
  const { directory, kind, inputs, schema, isCurrent = () => true } = entry;
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
  const name = `${kind}-v${FORMAT}-${hash}.cache`;
  for (const folder of directory ? [directory, SHIPPED_CACHE] : [SHIPPED_CACHE]) {
    const saved = await readFile(join(folder, name), 'utf8')
      .then((text) => schema.parse(JSON.parse(text)))
      .catch(() => undefined);
    if (saved && isCurrent(saved)) return saved;
  }
  const stored = schema.encode(await compute());
  if (directory) await writeWhole(join(directory, name), JSON.stringify(stored));
  // Encoding rounds the vectors. The rounded ones are returned, so that the first start decides as later ones do.
  return schema.parse(stored);
}

/** The signals for which logistic regression is enough. */
const LinearSignal = z.enum(TRAINED_SIGNALS).exclude(['crisis']);
type LinearSignal = z.infer<typeof LinearSignal>;

/** The classifiers, trained on one embedder's vectors of the examples. */
const SignalModel = z.object({
  /** The vector of `PROBE`, which shows whether the embedder's id still names the same model. */
  probe: Vector,
  /** The mean of the examples' vectors, on which every vector is centred. */
  centre: Vector,
  /** The mean similarity of two texts that mean the same. Unrelated texts are near 0. */
  paraphrase: z.number(),
  crisis: Svm,
  classifiers: z.record(LinearSignal, z.object({ weights: Vector, bias: z.number(), examples: z.array(Vector) })),
});
export type SignalModel = z.infer<typeof SignalModel>;

const PROBE = 'Hello, how is your week going?';
const SAME_MODEL = 0.98;
/** The share of paraphrases that an embedder must pair up. Chance pairs one in sixteen. */
const MIN_PAIRED = 0.6;

/** Similarity to a signal's examples, as a share of `paraphrase`, adds to the odds above `neutral` and subtracts below. */
const FAMILIARITY = { neutral: 0.65, weight: 4.7 };

type Pair = [Float32Array, Float32Array];

/** Constant, random and word-hashing embedders fail this, since the two halves of a pair share no word. */
async function embedParaphrases(embedder: Embedder, paraphrases: string[][]): Promise<Pair[]> {
  const vectors = await embedAll(embedder, paraphrases.flat());
  const pairs = paraphrases.map((_, index) => vectors.slice(2 * index, 2 * index + 2) as Pair);
  const matched = pairs.filter(([text, partner], own) =>
    pairs.every(([, other], index) => index === own || dot(text, partner) > dot(text, other)),
  );
  if (matched.length < MIN_PAIRED * pairs.length) {
    throw new Error(`The embedding model paired only ${matched.length} of ${pairs.length} texts that mean the same.`);
  }
  return pairs;
}

async function trainAll(
  examples: Example[],
  vectors: Float32Array[],
): Promise<Pick<SignalModel, 'crisis' | 'classifiers'>> {
  const sides = (signal: TrainedSignal): [positives: Float32Array[], negatives: Float32Array[]] => {
    const sideOf = examples.map((example) => (isExampleFor(example, signal) ? example.label === signal : undefined));
    return [
      vectors.filter((_, index) => sideOf[index] === true),
      vectors.filter((_, index) => sideOf[index] === false),
    ];
  };
  const trained: [LinearSignal, SignalModel['classifiers'][LinearSignal]][] = [];
  for (const signal of LinearSignal.options) {
    const [positives, negatives] = sides(signal);
    trained.push([signal, { ...(await trainLogistic(positives, negatives)), examples: positives }]);
  }
  return {
    crisis: await trainSvm(...sides('crisis')),
    classifiers: Object.fromEntries(trained) as SignalModel['classifiers'],
  };
}

/** Trains on the examples, or reads the result from the cache. Rejects if the embedder fails or is useless. */
export async function loadSignalModel(embedder: Embedder, directory: string | undefined): Promise<SignalModel> {
  const [examples, paraphrases, probes] = await Promise.all([
    readExamples(),
    readParaphrases(),
    embedAll(embedder, [PROBE]),
  ]);
  const probe = centreOf(probes);
  const inputs = [embedder.id, examples, paraphrases];
  const isCurrent = (saved: SignalModel): boolean => dot(saved.probe, probe) > SAME_MODEL;
  // The kind is part of the cache file's name, so changing it would make every installation train again.
  return cachedOnDisk({ directory, kind: 'lesson', inputs, schema: SignalModel, isCurrent }, async () => {
    const pairs = await embedParaphrases(embedder, paraphrases);
    const vectors = await embedAll(
      embedder,
      examples.map(({ text }) => text),
    );
    const centre = centreOf(vectors);
    return {
      probe,
      centre,
      paraphrase: average(pairs.map(([a, b]) => dot(centred(centre, a), centred(centre, b)))),
      ...(await trainAll(
        examples,
        vectors.map((vector) => centred(centre, vector)),
      )),
    };
  });
}

/** A classifier only guesses about text unlike any of its examples, so distance from them counts against a signal. */
export function oddsByMeaning(model: SignalModel, signal: LinearSignal, embedding: Float32Array): number {
  const classifier = model.classifiers[signal];
  const familiarity = nearestSimilarity(embedding, classifier.examples) / model.paraphrase - FAMILIARITY.neutral;
  return logOdds(classifier, embedding) + FAMILIARITY.weight * familiarity;
}
