import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Embedder } from '../../ports/model.js';
import { packagePath } from '../../util/package.js';
import { Boundary, findBoundary, logOdds, train } from './classifiers.js';
import type { Example, Learned } from './examples.js';
import { LEARNED, readExamples, readParaphrases, teaches } from './examples.js';
import { average, centreOf, directionFrom, dot, embedAll, nearness, Vector } from './vectors.js';

/** Part of every file's name. Raise it when the way of learning changes. */
const FORMAT = 2;

/** What the default embedder makes of the examples and the built-in casts ships ready-made, for a quick first start. */
export const SHIPPED_LESSONS = packagePath('assets', 'signals', 'trained');

interface CacheEntry<Value> {
  /** Undefined for a file that is missing or damaged. */
  read(): Promise<Value | undefined>;
  /** Resolves to what `read` will give, rounding included, so that every start decides alike. */
  write(value: Value): Promise<Value>;
}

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

/** The place on disk for whatever is computed from `inputs`. With no directory, nothing is kept. */
export function cacheEntry<Value>(
  directory: string | undefined,
  kind: string,
  inputs: unknown,
  schema: z.ZodType<Value>,
): CacheEntry<Value> {
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
  const path = directory && join(directory, `${kind}-v${FORMAT}-${hash}.cache`);
  return {
    async read() {
      if (!path) return undefined;
      return readFile(path, 'utf8')
        .then((text) => schema.parse(JSON.parse(text)))
        .catch(() => undefined);
    },
    async write(value) {
      const stored = schema.encode(value);
      if (path) await writeWhole(path, JSON.stringify(stored));
      return schema.parse(stored);
    },
  };
}

/** The signals that one direction describes well enough. */
const Simple = z.enum(LEARNED).exclude(['crisis']);
type Simple = z.infer<typeof Simple>;

/** What the examples teach about one embedder. */
const Lesson = z.object({
  /** The vector of `PROBE`, which shows whether the same model still stands behind the embedder's id. */
  probe: Vector,
  /** The middle of the examples. Every vector is taken as a direction from here. */
  centre: Vector,
  /** How alike two texts that mean the same typically are. Unrelated texts are near 0. */
  paraphrase: z.number(),
  crisis: Boundary,
  classifiers: z.record(Simple, z.object({ weights: Vector, bias: z.number(), examples: z.array(Vector) })),
});
export type Lesson = z.infer<typeof Lesson>;

const PROBE = 'Hello, how is your week going?';
const SAME_MODEL = 0.98;
/** The share of paraphrases that an embedder must pair up. Chance pairs one in sixteen. */
const TRUSTED = 0.6;

/** Nearness to the examples, as a share of that between paraphrases, that counts neither way, and its weight. */
const FAMILIAR = 0.65;
const FAMILIARITY = 4.7;

type Pair = [Float32Array, Float32Array];

/** Constant, random and word-hashing embedders fail this, since the two halves of a pair share no word. */
async function embedParaphrases(embedder: Embedder, paraphrases: string[][]): Promise<Pair[]> {
  const vectors = await embedAll(embedder, paraphrases.flat());
  const pairs = paraphrases.map((_, index) => vectors.slice(2 * index, 2 * index + 2) as Pair);
  const matched = pairs.filter(([text, partner], own) =>
    pairs.every(([, other], index) => index === own || dot(text, partner) > dot(text, other)),
  );
  if (matched.length < TRUSTED * pairs.length) {
    throw new Error(`The embedding model paired only ${matched.length} of ${pairs.length} texts that mean the same.`);
  }
  return pairs;
}

async function trainAll(examples: Example[], vectors: Float32Array[]): Promise<Pick<Lesson, 'crisis' | 'classifiers'>> {
  const sides = (signal: Learned): [positives: Float32Array[], negatives: Float32Array[]] => {
    const sideOf = examples.map((example) => (teaches(example, signal) ? example.label === signal : undefined));
    return [
      vectors.filter((_, index) => sideOf[index] === true),
      vectors.filter((_, index) => sideOf[index] === false),
    ];
  };
  const trained: [Simple, Lesson['classifiers'][Simple]][] = [];
  for (const signal of Simple.options) {
    const [positives, negatives] = sides(signal);
    trained.push([signal, { ...(await train(positives, negatives)), examples: positives }]);
  }
  return {
    crisis: await findBoundary(...sides('crisis')),
    classifiers: Object.fromEntries(trained) as Lesson['classifiers'],
  };
}

/** Learns from the examples, or reads what an earlier start learned. Rejects if the embedder fails or is useless. */
export async function loadLesson(embedder: Embedder, cacheDirectory: string | undefined): Promise<Lesson> {
  const [examples, paraphrases, probes] = await Promise.all([
    readExamples(),
    readParaphrases(),
    embedAll(embedder, [PROBE]),
  ]);
  const probe = centreOf(probes);
  const inputs = [embedder.id, examples, paraphrases];
  const entry = cacheEntry(cacheDirectory, 'lesson', inputs, Lesson);
  for (const place of [entry, cacheEntry(SHIPPED_LESSONS, 'lesson', inputs, Lesson)]) {
    const saved = await place.read();
    if (saved && dot(saved.probe, probe) > SAME_MODEL) return saved;
  }

  const pairs = await embedParaphrases(embedder, paraphrases);
  const vectors = await embedAll(
    embedder,
    examples.map(({ text }) => text),
  );
  const centre = centreOf(vectors);
  const direction = (vector: Float32Array): Float32Array => directionFrom(centre, vector);
  return entry.write({
    probe,
    centre,
    paraphrase: average(pairs.map(([a, b]) => dot(direction(a), direction(b)))),
    ...(await trainAll(examples, vectors.map(direction))),
  });
}

/** A classifier only guesses about text unlike any of its examples, so distance from them counts against a signal. */
export function oddsByMeaning(lesson: Lesson, signal: Simple, direction: Float32Array): number {
  const classifier = lesson.classifiers[signal];
  const familiarity = nearness(direction, classifier.examples) / lesson.paraphrase - FAMILIAR;
  return logOdds(classifier, direction) + FAMILIARITY * familiarity;
}
