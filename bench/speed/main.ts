// npm run bench -- [MEASURE...]

import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import build from '../../test/support/build.js';
import { markdownTable } from '../support/table.js';
import { type Figure, HEADING, holds, rowOf, timed } from './figures.js';
import { firstWords } from './first-words.js';
import { knowledge } from './knowledge.js';
import { latency } from './latency.js';
import { memory } from './memory.js';
import { prompts } from './prompts.js';
import { routing } from './routing.js';
import { scale } from './scale.js';

const QUICK = {
  'first-words': firstWords,
  latency,
  scale: () => scale('embedded'),
  'scale-servers': () => scale('servers'),
  routing,
  knowledge,
  prompts,
};
const MEASURES: Record<string, () => Promise<Figure[]>> = {
  ...QUICK,
  memory: () => memory('embedded'),
  'memory-servers': () => memory('servers'),
};

const [names] = new Command('npm run bench --')
  .addArgument(new Argument('[measures...]').choices(Object.keys(MEASURES)).default(Object.keys(QUICK)))
  .parse().processedArgs;

build();

const figures: Figure[] = [];
for (const name of names) {
  console.error(`Measuring ${name}…`);
  const ms = await timed(async () => figures.push(...(await MEASURES[name]!())));
  console.error(`That took ${Math.round(ms / 1000)} s.`);
}
console.log(markdownTable([HEADING, ...figures.map(rowOf)]));
console.log(`\n${cpus().length} cores, ${cpus()[0]?.model}, Node ${process.versions.node}`);
process.exitCode = figures.every(holds) ? 0 : 1;
