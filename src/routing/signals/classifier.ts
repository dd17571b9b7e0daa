import { setImmediate as nextTick } from 'node:timers/promises';
import { addScaled, dot } from './vectors.js';

/** Logistic regression over unit vectors. */
interface Classifier {
  weights: Float32Array;
  bias: number;
}

const STEPS = 60;
const RATE = 12;
const BIAS_RATE = 1;
const MOMENTUM = 0.85;
/** Draws the weights towards zero, since there are few examples for so many dimensions. */
const DECAY = 0.001;

export function logOdds({ weights, bias }: Classifier, vector: Float32Array): number {
  return bias + dot(weights, vector);
}

export function probability(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/** Gradient descent in which both sides weigh the same. Yields to the event loop between steps. */
export async function train(positives: Float32Array[], negatives: Float32Array[]): Promise<Classifier> {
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
