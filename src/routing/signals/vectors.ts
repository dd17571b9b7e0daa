import { z } from 'zod';
import type { Embedder } from '../../ports/model.js';

/** Small enough for any endpoint, and so that a live message waits for one batch at most. */
const BATCH = 64;
const NEAREST = 3;
const BYTE_MAX = 127;

/** Stored with one byte for each dimension, which moves a similarity by less than 0.01. */
export const Vector = z.codec(
  z.object({ step: z.number(), bytes: z.base64() }),
  z.custom<Float32Array>((value) => value instanceof Float32Array),
  {
    decode: ({ step, bytes }) => scaled(new Float32Array(new Int8Array(Buffer.from(bytes, 'base64'))), step),
    encode(vector) {
      const step = Math.max(...vector.map(Math.abs)) / BYTE_MAX;
      const bytes = Int8Array.from(vector, (value) => Math.round(value / step));
      return { step, bytes: Buffer.from(bytes.buffer).toString('base64') };
    },
  },
);

function scaled(vector: Float32Array, factor: number): Float32Array {
  const result = new Float32Array(vector.length);
  addScaled(result, vector, factor);
  return result;
}

/** Training spends nearly all its time here. Two sums let the processor work on both at once. */
export function dot(a: Float32Array, b: Float32Array): number {
  let even = a.length % 2 === 1 ? (a.at(-1) as number) * (b.at(-1) as number) : 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += (a[i - 1] as number) * (b[i - 1] as number);
    odd += (a[i] as number) * (b[i] as number);
  }
  return even + odd;
}

/** Adds `factor` times `vector` to `target`, in place. */
export function addScaled(target: Float32Array, vector: Float32Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + factor * (vector[i] ?? 0);
}

export function average(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** The mean similarity to the few nearest of `others`. */
export function nearestSimilarity(vector: Float32Array, others: Float32Array[]): number {
  const similarities = others.map((other) => dot(vector, other)).sort((a, b) => b - a);
  return average(similarities.slice(0, NEAREST));
}

export function centreOf(vectors: Float32Array[]): Float32Array {
  const centre = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addScaled(centre, vector, 1 / vectors.length);
  return centre;
}

export function unit(vector: Float32Array): Float32Array {
  return scaled(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
}

/** Subtracts the centre and normalises. Some embedders make all texts similar, and this gives them all one scale. */
export function centred(centre: Float32Array, vector: Float32Array): Float32Array {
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
