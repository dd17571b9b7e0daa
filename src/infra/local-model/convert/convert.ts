import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import type { Progress } from '../../../ports/model.js';
import { ensureFile } from '../cache.js';
import { download } from '../hub.js';
import { GRAPH_FILE, LlamaConfig } from '../llama-config.js';
import { llamaGraph } from './llama-graph.js';
import { type Bits, quantise, widen } from './quantise.js';
import { listTensors } from './safetensors.js';

/** So that one tensor arrives while another is quantised. */
const AT_ONCE = 3;

/**
 * Turns the maker's weights into a quantised ONNX model, a tensor at a time as they arrive. The raw weights never
 * reach the disk, and a download that was cut off goes on from the tensors that are there.
 */
export async function convert(model: string, folder: string, bits: Bits, progress: Progress): Promise<void> {
  for (const file of ['config.json', 'tokenizer.json', 'tokenizer_config.json']) {
    await ensureFile(join(folder, file), () => download(model, file));
  }
  const config = LlamaConfig.parse(JSON.parse(await readFile(join(folder, 'config.json'), 'utf8')));
  // The feed-forward layers are most of the weights, and suffer least from having few bits.
  const bitsOf = (tensor: string): Bits => (tensor.includes('.mlp.') ? bits : 8);

  const tensors = await listTensors(model);
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  const received = new Map<string, number>();
  const task = `Downloading ${basename(model)}`;
  function report(tensor: string, bytes: number): void {
    received.set(tensor, bytes);
    const done = [...received.values()].reduce((sum, each) => sum + each);
    if (done < total) progress(task, done, total);
  }

  const limit = pLimit(AT_ONCE);
  const saved = tensors.map(({ name, shape, bytes, read }) =>
    limit(async () => {
      await ensureFile(join(folder, basename(name)), async () => {
        const weights = widen(await read((count) => report(name, count)));
        return shape.length === 1 ? new Uint8Array(weights.buffer) : quantise(weights, bitsOf(name));
      });
      report(name, bytes);
    }),
  );
  await Promise.all(saved).finally(limit.clearQueue);
  await ensureFile(join(folder, GRAPH_FILE), async () => llamaGraph(config, bitsOf));
  progress(task, total, total);
}
