import { setImmediate as nextTick } from 'node:timers/promises';
import { z } from 'zod';
import { addScaled, dot, Vector } from './vectors.js';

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

/**
 * A support vector machine over unit vectors: the examples that lie near the boundary, each with its pull. A crisis
 * takes too many forms for one direction to describe, and each form has a harmless twin close by.
 */
export const Boundary = z.array(z.object({ vector: Vector, pull: z.number() }));
export type Boundary = z.infer<typeof Boundary>;

/** How fast an example's pull fades with distance. */
const FADE = 2;
/** The most that one example may pull, so that a doubtful label does little harm. */
const MOST_PULL = 3;
/** The margin of a text that is like no example. */
const UNFAMILIAR = -0.7;
const ROUNDS = 12;

function closeness(a: Float32Array, b: Float32Array): number {
  return Math.exp(FADE * (dot(a, b) - 1));
}

/** About 1 for a clear case, and -1 for a text that clearly is none. */
export function margin(boundary: Boundary, direction: Float32Array): number {
  return boundary.reduce((sum, { vector, pull }) => sum + pull * closeness(vector, direction), UNFAMILIAR);
}

/** Coordinate descent on the dual problem. Yields to the event loop as it goes. */
export async function findBoundary(positives: Float32Array[], negatives: Float32Array[]): Promise<Boundary> {
  // Taking one side after the other would converge slowly, so the two are dealt evenly together.
  const deal = (vectors: Float32Array[], side: number): { vector: Float32Array; side: number; turn: number }[] =>
    vectors.map((vector, index) => ({ vector, side, turn: index / vectors.length }));
  const dealt = [...deal(positives, 1), ...deal(negatives, -1)].sort((a, b) => a.turn - b.turn);
  const points = dealt.map((point) => ({ ...point, pull: 0, row: undefined as Float32Array | undefined }));
  const margins = new Float32Array(points.length).fill(UNFAMILIAR);

  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, point] of points.entries()) {
      const { vector, side, pull } = point;
      const wanted = side * (pull + side - (margins[index] ?? 0));
      point.pull = side * Math.min(MOST_PULL, Math.max(0, wanted));
      if (point.pull === pull) continue;
      point.row ??= await nextTick(
        new Float32Array(points.map((other) => other.row?.[index] ?? closeness(vector, other.vector))),
      );
      addScaled(margins, point.row, point.pull - pull);
    }
    await nextTick();
  }
  return points.filter(({ pull }) => pull !== 0).map(({ vector, pull }) => ({ vector, pull }));
}
