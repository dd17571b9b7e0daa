// npx tsx bench/recall.ts
// Search among 60,000 memories against 6,000. Each size is searched in a process of its own, so that its memory shows.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { terminalPerson, terminalPlace } from '../adapters/terminal/platform.js';
import { readSettings } from '../src/app/settings.js';
import { withCore } from '../src/cli/shared/headless.js';
import type { Core } from '../src/core/core.js';
import { MINUTE } from '../src/domain/time.js';
import { importMessages } from '../src/features/memory/import.js';
import { lookUp } from '../src/features/memory/recall.js';
import { createIndexes } from '../src/features/memory/search/indexes.js';
import { shareEmbedder } from '../src/model/embedder.js';

const SIZES = [6000, 60_000];
const SEARCHES = 300;
const VOCABULARY = 20_000;
const DIMENSIONS = 384;
const PLACE = terminalPlace();

let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Word frequencies fall off as they do in a language. */
const sentence = (words: number): string =>
  Array.from({ length: words }, () => `w${Math.floor(VOCABULARY ** random())}`).join(' ');

/** Random vectors of the built-in embedder's size stand in for it, so that its time is no part of the figures. */
function inStore(folder: string, work: (core: Core) => Promise<void>): Promise<void> {
  const vector = (): Float32Array =>
    new Float32Array(DIMENSIONS).map(() => (random() - 0.5) * Math.sqrt(12 / DIMENSIONS));
  const embedder = shareEmbedder({ id: 'random', embed: async (texts) => texts.map(vector), close: async () => {} });
  return withCore(readSettings({ COTERIE_DATA_DIR: folder, COTERIE_EMBEDDINGS: 'off' }), (core) =>
    work({ ...core, memory: { embedder, indexOf: createIndexes(core.store, embedder.id) } }),
  );
}

async function fill(core: Core, size: number): Promise<void> {
  for (let start = 0; start < size; start += 200) {
    const messages = Array.from({ length: 200 }, (_, n) => ({
      id: `m${start + n}`,
      author: terminalPerson(`Person${n % 9}`),
      text: sentence(14),
      at: (start + n) * MINUTE + Math.floor((start + n) / 25) * 60 * MINUTE,
    }));
    await importMessages(core, PLACE, messages);
  }
}

async function measure(core: Core): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const times: number[] = [];
  for (let n = 0; n <= SEARCHES; n++) {
    const startedAt = performance.now();
    if ((await lookUp(core, PLACE, sentence(6), 10)).length !== 10) throw new Error('A search found too little.');
    times.push(performance.now() - startedAt);
    await letOthersRun();
  }
  const [first, ...later] = times;
  const median = later.sort((a, b) => a - b)[SEARCHES / 2];
  console.log(
    JSON.stringify([first, median, process.memoryUsage().rss / 2 ** 20, delays.percentile(99) / 1e6, delays.max / 1e6]),
  );
}

const [given] = process.argv.slice(2);
if (given) await inStore(given, measure);
else {
  const results: number[][] = [];
  for (const size of SIZES) {
    const folder = mkdtempSync(join(tmpdir(), 'coterie-recall-'));
    try {
      await inStore(folder, (core) => fill(core, size));
      const output = execFileSync(process.execPath, [...process.execArgv, process.argv[1], folder]);
      results.push(JSON.parse(output.toString()));
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
  const measures = [
    'First search, which builds the index (ms)',
    'Later searches, median (ms)',
    'Resident memory (MB)',
    'Event-loop delay, 99th percentile (ms)',
    'Event-loop delay, longest (ms)',
  ];
  console.log(`| Measure | ${SIZES.join(' | ')} | Ratio |\n| --- | --- | --- | --- |`);
  measures.forEach((name, n) => {
    const [few, many] = results.map((result) => result[n]);
    console.log(`| ${name} | ${few.toFixed(1)} | ${many.toFixed(1)} | ${(many / few).toFixed(1)} |`);
  });
}
