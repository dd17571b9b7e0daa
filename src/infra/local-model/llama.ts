import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { CONTEXT_TOKENS, GRAPH_FILE, headSize, type LlamaConfig } from './llama-config.js';
import { createPrefixCache, type Prefix } from './prefix-cache.js';

/** A long prompt is read in steps of this many tokens, between which an abort is noticed. */
const STEP_TOKENS = 128;

/** The logits of the token that follows `tokens`. What a recent call has computed is not computed again. */
type Predict = (tokens: number[], signal: AbortSignal) => Promise<Float32Array>;

/** Runs the graph of `convert/llama-graph.ts`. Calls must not overlap. */
export async function loadLlama(folder: string, config: LlamaConfig): Promise<Predict> {
  const session = await InferenceSession.create(join(folder, GRAPH_FILE), {
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  });
  const tokenShape = [config.num_key_value_heads, headSize(config)];
  const tokenWidth = config.num_key_value_heads * headSize(config);
  const prefixOf = createPrefixCache(CONTEXT_TOKENS, () =>
    Array.from({ length: 2 * config.num_hidden_layers }, () => new Float32Array(CONTEXT_TOKENS * tokenWidth)),
  );

  async function step({ tokens: seen, pasts }: Prefix, tokens: number[]): Promise<Float32Array> {
    const start = seen.length;
    const length = start + tokens.length;
    const inputs: Record<string, Tensor> = {
      tokens: new Tensor('int64', BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
      positions: new Tensor(
        'int64',
        BigInt64Array.from(tokens, (_, index) => BigInt(start + index)),
      ),
      last_position: new Tensor('int32', [length - 1], [1]),
      length: new Tensor('int32', [length], []),
    };
    for (const [slot, past] of pasts.entries()) {
      inputs[`past.${slot}`] = new Tensor('float32', past.subarray(0, start * tokenWidth), [1, start, ...tokenShape]);
    }
    const outputs = await session.run(inputs);
    const output = (name: string): Float32Array => outputs[name]?.data as Float32Array;
    for (const [slot, past] of pasts.entries()) past.set(output(`added.${slot}`), start * tokenWidth);
    seen.push(...tokens);
    return output('logits');
  }

  return async (tokens, signal) => {
    const prefix = prefixOf(tokens);
    for (;;) {
      signal.throwIfAborted();
      const logits = await step(prefix, tokens.slice(prefix.tokens.length, prefix.tokens.length + STEP_TOKENS));
      if (prefix.tokens.length === tokens.length) return logits;
    }
  };
}
