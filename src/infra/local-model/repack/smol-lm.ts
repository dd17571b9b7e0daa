// SmolLM2 as its maker describes it, in llama.cpp's words.

import { z } from 'zod';
import { download } from '../hub.js';
import type { Value } from './gguf.js';

const Config = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
});
const Tokenizer = z.object({
  added_tokens: z.array(z.object({ id: z.int() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
});
const TokenizerConfig = z.object({ chat_template: z.string() });

const TOKEN_TYPE = { normal: 1, control: 3 };

const NAMES = Object.entries({
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
});

export function renamed(tensor: string): string {
  return NAMES.reduce((name, [theirs, ours]) => name.replace(theirs, ours), tensor);
}

interface Description {
  metadata: Record<string, Value>;
  /** Takes a tensor by its new name. */
  reorder(tensor: string, weights: Float32Array): Float32Array;
}

export async function describe(model: string): Promise<Description> {
  const read = async (file: string): Promise<unknown> => JSON.parse(String(await download(model, file)));
  const config = Config.parse(await read('config.json'));
  const tokenizer = Tokenizer.parse(await read('tokenizer.json'));
  const { chat_template } = TokenizerConfig.parse(await read('tokenizer_config.json'));
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  const types = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id } of tokenizer.added_tokens) types[id] = TOKEN_TYPE.control;
  const width = config.hidden_size;
  const head = width / config.num_attention_heads;

  return {
    metadata: {
      'general.architecture': 'llama',
      'general.name': model,
      'llama.context_length': config.max_position_embeddings,
      'llama.embedding_length': width,
      'llama.feed_forward_length': config.intermediate_size,
      'llama.block_count': config.num_hidden_layers,
      'llama.attention.head_count': config.num_attention_heads,
      'llama.attention.head_count_kv': config.num_key_value_heads,
      'llama.attention.layer_norm_rms_epsilon': { float: config.rms_norm_eps },
      'llama.rope.freq_base': { float: config.rope_theta },
      'tokenizer.ggml.model': 'gpt2',
      'tokenizer.ggml.pre': 'smollm',
      'tokenizer.ggml.tokens': tokens,
      'tokenizer.ggml.token_type': types,
      'tokenizer.ggml.merges': tokenizer.model.merges,
      'tokenizer.ggml.bos_token_id': config.bos_token_id,
      'tokenizer.ggml.eos_token_id': config.eos_token_id,
      'tokenizer.ggml.add_bos_token': false,
      'tokenizer.chat_template': chat_template,
    },
    // For rotary positions the maker pairs the two halves of a head, and llama.cpp pairs neighbours.
    reorder(tensor, weights) {
      if (!/attn_[qk]\./.test(tensor)) return weights;
      const paired = new Float32Array(weights.length);
      for (let row = 0; row < weights.length / width; row++) {
        const from = row - (row % head) + ((row % head) >> 1) + (row % 2) * (head / 2);
        paired.set(weights.subarray(from * width, (from + 1) * width), row * width);
      }
      return paired;
    },
  };
}
