import { join } from 'node:path';
import { ensureFile } from './cache.js';
import { download } from './hub.js';
import { serve } from './serve.js';

const [model = '', folder = ''] = process.argv.slice(2);

serve<string[], Float32Array[]>(async (progress) => {
  const { env, pipeline } = await import('@huggingface/transformers');
  for (const file of ['config.json', 'tokenizer.json', 'tokenizer_config.json']) {
    await ensureFile(join(folder, file), () => download(model, file));
  }
  const weights = 'onnx/model_quantized.onnx';
  await ensureFile(join(folder, weights), () =>
    download(model, weights, { onBytes: (done, total) => progress('Downloading the embedding model', done, total) }),
  );

  env.allowRemoteModels = false;
  env.useFSCache = false;
  // One thread: a short text gains nothing from more, and there is then no pool to spin on idle cores.
  const extract = await pipeline('feature-extraction', folder, {
    dtype: 'q8',
    session_options: { intraOpNumThreads: 1, interOpNumThreads: 1 },
  });

  // One text at a time: the model quantises activations over its whole input, so a batch would shift each vector.
  // It also lets a live message slip in between the texts of a long import.
  return async (texts) => {
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const output = await extract(text, { pooling: 'mean', normalize: true });
      vectors.push(output.data as Float32Array);
    }
    return vectors;
  };
});
