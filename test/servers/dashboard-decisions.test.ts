import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { expectAccessible, go, press, sees, signInFrom } from '../support/browser.js';
import { PLATFORMS, startLive } from '../support/live.js';

const listed = (page: Page) => page.locator('.turn .words').allInnerTexts();

async function opened(page: Page, text: string) {
  const turn = page.locator('.turn', { hasText: text }).first();
  await turn.locator('summary').first().click();
  return turn;
}

test.each(PLATFORMS)('on %s, an admin goes from a message that got no answer to its setting', async (platform) => {
  const live = await startLive(platform);
  const { random } = live.fake.channels;
  live.model.reply = () => 'Check the café’s lease first.';
  const complaint = 'I liked what Kofi said about the boiler';
  live.send(complaint);
  await live.settled();
  for (let n = 0; n < 24; n++) await live.settled();
  await live.ask('Lena, should I open a shop?', { in: random });

  const page = await signInFrom(live);
  await go(page, 'Decisions');
  await expect.poll(() => listed(page)).toEqual(['Lena, should I open a shop?', complaint]);
  const answered = await opened(page, 'open a shop');
  await sees(answered, 'Check the café’s lease first.');
  await sees(answered, /What Lena.* was shown/);
  await expectAccessible(page);

  async function finds(label: string, value: string, expected: string[]) {
    const field = page.getByLabel(label, { exact: true });
    const isList = ['Show', 'Channel', 'Persona'].includes(label);
    await (isList ? field.selectOption({ label: value }) : field.fill(value));
    await expect.poll(() => listed(page)).toEqual(expected);
    await (isList ? field.selectOption({ index: 0 }) : field.fill(''));
    await expect.poll(() => listed(page)).toHaveLength(2);
  }
  await finds('Search messages and replies', 'BOILER liked', [complaint]);
  await finds('Search messages and replies', 'cafe', ['Lena, should I open a shop?']);
  await finds('Channel', '#general', [complaint]);
  await finds('Persona', 'Lena Volkov', ['Lena, should I open a shop?']);
  await finds('Show', 'Unanswered', [complaint]);
  await finds('Up to', '2020-01-01T00:00', []);

  await sees(await opened(page, complaint), 'Nobody answered');
  await go(page, 'Change when the cast answers in #general');
  await page.getByRole('dialog').getByLabel('Mode', { exact: true }).selectOption('dedicated');
  await press(page, 'Save');
  await sees(page, 'Saved.');
});

test('a refused key and a missing permission read as failures, under the name that the persona had', async () => {
  const live = await startLive('discord');
  const { fake, model } = live;
  const page = await signInFrom(live);
  await sees(page, 'Getting started');
  await sees(page, /The cast can speak in 3 of the 3/);
  await expectAccessible(page);

  await live.ask('Kofi, is this thing on?');
  await live.command('persona edit', { persona: 'kofi', name: 'Kwame' }, { by: 'admin' });
  fake.deny(fake.channels.random, 'SEND_MESSAGES', 'MANAGE_WEBHOOKS');
  live.send('Ben, can you post here?', { in: fake.channels.random });
  await live.settled({ in: fake.channels.random });
  model.reply = () => ({ status: 401, raw: { error: { message: 'Incorrect API key' } } });
  live.send('Maya, are you there?');
  await live.settled();

  await page.reload();
  await sees(page, 'Something needs attention');
  await sees(page, /The last reply failed: the model’s provider refused the API key/);
  await go(page, 'Decisions');
  const [key, permission, renamed] = [
    await opened(page, 'are you there'),
    await opened(page, 'can you post'),
    await opened(page, 'is this thing on'),
  ];
  await sees(key, 'Nobody answered');
  await sees(key, /could not answer: the model’s provider refused the API key/);
  await sees(permission, 'Nobody answered');
  await sees(permission, /reply could not be posted\..*permission/i);
  expect(await renamed.locator('summary .named').first().innerText()).toBe('Kofi Mensah');
  await expectAccessible(page);
});
