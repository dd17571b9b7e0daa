import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const CONTROL_TOKENS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];
/** GPT-2's spelling of each byte, which moves the unprintable ones up to U+0100. */
const printable = (byte: number) => byte > 32 && byte !== 173 && (byte < 127 || byte > 160);
let moved = 256;
const BYTES = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(printable(byte) ? byte : moved++));
const TOKENS = [...CONTROL_TOKENS, ...BYTES, 'QQ'];

const TINY_CONFIG = {
  hidden_size: 64,
  intermediate_size: 96,
  max_position_embeddings: 4096,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  bos_token_id: 1,
  eos_token_id: 2,
  rms_norm_eps: 1e-5,
  rope_theta: 10_000,
};

const TOKENIZER = {
  added_tokens: CONTROL_TOKENS.map((content, id) => ({ id, content })),
  model: { vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])), merges: ['Q Q'] },
};

const CHAT_TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

function safetensors(): Buffer {
  const shapes: Record<string, number[]> = {
    'model.embed_tokens.weight': [TOKENS.length, 64],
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
  // All tokens but small letters are faint, so it writes only those, and never stops by itself.
  const strength = (index: number) => (/^[a-z]$/.test(TOKENS[index >> 6] ?? 'a') ? 2 : 0.01);
  const floats = Float32Array.from({ length: count }, (_, index) => Math.sin(index * index) * strength(index));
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
    'tokenizer_config.json': Buffer.from(JSON.stringify({ chat_template: CHAT_TEMPLATE })),
    'model.safetensors': safetensors(),
  };
  const server = createServer((request, response) => {
    const file = files[request.url!.split(/[/?]/).findLast((part) => part.includes('.'))!];
    const trouble = hub.trouble(++hub.requests);
    if (!file || trouble === 'refuse') return void response.writeHead(403).end();
    if (trouble === 'portal') return void response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in');
    const [from, to] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const body = to ? file.subarray(from, to + 1) : file;
    response.writeHead(to ? 206 : 200, { 'content-length': body.length, 'accept-ranges': 'bytes' });
    if (!trouble) return void response.end(body);
    response.write(body.subarray(0, body.length / 2), () => trouble === 'drop' && response.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  const hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: 0,
    /** By name, in every repository. It has no GGUF until a test adds one. */
    files,
    trouble: (_request: number): 'refuse' | 'portal' | 'drop' | 'stall' | undefined => undefined,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return hub;
}
