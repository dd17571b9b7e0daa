import { openBackend } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';
import { loadCast } from '../../src/cast/load.js';
import type { Cast } from '../../src/domain/cast.js';
import { loadKnowledge } from '../../src/features/learning/guide.js';
import { rankInsights } from '../../src/features/learning/insights/use.js';
import { starterPlaybooks } from '../../src/features/learning/records.js';
import { Insight, knowledgeId } from '../../src/features/learning/schemas.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import { systemClock } from '../../src/ports/clock.js';
import { scratchFolder } from '../support/backends.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import { type Figure, interleaved, timed } from './figures.js';

const SPACE = 'test:space';
/** About what a space has after a thousand conversations, were every insight strong enough to use. */
const BASE = { insights: 1000, playbooks: 20 };
const ROUNDS = 300;

/** Fills a store, and returns what a guided turn asks of it. */
async function queryAt(defer: Defer, cast: Cast, times: number): Promise<() => Promise<number>> {
  const settings = readSettings({ COTERIE_DATA_DIR: scratchFolder(defer) });
  const { store, close } = await openBackend(settings, createMonitor({ level: 'warn', format: 'plain' }));
  defer(close);
  const scope = { space: SPACE, cast: cast.id };
  const row = (key: string) => ({ ...scope, id: knowledgeId(scope, key), key, createdAt: 0, updatedAt: 0 });
  const archetypes = [null, ...cast.starters.archetypes.map(({ key }) => key)];
  const insights = Array.from({ length: times * BASE.insights }, (_, n) => {
    const archetype = archetypes[n % archetypes.length];
    const category = cast.categories[Math.floor(n / archetypes.length) % cast.categories.length]!.id;
    const claim = { type: 'pattern', text: `Lesson ${n}.`, source: 'model', confidence: 0.71 + (n % 29) / 100 };
    return Insight.parse({ ...row(`i${n}`), topic: `t${n}`, archetype, category, ...claim });
  });
  await store.insights.put(...insights);
  const starter = starterPlaybooks(SPACE, cast)[0]!;
  for (let n = 0; n < times * BASE.playbooks; n++) {
    await store.playbooks.put({ ...starter, ...row(`p${n}`), origin: 'learned' });
  }
  const moment = { ...scope, archetype: starter.archetype, category: cast.categories[0].id, stage: cast.stages[0].id };
  return () =>
    timed(async () => {
      await loadKnowledge(store, SPACE, cast);
      const found = await rankInsights({ store, clock: systemClock }, moment);
      if (found.length === 0) throw new Error('No insight was found, so the time would mean nothing.');
    });
}

export function knowledge(): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const cast = await loadCast('friends');
    const [baseline, value] = await interleaved(ROUNDS, [
      await queryAt(defer, cast, 1),
      await queryAt(defer, cast, 10),
    ]);
    const measure = 'Knowledge query, 10× the insights and playbooks (embedded)';
    return [{ measure, value: value!, baseline: baseline!, unit: 'ms', target: { atMost: 2 } }];
  });
}
