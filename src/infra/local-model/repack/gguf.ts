// The file that llama.cpp reads: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

/** For each weight. At 4 and 8, a block of neighbours also shares a scale. */
export type Bits = 4 | 8 | 32;
export type Value = string | boolean | number | { float: number } | string[] | Int32Array;

export interface Tensor {
  name: string;
  shape: number[];
  bits: Bits;
}

const BLOCK = 32;
const ALIGNMENT = 32;
const VERSION = 3;
const TENSOR_TYPE = { 32: 0, 4: 2, 8: 8 };
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };

const bytes = ({ buffer }: ArrayBufferView): Buffer => Buffer.from(buffer);
const uint32 = (value: number): Buffer => bytes(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytes(BigUint64Array.of(BigInt(value)));
const string = (text: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const aligned = (size: number): number => Math.ceil(size / ALIGNMENT) * ALIGNMENT;

function encode(value: Value): Buffer[] {
  if (typeof value === 'string') return [uint32(VALUE_TYPE.string), string(value)];
  if (typeof value === 'boolean') return [uint32(VALUE_TYPE.boolean), Buffer.of(Number(value))];
  if (typeof value === 'number') return [uint32(VALUE_TYPE.uint32), uint32(value)];
  if ('float' in value) return [uint32(VALUE_TYPE.float32), bytes(Float32Array.of(value.float))];
  const [type, items] = Array.isArray(value)
    ? [VALUE_TYPE.string, value.map(string)]
    : [VALUE_TYPE.int32, [bytes(value)]];
  return [uint32(VALUE_TYPE.array), uint32(type), uint64(value.length), ...items];
}

function sizeOf(weights: number, bits: Bits): number {
  return aligned((weights * bits) / 8 + (bits === 32 ? 0 : (2 * weights) / BLOCK));
}

/** The start of the file, and where in the file each tensor then begins and ends. */
export function layOut<Each extends Tensor>(
  metadata: Record<string, Value>,
  tensors: Each[],
): { header: Buffer; placed: (Each & { start: number; end: number })[] } {
  let end = 0;
  const placed = tensors.map((tensor) => {
    const start = end;
    const weights = tensor.shape.reduce((a, b) => a * b);
    end += sizeOf(weights, tensor.bits);
    return { ...tensor, start, end };
  });
  const entries = Object.entries(metadata);
  const unpadded = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(VERSION),
    uint64(tensors.length),
    uint64(entries.length),
    ...entries.flatMap(([key, value]) => [string(key), ...encode(value)]),
    ...placed.flatMap(({ name, shape, bits, start }) => [
      string(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(TENSOR_TYPE[bits]),
      uint64(start),
    ]),
  ]);
  const size = aligned(unpadded.length);
  return {
    header: Buffer.concat([unpadded], size),
    placed: placed.map((tensor) => ({ ...tensor, start: size + tensor.start, end: size + tensor.end })),
  };
}

/** Node 20 has no Float16Array. */
function float16(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + Math.round(Math.abs(value) * (1 << (10 - exponent))));
}

/** As F32, Q8_0 or Q4_0. A block of those two is a scale, then the multiple of it that is nearest to each weight. */
export function pack(weights: Float32Array, bits: Bits): Buffer {
  if (bits === 32) return Buffer.concat([bytes(weights)], sizeOf(weights.length, bits));
  const packed = Buffer.alloc(sizeOf(weights.length, bits));
  const zero = 2 ** (bits - 1);
  const level = (index: number, inverse: number): number =>
    Math.min(2 * zero - 1, ((weights[index] as number) * inverse + zero + 0.5) | 0);
  for (let start = 0, at = 0; start < weights.length; start += BLOCK) {
    let extreme = 0;
    for (let index = start; index < start + BLOCK; index++) {
      if (Math.abs(weights[index] as number) > Math.abs(extreme)) extreme = weights[index] as number;
    }
    // There is one more level below zero than above it. A signed scale gives that level to the largest weight.
    at = packed.writeUInt16LE(float16(extreme / -zero), at);
    const inverse = extreme === 0 ? 0 : -zero / extreme;
    for (let index = start; index < start + (BLOCK * bits) / 8; index++) {
      const first = level(index, inverse);
      packed[at++] = bits === 8 ? first - zero : first | (level(index + BLOCK / 2, inverse) << 4);
    }
  }
  return packed;
}
