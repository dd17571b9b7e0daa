import { expect, test } from 'vitest';
import { builtInCasts, loadCast } from '../../src/cast/load.js';
import { setStage } from '../support/stage.js';

test.each(await builtInCasts())(
  'in %s, everyone has a face, and every role that is asked for is played',
  async (name) => {
    const { personas, stages } = await loadCast(name);
    for (const { avatar } of personas) expect(avatar).toHaveProperty('file');
    expect(personas.map(({ role }) => role)).toEqual(expect.arrayContaining(stages.flatMap(({ roles }) => roles)));
  },
);

test('/cast offers an admin the other casts until one is chosen', async () => {
  const { run } = await setStage();
  expect((await run('cast')).buttons).toEqual([]);
  const { buttons } = await run('cast', { by: 'Admin' });
  expect(buttons!.map(({ label }) => label)).toEqual(['Use academy', 'Use hangout', 'Use review', 'Use tavern']);
  await run(buttons![3]!.line, { by: 'Admin' });
  expect(await run('cast', { by: 'Admin' })).toMatchObject({ text: expect.stringContaining('Hesper'), buttons: [] });
});

test("in the tavern, a character's secret is in no other character's prompt", async () => {
  const { say, lastPrompt } = await setStage({ env: { COTERIE_CAST: 'tavern' } });
  await say('Corvin, what do you know about the silver?');
  expect(lastPrompt()).toContain('sold it to Pell');
  await say('Hesper, what do you know about the silver?');
  expect(lastPrompt()).toContain('basket of bread');
  expect(lastPrompt()).not.toMatch(/sold it to Pell|Undertow/);
});
