const BYTE_MAX = 127;

/** The vectors of one index, by slot: a byte for each dimension, and a bit for each to find the near ones quickly. */
export interface Vectors {
  set(slot: number, packed: string | null): void;
  /** The cosine. Undefined where the slot has no vector of the query's size. */
  similarity(slot: number, query: Float32Array): number | undefined;
  /** About `count` slots whose vectors' signs are most like the query's. */
  near(query: Float32Array, count: number): number[];
  bytes(): number;
}

export function packVector(vector: Float32Array): string {
  const scale = BYTE_MAX / vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Buffer.from(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer).toString('base64');
}

function signsOf(vector: Float32Array | Int8Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  for (let i = 0; i < vector.length; i++) signs[i >> 5] = (signs[i >> 5] ?? 0) | (Number((vector[i] ?? 0) > 0) << i);
  return signs;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Blocks, so that growing copies nothing. Most scopes are small, so a block is too. */
const BLOCK = 64;

interface Block {
  values: Int8Array;
  signs: Int32Array;
  /** 0 for an empty slot. */
  lengths: Float32Array;
}

export function createVectors(): Vectors {
  const blocks: (Block | undefined)[] = [];
  let size = 0;
  let words = 0;

  function differences({ signs }: Block, place: number, query: Int32Array): number {
    let sum = 0;
    for (let i = 0, at = place * query.length; i < query.length; i++) {
      sum += countBits((signs[at + i] as number) ^ (query[i] as number));
    }
    return sum;
  }

  return {
    set(slot, packed) {
      const [number, place] = [Math.floor(slot / BLOCK), slot % BLOCK];
      const given = new Int8Array(Buffer.from(packed ?? '', 'base64'));
      size ||= given.length;
      words = Math.ceil(size / 32);
      if (given.length === 0 && !blocks[number]) return;
      const vector = given.length === size ? given : new Int8Array(size);
      const block = blocks[number] ?? {
        values: new Int8Array(BLOCK * size),
        signs: new Int32Array(BLOCK * words),
        lengths: new Float32Array(BLOCK),
      };
      blocks[number] = block;
      block.values.set(vector, place * size);
      block.signs.set(signsOf(vector), place * words);
      let squares = 0;
      for (const value of vector) squares += value * value;
      block.lengths[place] = Math.sqrt(squares);
    },

    similarity(slot, query) {
      const block = blocks[Math.floor(slot / BLOCK)];
      const length = block?.lengths[slot % BLOCK];
      if (!block || !length || query.length !== size) return undefined;
      const { values } = block;
      let sum = 0;
      for (let i = 0, at = (slot % BLOCK) * size; i < query.length; i++) {
        sum += (values[at + i] as number) * (query[i] as number);
      }
      return sum / length;
    },

    near(query, count) {
      if (query.length !== size) return [];
      const signs = signsOf(query);
      const distances = new Uint16Array(blocks.length * BLOCK).fill(size + 1);
      const tally = new Uint32Array(size + 1);
      blocks.forEach((block, number) => {
        for (let place = 0; block && place < BLOCK; place++) {
          if (!block.lengths[place]) continue;
          const distance = differences(block, place, signs);
          distances[number * BLOCK + place] = distance;
          tally[distance] = (tally[distance] as number) + 1;
        }
      });
      let furthest = 0;
      for (let within = tally[0] ?? 0; within < count && furthest < size; ) within += tally[++furthest] ?? 0;
      const slots: number[] = [];
      // Of those at the furthest distance, the latest are taken.
      let atTheEdge = count;
      for (let slot = distances.length - 1; slot >= 0; slot--) {
        const distance = distances[slot] as number;
        if (distance < furthest || (distance === furthest && atTheEdge-- > 0)) slots.push(slot);
      }
      return slots;
    },

    bytes: () => blocks.length * BLOCK * (size + 4 * words + 4),
  };
}
