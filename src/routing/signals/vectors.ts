import { z } from 'zod';
import type { Embedder } from '../../ports/model.js';

/** Small enough for any endpoint, and for a message to get its turn between two batches. */
const BATCH = 64;

export const Vector = z.custom<Float32Array>((value) => value instanceof Float32Array);

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Adds `factor` times `vector` to `target`, in place. */
export function addScaled(target: Float32Array, vector: Float32Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + factor * (vector[i] ?? 0);
}

export function average(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

export function centreOf(vectors: Float32Array[]): Float32Array {
  const centre = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addScaled(centre, vector, 1 / vectors.length);
  return centre;
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** Some embedders crowd every text into a narrow cone. Seen from its centre, all of them have much the same scale. */
export function directionFrom(centre: Float32Array, vector: Float32Array): Float32Array {
  if (vector.length !== centre.length) throw new Error('The embedding model has changed the size of its vectors.');
  const offset = vector.slice();
  addScaled(offset, centre, -1);
  return unit(offset);
}

export async function embedAll(embedder: Embedder, texts: string[]): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (let start = 0; start < texts.length; start += BATCH) {
    vectors.push(...(await embedder.embed(texts.slice(start, start + BATCH))));
  }
  if (vectors.length !== texts.length || !vectors.every((vector) => dot(vector, vector) > 0)) {
    throw new Error('The embedding model returned missing or empty vectors.');
  }
  return vectors;
}
