import { isRight, type Played, playScene, readScenes, type Scene, SETS } from '../app/evaluation.js';
import { createModel } from '../app/models.js';
import type { Settings } from '../app/settings.js';
import { openSignals } from '../app/signals.js';
import { loadCast } from '../cast/load.js';
import { UsageError } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { ROUTER_DEADLINE } from '../turn/router.js';
import { progressBar } from './shared/output.js';

type Result = Played & { scene: Scene };

function summary(title: string, results: Result[]): string {
  const share = (test: (result: Result) => boolean): string =>
    `${Math.round((100 * results.filter(test).length) / results.length)}%`;
  const cells = [
    results.length,
    share(({ scene, guess }) => isRight(scene, guess)),
    share(({ scene, decision }) => isRight(scene, decision)),
    share(({ answer }) => answer !== undefined),
  ];
  return `| ${title} | ${cells.join(' | ')} |`;
}

function miss({ scene, decision: { source, speakers }, answer }: Result): string {
  const who = [...new Set(speakers.map(({ persona }) => persona))].join(', ') || 'nobody';
  return `  ${JSON.stringify(scene.text)}: ${source === 'crisis' ? 'a crisis' : who}, by ${answer ? 'the model' : 'the rules'}`;
}

/** Runs the labelled sets against the operator's router model. */
export async function evaluate(settings: Settings, options: { rows: string; misses?: boolean }): Promise<void> {
  if (!/^[1-9]\d*$/.test(options.rows)) throw new UsageError('--rows must be a whole number from 1.');
  const progress = progressBar();
  const model = await createModel(settings, progress);
  if (model.small) {
    await model.close();
    throw new UsageError('A small built-in model is never asked to route. Set up a capable one with "coterie init".');
  }
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'warn', format: 'plain' });
  const { reader: signals, close } = await openSignals(settings, monitor, progress);
  try {
    // The labels name these personas.
    const cast = await loadCast('friends');
    await Promise.all([signals.prepare(cast), model.prepare()]);
    const table = [
      '| Set | Rows | Right by the rules alone | Right with the model | Asked |',
      '| --- | --- | --- | --- | --- |',
    ];
    const all: Result[] = [];
    for (const set of SETS) {
      const scenes = await readScenes(set, Number(options.rows));
      const results: Result[] = [];
      for (const scene of scenes)
        progress(
          set.title,
          results.push({ scene, ...(await playScene({ cast, signals, model }, scene)) }),
          scenes.length,
        );
      table.push(summary(set.title, results));
      all.push(...results);
    }
    const count = (answer: Result['answer']): number => all.filter((result) => result.answer === answer).length;
    const tokens = all.reduce((sum, result) => sum + result.tokens, 0);
    console.log(table.join('\n'));
    console.log(
      `\n${all.length - count(undefined)} calls and ${tokens.toLocaleString('en')} tokens. ${count('unusable')} answers were unusable, and ${count('late')} took over the ${ROUTER_DEADLINE / SECOND} s that a live turn waits. The sets are model-labelled.`,
    );
    const misses = all.filter(({ scene, decision }) => !isRight(scene, decision));
    if (options.misses) console.log(`\nMisses:\n${misses.map(miss).join('\n')}`);
  } finally {
    await Promise.all([close(), model.close()]);
  }
}
