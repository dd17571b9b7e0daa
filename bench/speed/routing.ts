import { createEmbedder } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { openSignals } from '../../src/app/signals.js';
import { loadCast } from '../../src/cast/load.js';
import { progressBar } from '../../src/cli/shared/output.js';
import { allFlagsBut } from '../../src/domain/channel.js';
import { MINUTE } from '../../src/domain/time.js';
import { FEATURES } from '../../src/features/list.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import { dryRun } from '../../src/turn/dry-run.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import { type Figure, interleaved, timed } from './figures.js';
import { sentence } from './talk.js';

const WARM_UP = 10;
const ROUNDS = 60;

const settingsWith = (embeddings: string) =>
  readSettings({ COTERIE_EMBEDDINGS: embeddings, COTERIE_MODELS_DIR: process.env.COTERIE_MODELS_DIR });

let written = 0;

/** It names nobody, so that every step of routing runs. */
function message(sentences: number): string {
  return Array.from({ length: sentences }, () => sentence(written++)).join(' ');
}

/** Gives the trial that times a decision on a message of so many sentences. */
async function decider(embeddings: string, defer: Defer): Promise<(sentences: number) => () => Promise<number>> {
  const cast = await loadCast('friends');
  const monitor = createMonitor({ level: 'warn', format: 'plain' });
  const { reader, close } = await openSignals(settingsWith(embeddings), monitor, progressBar());
  defer(close);
  await reader.prepare(cast);
  const settings = { mode: 'dedicated', pacing: 'instant', flags: allFlagsBut([]) } as const;
  const decide = dryRun({ features: FEATURES, cast, settings, signals: reader, hasRouter: false, random: Math.random });
  return (sentences) => () => {
    const said = { author: { id: 'alice', name: 'alice' }, text: message(sentences), at: written * MINUTE };
    return timed(() => decide(said));
  };
}

/** A decision without the router model, beside the one embedding that it cannot do without. */
export function routing(): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const embedder = (await createEmbedder(settingsWith('local'), progressBar()))!;
    defer(embedder.close);
    const [byMeaning, byWords] = [await decider('local', defer), await decider('off', defer)];
    const embedding = (): Promise<number> => timed(() => embedder.embed([message(2)]));
    const trials = [embedding, byMeaning(2), byMeaning(20), byWords(2), byWords(20)];
    await interleaved(WARM_UP, trials);
    const [embed, short, long, shortWords, longWords] = await interleaved(ROUNDS, trials);
    const longer = { unit: 'ms', target: { atMost: 10 } };
    return [
      { measure: 'A routing decision, against embedding its message', value: short!, baseline: embed!, unit: 'ms' },
      { measure: 'A decision at ten times the length', value: long!, baseline: short!, ...longer },
      {
        measure: 'A decision at ten times the length: embeddings off',
        value: longWords!,
        baseline: shortWords!,
        ...longer,
      },
    ];
  });
}
