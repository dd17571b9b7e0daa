import Libsql from 'libsql';
import { describe, expect, it, vi } from 'vitest';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { whereClause } from '../../src/infra/sqlite/table.js';
import { expire } from '../../src/privacy/retention.js';
import { GENERAL, setStage, virtualClock } from '../support/stage.js';

async function withClock() {
  const clock = virtualClock();
  const stage = await setStage({ clock });
  const after = (ms) => {
    clock.time += ms;
    return expire(stage.core);
  };
  return { ...stage, clock, after };
}

describe('retention', () => {
  it('is per space, and reaches every table', async () => {
    const { say, run, store, after } = await withClock();
    for (const days of ['30', 'default', 'forever']) {
      const place = { ...GENERAL, space: `test:${days}` };
      if (days !== 'default') await run(`space retention ${days}`, { by: 'Admin', place });
      await say('Kofi, should I move?', { place });
      await run('rate 4', { place });
    }
    const kept = async () => {
      const tables = [store.messages, store.turns, store.posts, store.feedback, store.conversations];
      const named = (await store.channels.find({})).filter(({ room }) => room.people.length > 0);
      const lists = await Promise.all(tables.map((table) => table.distinct('space', {})));
      return [...new Set([...lists, named.map(({ space }) => space)].map((spaces) => spaces.sort().join(' ')))];
    };
    await after(29 * DAY);
    expect(await kept()).toEqual(['test:30 test:default test:forever']);
    await after(2 * DAY);
    expect(await kept()).toEqual(['test:default test:forever']);
    await after(60 * DAY);
    expect(await kept()).toEqual(['test:forever']);
    expect([await store.tallies.count({}), await store.marks.count({ expiresAt: { gt: 0 } })]).toEqual([0, 0]);
    expect(await say('Kofi, are you still there?', { place: { ...GENERAL, space: 'test:30' } })).toHaveLength(1);
  });

  it('counts from when a message was stored, not from when it was said', async () => {
    const { say, store, after, clock } = await withClock();
    await say('Kofi, should I move?', { at: clock.time - 400 * DAY });
    await after(DAY);
    expect(await store.messages.count({})).toBe(2);
  });

  it('discards a summary that covers an expired message', async () => {
    const { say, store, after, clock } = await withClock();
    await say('Kofi, should I move?');
    clock.time += 20 * MINUTE;
    await say('Kofi, or stay?');
    await store.conversations.update({}, { summary: 'Dana may move.', summaryTurn: 1 });
    await after(90 * DAY - 10 * MINUTE);
    expect(await store.conversations.find({})).toMatchObject([{ summary: '' }]);
    expect(await store.messages.distinct('turn', {})).toEqual([2]);
  });

  it('drops ambient talk and silent turns after a day, even with retention forever', async () => {
    const { say, send, run, store, after } = await withClock();
    await run('space forever', { by: 'Admin' });
    await say('Lunch, anyone?', { by: 'Eli' });
    await say('Kofi, should I move?');
    await send('Kofi, are you there?');
    await after(DAY + MINUTE);
    expect(await store.messages.distinct('person', {})).toEqual(['dana']);
    expect([await store.messages.count({}), await store.turns.count({})]).toEqual([3, 1]);
  });

  it('deletes more than a batch, and then finds nothing more to do', async () => {
    const { say, store, after, events } = await withClock();
    await say('Kofi, should I move?');
    const [message] = await store.messages.find({});
    await store.messages.put(...Array.from({ length: 1200 }, (_, index) => ({ ...message, id: `copy${index}` })));
    await after(91 * DAY);
    expect(await store.messages.count({})).toBe(0);
    await after(DAY);
    expect(events.filter(({ name }) => name === 'expired')).toHaveLength(1);
  });

  it('asks only what an index can answer', async () => {
    const { say, store, after, folder } = await withClock();
    await say('Kofi, should I move?');
    const spies = ['messages', 'turns', 'posts', 'feedback', 'conversations', 'channels', 'tallies', 'marks'].flatMap(
      (table) => ['find', 'update', 'delete'].map((method) => [table, vi.spyOn(store[table], method)]),
    );
    await after(2 * DAY);
    const database = new Libsql(`${folder}/coterie.db`);
    const plans = spies.flatMap(([table, spy]) =>
      spy.mock.calls.map(([where]) => {
        const { text, parameters } = whereClause(where);
        return database.prepare(`EXPLAIN QUERY PLAN SELECT data FROM ${table} ${text}`).all(parameters)[0].detail;
      }),
    );
    database.close();
    expect(plans.length).toBeGreaterThan(10);
    // A range in the index means that rows which have not expired are never visited.
    expect(plans.filter((plan) => !/^SEARCH .*[<>]\?\)$/.test(plan))).toEqual([]);
  });
});
