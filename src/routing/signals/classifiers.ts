import { setImmediate as nextTick } from 'node:timers/promises';
import { z } from 'zod';
import { addScaled, dot, Vector } from './vectors.js';

// The two classifiers that are trained on embeddings. Both take unit vectors.

interface LogisticModel {
  weights: Float32Array;
  bias: number;
}

const STEPS = 60;
const RATE = 12;
const BIAS_RATE = 1;
const MOMENTUM = 0.85;
/** L2 regularisation, since there are few examples for so many dimensions. */
const DECAY = 0.001;

export function logOdds({ weights, bias }: LogisticModel, vector: Float32Array): number {
  return bias + dot(weights, vector);
}

export function probability(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/** Logistic regression by gradient descent, with both classes weighted equally. Yields to the event loop between steps. */
export async function trainLogistic(positives: Float32Array[], negatives: Float32Array[]): Promise<LogisticModel> {
  const size = positives[0]?.length ?? 0;
  const classifier = { weights: new Float32Array(size), bias: 0 };
  let velocity = new Float32Array(size);
  const sides = [
    { vectors: positives, truth: 1 },
    { vectors: negatives, truth: 0 },
  ];
  for (let step = 0; step < STEPS; step++) {
    velocity = velocity.map((value) => value * MOMENTUM);
    addScaled(velocity, classifier.weights, -DECAY);
    let biasError = 0;
    for (const { vectors, truth } of sides) {
      for (const vector of vectors) {
        const error = (truth - probability(logOdds(classifier, vector))) / (2 * vectors.length);
        addScaled(velocity, vector, error);
        biasError += error;
      }
    }
    addScaled(classifier.weights, velocity, RATE);
    classifier.bias += BIAS_RATE * biasError;
    await nextTick();
  }
  return classifier;
}

/**
 * A support vector machine with an RBF kernel: its support vectors, each with its signed weight, which is cached as
 * `pull`. A linear model is not enough for a crisis, which takes many forms, each close to some harmless message.
 */
export const Svm = z.array(z.object({ vector: Vector, pull: z.number() }));
export type Svm = z.infer<typeof Svm>;

/** How fast the kernel falls with distance. */
const GAMMA = 2;
/** The SVM's C. It bounds each weight, so that one wrong label does little harm. */
const MAX_WEIGHT = 3;
/** The score of a text that is like no example. */
const SVM_BIAS = -0.7;
const ROUNDS = 12;

function kernel(a: Float32Array, b: Float32Array): number {
  return Math.exp(GAMMA * (dot(a, b) - 1));
}

/** About 1 for a clear case, and -1 for a text that clearly is none. */
export function svmScore(svm: Svm, embedding: Float32Array): number {
  return svm.reduce((sum, { vector, pull }) => sum + pull * kernel(vector, embedding), SVM_BIAS);
}

/** Coordinate descent on the dual problem. Yields to the event loop as it goes. */
export async function trainSvm(positives: Float32Array[], negatives: Float32Array[]): Promise<Svm> {
  // The two classes are interleaved, because taking one after the other converges slowly.
  const spread = (
    vectors: Float32Array[],
    label: number,
  ): { vector: Float32Array; label: number; position: number }[] =>
    vectors.map((vector, index) => ({ vector, label, position: index / vectors.length }));
  const interleaved = [...spread(positives, 1), ...spread(negatives, -1)].sort((a, b) => a.position - b.position);
  const points = interleaved.map((point) => ({ ...point, pull: 0, row: undefined as Float32Array | undefined }));
  const margins = new Float32Array(points.length).fill(SVM_BIAS);

  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, point] of points.entries()) {
      const { vector, label, pull } = point;
      const wanted = label * (pull + label - (margins[index] ?? 0));
      point.pull = label * Math.min(MAX_WEIGHT, Math.max(0, wanted));
      if (point.pull === pull) continue;
      point.row ??= await nextTick(
        new Float32Array(points.map((other) => other.row?.[index] ?? kernel(vector, other.vector))),
      );
      addScaled(margins, point.row, point.pull - pull);
    }
    await nextTick();
  }
  return points.filter(({ pull }) => pull !== 0).map(({ vector, pull }) => ({ vector, pull }));
}
