import { expect, onTestFinished, test, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { channelKey } from '../../src/domain/place.js';
import { withLease } from '../../src/turn/lease.js';
import { GENERAL, setStage, virtualClock } from '../support/stage.js';

test('a holder that ran late leaves its lease to run out, and one that finished frees it at once', async () => {
  const clock = virtualClock();
  const { core, send } = await setStage({ clock });
  await send('Hello');
  const channel = channelKey(GENERAL);
  const attempt = () => withLease(core, { channel }, async () => 'held');
  expect([await attempt(), await attempt()]).toEqual(['held', 'held']);

  const late = withLease(core, { channel }, async (lease) => {
    const paused = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 9000);
    onTestFinished(() => paused.mockRestore());
    lease.assertHeld();
  });
  await expect(late).rejects.toBeInstanceOf(UnavailableError);
  expect(await attempt()).toBe('taken');
  clock.time += 10_000;
  expect(await attempt()).toBe('held');
});

test('a turn in this process goes on after a stall that outlasted its lease', async () => {
  const { model, say } = await setStage({ clock: virtualClock() });
  const now = performance.now.bind(performance);
  model.reply = () => {
    const stalled = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    onTestFinished(() => stalled.mockRestore());
    return 'Still here.';
  };
  expect(await say('Kofi, are you there?')).toMatchObject([{ text: 'Still here.' }]);
});
