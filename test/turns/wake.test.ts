import { expect, test, vi } from 'vitest';
import { GENERAL, setStage } from '../support/stage.js';

test("a space with a pile of messages queues behind the others, whose turns don't", async () => {
  const { core, send } = await setStage();
  const add = vi.spyOn(core.jobs, 'add');
  for (let n = 0; n < 10; n++) await send('Kofi, are you there?');
  await send('Kofi, are you there?', { place: { ...GENERAL, space: 'test:quiet' } });
  await expect.poll(() => add.mock.calls).toHaveLength(11);
  expect(add.mock.calls.map(([, , options]) => options?.backlog)).toEqual([...Array(8).fill(false), true, true, false]);
});
