import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { InferenceSession, Tensor } from 'onnxruntime-node';

/** All the positions that the model has. */
const MOST_TOKENS = 512;

/** The mean of the tokens' states, at unit length. */
function pool({ data, dims }: Tensor): Float32Array {
  const width = dims.at(-1) as number;
  const sums = new Float64Array(width);
  for (let index = 0; index < data.length; index++) {
    sums[index % width] = (sums[index % width] as number) + (data[index] as number);
  }
  const length = Math.hypot(...sums);
  return Float32Array.from(sums, (sum) => sum / length);
}

/** Runs a BERT-style sentence encoder. */
export async function loadEncoder(folder: string, weights: string): Promise<(text: string) => Promise<Float32Array>> {
  const read = async (file: string): Promise<object> => JSON.parse(await readFile(join(folder, file), 'utf8'));
  const tokenizer = new Tokenizer(await read('tokenizer.json'), await read('tokenizer_config.json'));
  // One thread: a short text gains nothing from more, and there is then no pool to spin on idle cores.
  const session = await InferenceSession.create(join(folder, weights), { intraOpNumThreads: 1, interOpNumThreads: 1 });

  return async (text) => {
    const tokens = BigInt64Array.from(tokenizer.encode(text).ids.slice(0, MOST_TOKENS), BigInt);
    const row = (values: BigInt64Array): Tensor => new Tensor('int64', values, [1, values.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: row(tokens),
      attention_mask: row(tokens.map(() => 1n)),
      token_type_ids: row(tokens.map(() => 0n)),
    });
    return pool(states as Tensor);
  };
}
