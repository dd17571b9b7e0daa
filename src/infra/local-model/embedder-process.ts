import { join } from 'node:path';
import { ensureFile } from './cache.js';
import { download } from './hub.js';
import { serve } from './serve.js';

const [model = '', folder = ''] = process.argv.slice(2);

serve<string[], Float32Array[]>('onnxruntime-node', async (progress) => {
  // Before the download, so that a missing package is reported at once.
  const { loadEncoder } = await import('./encoder.js');
  for (const file of ['tokenizer.json', 'tokenizer_config.json']) {
    await ensureFile(join(folder, file), () => download(model, file));
  }
  const weights = 'onnx/model_quantized.onnx';
  await ensureFile(join(folder, weights), () =>
    download(model, weights, { onBytes: (done, total) => progress('Downloading the embedding model', done, total) }),
  );
  const encode = await loadEncoder(folder, weights);

  // One text at a time: the model quantises activations over its whole input, so a batch would shift each vector.
  // It also lets a live message slip in between the texts of a long import.
  return async (texts) => {
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await encode(text));
    return vectors;
  };
});
