import { z } from 'zod';

/** Less than the models can take: on a CPU, every token of the prompt adds to the wait. */
export const CONTEXT_TOKENS = 2048;

/** Written last, so a folder that has it is complete. */
export const GRAPH_FILE = 'model.onnx';

/** A model's config.json. The literals are what the graph assumes. */
export const LlamaConfig = z.object({
  model_type: z.literal('llama'),
  tie_word_embeddings: z.literal(true),
  rope_scaling: z.null(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  vocab_size: z.int(),
  eos_token_id: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
});
export type LlamaConfig = z.infer<typeof LlamaConfig>;

export function headSize(config: LlamaConfig): number {
  return config.hidden_size / config.num_attention_heads;
}
