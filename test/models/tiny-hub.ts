import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const CONTROL_TOKENS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

const TINY_CONFIG = {
  model_type: 'llama',
  tie_word_embeddings: true,
  rope_scaling: null,
  hidden_size: 64,
  intermediate_size: 96,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: CONTROL_TOKENS.length + LETTERS.length,
  // Not a token that it has, so it never stops by itself.
  eos_token_id: 99,
  rms_norm_eps: 1e-5,
  rope_theta: 10_000,
} as const;

const TOKENIZER = {
  added_tokens: CONTROL_TOKENS.map((content, id) => ({ id, content, special: true })),
  normalizer: null,
  pre_tokenizer: null,
  post_processor: null,
  decoder: { type: 'Fuse' },
  model: {
    type: 'BPE',
    vocab: Object.fromEntries([...CONTROL_TOKENS, ...LETTERS].map((token, id) => [token, id])),
    merges: [],
    unk_token: 'z',
  },
};

function safetensors(): Buffer {
  const shapes: Record<string, number[]> = {
    'model.embed_tokens.weight': [TINY_CONFIG.vocab_size, 64],
    'model.norm.weight': [64],
  };
  const layer = {
    input_layernorm: [64],
    post_attention_layernorm: [64],
    'self_attn.q_proj': [64, 64],
    'self_attn.k_proj': [32, 64],
    'self_attn.v_proj': [32, 64],
    'self_attn.o_proj': [64, 64],
    'mlp.gate_proj': [96, 64],
    'mlp.up_proj': [96, 64],
    'mlp.down_proj': [64, 96],
  };
  for (const index of [0, 1]) {
    for (const [name, shape] of Object.entries(layer)) shapes[`model.layers.${index}.${name}.weight`] = shape;
  }

  const header: Record<string, unknown> = { __metadata__: { format: 'pt' } };
  let count = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    const start = count;
    count += shape.reduce((a, b) => a * b);
    header[name] = { dtype: 'BF16', shape, data_offsets: [2 * start, 2 * count] };
  }
  const floats = Float32Array.from({ length: count }, (_, index) => Math.sin(index * index) / 2);
  const weights = Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer),
    json,
    Buffer.from(weights.buffer),
  ]);
}

/** A model hub on loopback whose every model is the same untrained Llama of a few kilobytes. */
export async function startTinyHub() {
  const files: Record<string, Buffer> = {
    'config.json': Buffer.from(JSON.stringify(TINY_CONFIG)),
    'tokenizer.json': Buffer.from(JSON.stringify(TOKENIZER)),
    'tokenizer_config.json': Buffer.from('{}'),
    'model.safetensors': safetensors(),
  };
  const server = createServer((request, response) => {
    const file = files[request.url!.split('/').at(-1)!];
    const trouble = hub.trouble(++hub.requests);
    if (!file || trouble === 'refuse') return void response.writeHead(403).end();
    if (trouble === 'portal') return void response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in');
    const [from, to] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const body = to ? file.subarray(from, to + 1) : file;
    response.writeHead(to ? 206 : 200, { 'content-length': body.length });
    if (!trouble) return void response.end(body);
    response.write(body.subarray(0, body.length / 2), () => trouble === 'drop' && response.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  const hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: 0,
    trouble: (_request: number): 'refuse' | 'portal' | 'drop' | 'stall' | undefined => undefined,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return hub;
}
