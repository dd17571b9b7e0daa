// Run after changing assets/signals/examples or how they are learned: npx tsx scripts/write-signal-lesson.ts
import { rm } from 'node:fs/promises';
import { createLocalEmbedder } from '../src/infra/local-model/embedder.js';
import { loadLesson, SHIPPED_LESSONS } from '../src/routing/signals/lesson.js';

const embedder = createLocalEmbedder({ directory: process.env.COTERIE_MODELS_DIR, progress: () => {} });
try {
  await rm(SHIPPED_LESSONS, { recursive: true, force: true });
  await loadLesson(embedder, SHIPPED_LESSONS);
} finally {
  await embedder.close();
}
