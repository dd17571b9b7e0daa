import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { retentionClock, tidy } from '../../src/app/housekeeping.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { openJobTable } from '../../src/infra/local-jobs.js';
import { connect } from '../../src/infra/sqlite/connection.js';
import { issueLink, redeemLink } from '../../src/store/dashboard-tokens.js';
import { actor, DM, scratchFolder, setStage, virtualClock } from '../support/stage.js';

async function withClock(env = {}) {
  const clock = virtualClock();
  return { ...(await setStage({ clock, env })), clock };
}

describe('when the clock is put back by hours', () => {
  test('history keeps its order, and the rate limit holds nobody back', async () => {
    const { say, run, clock } = await withClock({ COTERIE_TURNS_PER_MINUTE: '1' });
    await say('Kofi, first?');
    clock.time -= 5 * HOUR;
    expect(await say('Kofi, second?')).toHaveLength(1);
    expect((await run('export')).files![0]!.content).toMatch(/first.*Kofi Mensah.*second.*Kofi Mensah/s);
  });

  test('a command from before does not freeze the course of the conversation', async () => {
    const { say, run, store, clock } = await withClock();
    await run('stage guidance', { place: DM });
    clock.time -= 5 * HOUR;
    await say('Kofi, what now?', { place: DM });
    expect(await store.conversations.find({})).toMatchObject([{ course: { stage: 'guidance', stageTurns: 1 } }]);
  });

  test('a sign-in link does not live longer', async () => {
    const { core, clock } = await withClock();
    const link = await issueLink(core, '', 'local', actor('Admin'));
    clock.time -= 5 * HOUR;
    expect(await redeemLink(core, link.split('/').at(-1)!)).toBeUndefined();
  });

  test('the job of a process that died is taken up', async () => {
    const connection = await connect(`${scratchFolder()}/coterie.db`);
    onTestFinished(connection.close);
    const [dead, next] = [await openJobTable(connection), await openJobTable(connection)];
    await dead.add('turns', 'general', false);
    expect([await dead.take('turns', []), await next.take('turns', [])]).toEqual(['general', undefined]);
    const earlier = vi.spyOn(Date, 'now').mockReturnValue(Date.now() - 5 * HOUR);
    onTestFinished(() => earlier.mockRestore());
    expect(await next.take('turns', [])).toBe('general');
  });
});

describe('when the clock leaps ahead', () => {
  async function leap() {
    const stage = await withClock();
    const trusted = retentionClock(stage.core);
    await stage.say('Kofi, should I move?');
    stage.clock.time += 400 * DAY;
    await tidy(stage.core, trusted);
    expect([await stage.store.messages.count({}), stage.alerts[0]?.cause]).toEqual([2, 'clock']);
    return { ...stage, tidy: () => tidy(stage.core, trusted) };
  }

  test('nothing is deleted, and retention goes on once it is set right', async () => {
    const { say, tidy, store, clock } = await leap();
    clock.time -= 400 * DAY - MINUTE;
    expect(await say('Kofi, still there?')).toHaveLength(1);
    await store.marks.put({ id: 'spent', at: 0, expiresAt: 1 });
    await tidy();
    expect([await store.messages.count({}), await store.marks.get('spent')]).toEqual([4, undefined]);
  });

  test('it is believed after a day', async () => {
    const { tidy, store, clock } = await leap();
    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + DAY);
    onTestFinished(() => later.mockRestore());
    clock.time += DAY;
    await tidy();
    expect(await store.messages.count({})).toBe(0);
  });
});
