// Run after changing assets/signals, the training code, or a built-in cast's topics or examples: npm run learn
import { rm, writeFile } from 'node:fs/promises';
import { builtInCasts, loadCast } from '../src/cast/load.js';
import { createLocalEmbedder } from '../src/infra/local-model/embedder.js';
import { NGRAM_WEIGHTS_FILE } from '../src/routing/english/ngrams.js';
import { loadTopicVectors } from '../src/routing/signals/topics.js';
import { loadSignalModel, SHIPPED_CACHE } from '../src/routing/signals/training.js';
import { trainNgrams } from './train-ngrams.js';

await writeFile(NGRAM_WEIGHTS_FILE, `${JSON.stringify(await trainNgrams())}\n`);

const embedder = createLocalEmbedder({ directory: process.env.COTERIE_MODELS_DIR, progress: () => {} });
try {
  await rm(SHIPPED_CACHE, { recursive: true, force: true });
  const model = await loadSignalModel(embedder, SHIPPED_CACHE);
  for (const name of await builtInCasts()) {
    await loadTopicVectors(await loadCast(name), model, embedder, SHIPPED_CACHE);
  }
} finally {
  await embedder.close();
}
