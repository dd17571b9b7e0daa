import { expect, vi } from 'vitest';
import { tidy } from '../../src/app/housekeeping.js';
import { READS } from '../../src/dashboard/api.js';
import { DAY } from '../../src/domain/time.js';
import { comparisonsOf } from '../../src/infra/conditions.js';
import { retrySetAside } from '../../src/jobs/runner.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import { recentPlaces } from '../../src/turn/catch-up.js';
import { serve } from '../dashboard/rig.js';
import { DM, GENERAL, setStage, virtualClock } from '../support/stage.js';

export interface Recorded {
  table: string;
  where: any;
  orderBy: string[];
  descending: boolean;
}

export function shapeOf({ table, where, orderBy }: Recorded) {
  const conditions = comparisonsOf(where).map(({ field, operator }) => `${field} ${operator}`);
  return `${table}: ${conditions.join(', ')}${orderBy.length > 0 ? ` by ${orderBy}` : ''}`;
}

/** Sorting in memory is fine for rows that are named one by one, and for a channel's unanswered messages. */
export function sortsFewRows({ where }: Recorded) {
  return Boolean(where.id?.in) || (where.state?.in !== undefined && !where.state.in.includes('done'));
}

/** Runs turns, commands, sweeps and retention, and returns one query of each shape that they made. */
export async function recordQueries(env: Record<string, string> = {}) {
  const clock = virtualClock();
  const stage = await setStage({ env, clock });
  const { app, core, store, say, run } = stage;
  const spies = TABLE_NAMES.flatMap((table) =>
    ['find', 'count', 'distinct', 'patch', 'update', 'delete'].map((method) => ({
      table,
      method,
      spy: vi.spyOn(store[table] as any, method),
    })),
  );

  await say('Lunch, anyone?', { by: 'Eli' });
  await say('Kofi, should I move?');
  await say('Kofi, I live in Lisbon.', { id: 'edited' });
  await stage.inbox.edit(GENERAL, 'edited', { text: 'Kofi, I live in Porto.' });
  for (const line of ['memory goal Sail', 'memory remove 1']) await run(line);
  for (const kind of ['public', 'private'] as const)
    await say('Ben, Porto?', { place: { ...GENERAL, id: 'hidden', kind } });
  await stage.inbox.removePlace({ ...GENERAL, id: 'hidden' });
  for (let n = 0; n < 25; n++) await say(`Ben, what about option ${n}?`, { place: DM });
  for (const line of ['why', 'retry', 'export', 'privacy', 'privacy download', 'privacy opt-out', 'new'])
    await run(line);
  const admin = await (await serve(stage)).signIn();
  for (const page of Object.keys(READS)) await admin.get(page, { key: 'anxious-planner' });
  for (const line of ['privacy opt-in', 'rate 4', 'new']) await run(line, { place: DM });
  await app.learner.finish();
  await run('reset', { place: DM });
  await say('Lena, and me?', { by: 'Eli', place: GENERAL });
  await run('forget confirm', { by: 'Eli' });
  await recentPlaces(core, GENERAL.platform, 10);
  await retrySetAside(core, app.jobKinds);
  await say('Maya, one more thing?', { place: DM });
  clock.time += 100 * DAY;
  await tidy(core);
  app.work();
  await stage.close();

  const queries = spies.flatMap(({ table, method, spy }) =>
    spy.mock.calls.map(([first, second]: any[]): Recorded => {
      const { orderBy = [], descending = false } = (method === 'find' && second) || {};
      return { table, where: method === 'distinct' ? second : first, orderBy, descending };
    }),
  );
  const shapes = new Map(queries.map((query) => [shapeOf(query), query]));
  expect(shapes.size).toBeGreaterThan(40);
  return { queries: [...shapes.values()], folder: stage.folder };
}
