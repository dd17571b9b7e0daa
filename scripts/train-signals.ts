// Run after changing assets/signals, how it is learned, or a built-in cast's topics or examples: npm run learn
import { rm, writeFile } from 'node:fs/promises';
import { builtInCasts, loadCast } from '../src/cast/load.js';
import { createLocalEmbedder } from '../src/infra/local-model/embedder.js';
import { WORDING_FILE } from '../src/routing/english/ngrams.js';
import { loadTopicVectors } from '../src/routing/signals/topics.js';
import { loadLesson, SHIPPED_LESSONS } from '../src/routing/signals/training.js';
import { learnWording } from './train-ngrams.js';

await writeFile(WORDING_FILE, `${JSON.stringify(await learnWording())}\n`);

const embedder = createLocalEmbedder({ directory: process.env.COTERIE_MODELS_DIR, progress: () => {} });
try {
  await rm(SHIPPED_LESSONS, { recursive: true, force: true });
  const lesson = await loadLesson(embedder, SHIPPED_LESSONS);
  for (const name of await builtInCasts()) {
    await loadTopicVectors(await loadCast(name), lesson, embedder, SHIPPED_LESSONS);
  }
} finally {
  await embedder.close();
}
