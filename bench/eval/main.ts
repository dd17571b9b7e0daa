// npm run eval -- DIRECTORY [PART...]
import { parseArgs } from 'node:util';
import { createEmbedder } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { loadCast } from '../../src/cast/load.js';
import { progressBar } from '../../src/cli/shared/output.js';
import { CoterieError, UsageError } from '../../src/domain/errors.js';
import { modelFolder } from '../../src/infra/local-model/cache.js';
import { evaluateAddress } from './address.js';
import type { Finding } from './data.js';
import { evaluateDoubt } from './doubt.js';
import { strictReader } from './reader.js';
import { evaluateRecall } from './recall.js';
import { evaluateRouting } from './routing.js';
import { evaluateSignals } from './signals.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'string', default: '10' }, 'held-out-misses': { type: 'boolean', default: false } },
});
const [directory = '', ...chosen] = positionals;
const cast = await loadCast('friends');
const settings = readSettings(process.env);
const embedder = await createEmbedder(settings, progressBar());
const reader = strictReader(embedder, modelFolder(settings.COTERIE_MODELS_DIR, 'signals'));

const PARTS: Record<string, () => Promise<Finding[]>> = {
  doubt: () => evaluateDoubt(directory, cast, reader),
  address: () => evaluateAddress(directory, cast),
  signals: () => evaluateSignals(directory, cast, reader),
  routing: () => evaluateRouting(directory, cast, reader),
  recall: () => evaluateRecall(directory),
};

function print(findings: Finding[]): void {
  console.log('| Measure | Result | Baseline | Target |\n| --- | --- | --- | --- |');
  for (const { measure, result, baseline, target } of findings)
    console.log(`| ${measure} | ${result} | ${baseline} | ${target} |`);
  for (const { measure, misses, heldOut } of findings) {
    if (heldOut && !values['held-out-misses']) continue;
    const shown = misses.slice(0, Number(values.misses));
    if (shown.length > 0) console.log(`\n${measure}: ${shown.length} of ${misses.length} misses`);
    for (const miss of shown) console.log(`  ${miss.replaceAll('\n', ' / ')}`);
  }
}

try {
  if (!directory || chosen.some((part) => !(part in PARTS))) {
    throw new UsageError(
      `Usage: npm run eval -- DIRECTORY [${Object.keys(PARTS).join(' ')}] [--misses N] [--held-out-misses]`,
    );
  }
  const findings: Finding[] = [];
  for (const [part, evaluate] of Object.entries(PARTS)) {
    if (chosen.length === 0 || chosen.includes(part)) findings.push(...(await evaluate()));
  }
  print(findings);
} catch (error) {
  console.error(error instanceof CoterieError ? error.message : error);
  process.exitCode = 2;
} finally {
  await embedder?.close();
}
