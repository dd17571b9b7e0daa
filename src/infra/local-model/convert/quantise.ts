export type Bits = 4 | 8;

/** This many neighbouring weights share a scale. */
export const BLOCK_SIZE = 32;

/** A bfloat16 is the upper half of a float32. */
export function widen(weights: Uint16Array): Float32Array {
  const wide = new Uint32Array(weights.length);
  for (let index = 0; index < weights.length; index++) wide[index] = (weights[index] as number) << 16;
  return new Float32Array(wide.buffer);
}

/**
 * The layout of onnxruntime's MatMulNBits: the levels, low bits first, then a float32 scale for each block.
 * A weight is `(level - 2 ** (bits - 1)) * scale`.
 */
export function quantise(weights: Float32Array, bits: Bits): Uint8Array {
  const zero = 2 ** (bits - 1);
  const levelBytes = (weights.length * bits) / 8;
  const packed = new Uint8Array(levelBytes + (weights.length / BLOCK_SIZE) * 4);
  const scales = new Float32Array(packed.buffer, levelBytes);

  for (let block = 0; block < scales.length; block++) {
    const start = block * BLOCK_SIZE;
    let extreme = 0;
    for (let index = start; index < start + BLOCK_SIZE; index++) {
      const weight = weights[index] as number;
      if (Math.abs(weight) > Math.abs(extreme)) extreme = weight;
    }
    // There is one more level below zero than above it. A signed scale gives that level to the largest weight.
    scales[block] = extreme / -zero;
    const inverse = extreme === 0 ? 0 : -zero / extreme;
    for (let index = start; index < start + BLOCK_SIZE; index++) {
      const level = Math.min(2 * zero - 1, ((weights[index] as number) * inverse + zero + 0.5) | 0);
      if (bits === 8) packed[index] = level;
      else packed[index >> 1] = (packed[index >> 1] as number) | (level << ((index & 1) * 4));
    }
  }
  return packed;
}
