// Prints the figures in bench/README.md, after "npm run build": npx tsx bench/built-in-model.ts 1.7B
import { execFileSync } from 'node:child_process';
import { createEmbedder, createModel } from '../src/app/models.js';
import { readSettings } from '../src/app/settings.js';

const VOICE = 'You are Kofi, a calm coach who listens for what lies under the words and answers at length. '.repeat(14);
const settings = readSettings({
  COTERIE_BUILT_IN_MODEL: process.argv[2],
  COTERIE_MODELS_DIR: process.env.COTERIE_MODELS_DIR,
});

async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  const result = await work();
  console.log(`${name}: ${Math.round(performance.now() - started)} ms`, result ?? '');
}

const model = await createModel(settings, () => {});
await time('start', model.prepare);
for (const question of ['should I move to Porto?', 'what should I pack?']) {
  const messages = [
    { role: 'system', content: VOICE } as const,
    { role: 'user', content: `Dana: Kofi, ${question}` } as const,
  ];
  await time('reply', () => model.complete({ purpose: 'reply', messages, maxTokens: 40, temperature: 0 }));
}
console.log(execFileSync('ps', ['-o', 'rss,time,comm', '--ppid', String(process.pid)], { encoding: 'utf8' }));

const embedder = (await createEmbedder(settings, () => {}))!;
await embedder.embed(['first use']);
await time('100 embeddings, one by one', async () => {
  for (let count = 0; count < 100; count++) await embedder.embed(['Kofi, should I move to Porto?']);
});
