import { CONTEXT_TOKENS, headSize, type LlamaConfig } from '../llama-config.js';
import { OnnxGraph } from './onnx.js';
import { type Bits, BLOCK_SIZE } from './quantise.js';

const EMBEDDINGS = 'model.embed_tokens.weight';
/** Multiply in 8-bit integers, which is several times faster than widening the weights. */
const INT8_ARITHMETIC = 4;
const SWAP_HEADS_AND_POSITIONS = { perm: [0, 2, 1, 3] };

function rotaryTable(config: LlamaConfig, wave: (angle: number) => number): Float32Array {
  const pairs = headSize(config) / 2;
  return Float32Array.from({ length: CONTEXT_TOKENS * pairs }, (_, index) =>
    wave(Math.floor(index / pairs) / config.rope_theta ** ((index % pairs) / pairs)),
  );
}

/**
 * The Llama architecture in onnxruntime's operators, over weight files that are named after their tensors.
 * In: `tokens`, their `positions`, `last_position`, `length` and `past.N`, where N counts each layer's keys and values.
 * Out: `logits` for the last token, and in `added.N` only what the new tokens add to `past.N`, because every output is
 * copied into JavaScript and the whole past is hundreds of megabytes.
 */
export function llamaGraph(config: LlamaConfig, bitsOf: (tensor: string) => Bits): Uint8Array {
  const { hidden_size: width, intermediate_size: innerWidth, vocab_size: vocabulary } = config;
  const keyWidth = config.num_key_value_heads * headSize(config);
  const graph = new OnnxGraph();
  const tokens = graph.input('tokens', 'int64');
  const positions = graph.input('positions', 'int64');
  const lengths = [graph.input('last_position', 'int32'), graph.input('length', 'int32')];
  const rotary = [Math.cos, Math.sin].map((wave) =>
    graph.constant([CONTEXT_TOKENS, headSize(config) / 2], rotaryTable(config, wave)),
  );

  function scales(tensor: string, rows: number, columns: number): string {
    return graph.stored([rows, columns / BLOCK_SIZE], 'float32', tensor, (rows * columns * bitsOf(tensor)) / 8);
  }

  function project(input: string, tensor: string, from: number, to: number): string {
    const bits = bitsOf(tensor);
    const levels = graph.stored([to, from / BLOCK_SIZE, (BLOCK_SIZE * bits) / 8], 'uint8', tensor);
    const attributes = { K: from, N: to, bits, block_size: BLOCK_SIZE, accuracy_level: INT8_ARITHMETIC };
    return graph.node('com.microsoft:MatMulNBits', [input, levels, scales(tensor, to, from)], attributes);
  }

  function embed(): string {
    const bits = bitsOf(EMBEDDINGS);
    const levels = graph.stored([vocabulary, (width * bits) / 8], 'uint8', EMBEDDINGS);
    const inputs = [levels, tokens, scales(EMBEDDINGS, vocabulary, width)];
    return graph.node('com.microsoft:GatherBlockQuantized', inputs, { bits, block_size: BLOCK_SIZE });
  }

  function normalise(input: string, tensor: string): string {
    const gain = graph.stored([width], 'float32', tensor);
    return graph.node('SimplifiedLayerNormalization', [input, gain], { epsilon: config.rms_norm_eps, axis: -1 });
  }

  function attend(input: string, layer: number): string {
    const weights = (part: string): string => `model.layers.${layer}.self_attn.${part}_proj.weight`;
    const slots = [2 * layer, 2 * layer + 1];
    const attended = graph.node(
      'com.microsoft:GroupQueryAttention',
      [
        project(input, weights('q'), width, width),
        project(input, weights('k'), width, keyWidth),
        project(input, weights('v'), width, keyWidth),
        ...slots.map((slot) =>
          graph.node('Transpose', [graph.input(`past.${slot}`, 'float32')], SWAP_HEADS_AND_POSITIONS),
        ),
        ...lengths,
        ...rotary,
      ],
      { num_heads: config.num_attention_heads, kv_num_heads: config.num_key_value_heads, do_rotary: 1 },
      [`attended.${layer}`, ...slots.map((slot) => `present.${slot}`)],
    );
    for (const slot of slots) {
      const added = graph.node('Gather', [`present.${slot}`, positions], { axis: 2 });
      graph.output(`added.${slot}`, graph.node('Transpose', [added], SWAP_HEADS_AND_POSITIONS));
    }
    return project(attended, weights('o'), width, width);
  }

  function feedForward(input: string, layer: number): string {
    const weights = (part: string): string => `model.layers.${layer}.mlp.${part}_proj.weight`;
    const gate = project(input, weights('gate'), width, innerWidth);
    const opened = graph.node('Mul', [gate, graph.node('Sigmoid', [gate])]);
    const inner = graph.node('Mul', [opened, project(input, weights('up'), width, innerWidth)]);
    return project(inner, weights('down'), innerWidth, width);
  }

  let state = embed();
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const forAttention = normalise(state, `model.layers.${layer}.input_layernorm.weight`);
    state = graph.node('Add', [state, attend(forAttention, layer)]);
    const forFeedForward = normalise(state, `model.layers.${layer}.post_attention_layernorm.weight`);
    state = graph.node('Add', [state, feedForward(forFeedForward, layer)]);
  }
  const last = graph.node('Gather', [state, graph.constant([1], BigInt64Array.of(-1n))], { axis: 1 });
  const logits = project(normalise(last, 'model.norm.weight'), EMBEDDINGS, width, vocabulary);
  graph.output('logits', logits);
  return graph.encode();
}
