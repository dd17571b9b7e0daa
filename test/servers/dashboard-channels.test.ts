import { expect, test } from 'vitest';
import { expectAccessible, go, press, sees, signInFrom } from '../support/browser.js';
import { PLATFORMS, setUpLive, startLive } from '../support/live.js';

const rows = (page) => page.locator('.channel-list li strong').allInnerTexts();

test.each(PLATFORMS)('on %s, an admin finds quiet channels by name, and sets many up at once', async (platform) => {
  const live = await setUpLive(platform);
  const made = Array.from({ length: 60 }, (_, n) => live.addChannel(`${n % 20 ? 'topic' : 'help'}-${n}`));
  await live.start();
  const page = await signInFrom(live);
  await go(page, 'Channels');
  await sees(page, /Select all 63/);
  await press(page, 'Show more (39 left)');
  expect(await rows(page)).toEqual(expect.arrayContaining(['#general', '#help-0', '#topic-59']));
  await expectAccessible(page);

  await page.getByLabel('Search channels').fill('HELP');
  expect(await rows(page)).toEqual(['#help-0', '#help-20', '#help-40']);
  await page.getByLabel('Select all').check();
  await press(page, 'Change 3 channels');
  await page.getByLabel('Mode', { exact: true }).selectOption('dedicated');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await press(page, 'Change 3 channels');
  expect(await page.getByLabel('Mode', { exact: true }).inputValue()).toBe('dedicated');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  live.send('my laptop will not start, what now?', { in: made[20] });
  await expect.poll(() => live.replies().length).toBeGreaterThan(0);

  await press(page, 'Change #help-0');
  expect(await page.getByText('Saved.').count()).toBe(0);
  await page.getByLabel('Mode', { exact: true }).selectOption('off');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await page.getByLabel('In mode').selectOption('off');
  expect(await rows(page)).toEqual(['#help-0']);
});

test('a channel that the admin cannot read is not listed, and one where the bot cannot post says so', async () => {
  const live = await startLive('discord');
  const { fake } = live;
  const hidden = { id: fake.guildId, type: 0, allow: '0', deny: '1024' };
  fake.updateChannel(live.addChannel('owners'), { permission_overwrites: [hidden] });
  fake.deny(fake.channels.random, 'SEND_MESSAGES');
  await live.command('space', { 'add-admin': fake.users.bob.id }, { by: 'admin' });
  const page = await signInFrom(live, 'bob');
  await go(page, 'Channels');
  await sees(page, 'The bot lacks Send Messages here.');
  expect(await rows(page)).toEqual(['#forum', '#general', '#random']);

  await press(page, 'Change #random');
  await page.getByLabel('Mode', { exact: true }).selectOption('open');
  await press(page, 'Save');
  await sees(page, /Saved\.\s+#random: Coterie could not post here/);
});
