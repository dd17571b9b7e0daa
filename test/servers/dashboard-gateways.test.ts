import { expect, test } from 'vitest';
import { useServers } from '../support/backends.js';
import { go, press, sees, signIn } from '../support/browser.js';
import { jsonLines } from '../support/cli.js';
import { startLive } from '../support/live.js';

const { fresh } = await useServers();

test('on MongoDB, one gateway honours the other’s link and session, and both show the same', async () => {
  const live = await startLive('slack', { ...fresh(), COTERIE_PUBLIC_URL: 'http://127.0.0.1' });
  const { output } = live.cli.start(['start', '--role', 'gateway'], live.env);
  await expect.poll(() => output.stderr).toMatch(/"event":"started".*\n/);
  const second = `http://127.0.0.1:${jsonLines(/.*"event":"started".*/.exec(output.stderr)![0])[0].port}`;
  live.model.reply = () => 'Go on.';
  live.send('Kofi, should I move?');
  await expect.poll(live.replies).toEqual(['Go on.']);

  const token = /#\/sign-in\/\w+/.exec(await live.command('dashboard', {}, { by: 'admin' }))![0];
  const page = await signIn(`${second}/${token}`);
  await go(page, 'Channels');
  await press(page, 'Change #random');
  await page.getByLabel('Mode', { exact: true }).selectOption('off');
  await press(page, 'Save');
  await sees(page, 'Saved.');

  // A cookie does not tell ports apart, which here stands for a proxy that picks either gateway.
  for (const url of [live.url(), second]) {
    await page.goto(`${url}/#/channels`);
    await page.getByLabel('In mode').selectOption('off');
    expect(await page.locator('.channel-list li strong').allInnerTexts()).toEqual(['#random']);
    await go(page, 'Decisions');
    await sees(page, 'Kofi, should I move?');
  }
  const spent = await page.request.post(`${live.url()}/api/sign-in`, {
    data: { token: token.split('/').at(-1) },
    headers: { origin: live.url() },
  });
  expect(spent.status()).toBe(410);
  await press(page, 'Sign out');
  await page.getByRole('navigation').waitFor({ state: 'detached' });
  expect((await page.request.get(`${live.url()}/api/session`)).status()).toBe(401);
});
