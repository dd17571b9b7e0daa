import { expect, test } from 'vitest';
import { startLive } from '../support/live.js';
import { setStage } from '../support/stage.js';

test('the privacy page says what the settings are, and the welcome that the cast learns', async () => {
  const live = await startLive('discord', {
    COTERIE_MAX_RETENTION_DAYS: '45',
    COTERIE_CONTACT: '<b>Ops</b>, ops@example.com',
    COTERIE_PUBLIC_URL: 'https://coterie.example.com',
    COTERIE_ENCRYPTION_KEY: 'k'.repeat(32),
  });
  const page = async () => (await fetch(`${live.url()}/privacy`)).text();
  expect(await page()).toMatch(/for 45 days.*matched to an archetype.*encrypted at rest.*&#60;b&#62;Ops/s);
  expect(await page()).not.toContain('127.0.0.1');
  await live.ask('Kofi, hello?');
  expect(live.notices()).toEqual([expect.stringContaining('learns from conversations')]);
  expect(await live.command('privacy')).toContain('https://coterie.example.com/privacy');

  await live.restart(undefined, { COTERIE_LEARNING: 'off', OPENAI_BASE_URL: 'https://models.example.com/v1' });
  expect(await page()).toMatch(/Learning from conversations is switched off.*at models\.example\.com/s);
});

test('/privacy shows a person their archetype, and nobody else’s', async () => {
  const { say, run, core, lastTurn } = await setStage();
  const { archetypes } = core.casts.original(null).starters;
  const [{ name, cues }] = archetypes;
  for (const cue of cues.slice(0, 4)) await say(`Kofi, ${cue} ${cues[4]}`);
  expect((await lastTurn()).decision.guidance?.archetype).toBe(archetypes[0].key);
  expect((await run('privacy')).text).toContain(name);
  expect((await run('privacy', { by: 'Eli' })).text).toContain('not been matched');
});
