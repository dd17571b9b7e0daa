import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBot } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { gate } from '../contracts/adapter-support.js';
import { startFake } from '../discord/rig.js';
import { startFakeModel } from '../fakes/model.js';
import { downloaded, expectAccessible, go, open, press, region, sees, signIn } from '../support/browser.js';
import { setUpCli } from '../support/cli.js';
import { promptText, scratchFolder } from '../support/stage.js';

vi.setConfig({ testTimeout: 300_000 });

const MARKUP = '<img src=x onerror=alert(1)>';
const WORRY = 'My budget and my savings do not add up for the business';

/** A proxy that serves Coterie under a path, as an operator's would. */
async function startProxy(portOfBot: () => number) {
  const proxy = createServer(({ url, method, headers }, response) => {
    if (!url!.startsWith('/coterie/')) return void response.writeHead(404).end();
    const options = { host: '127.0.0.1', port: portOfBot(), path: url!.slice('/coterie'.length), method, headers };
    const onward = request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)));
    response.req.pipe(onward.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/coterie`;
}

/** The whole bot, on a loopback Discord and behind a proxy. */
async function onDiscord() {
  const [discord, model] = await Promise.all([startFake(), startFakeModel()]);
  onTestFinished(model.close);
  const env = { COTERIE_PUBLIC_URL: await startProxy(() => bot.port), COTERIE_DATA_DIR: scratchFolder() };
  const bot = await startBot(
    readSettings({
      ...env,
      DISCORD_TOKEN: discord.token,
      DISCORD_API_URL: discord.url,
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_EMBEDDINGS: 'off',
      COTERIE_PACING: 'instant',
      COTERIE_LOG_LEVEL: 'silent',
      PORT: '0',
    }),
  );
  onTestFinished(bot.close);

  async function command(name: string, user = 'admin') {
    const { responses } = discord.command({ name, user });
    return discord.waitFor(() => responses[1]);
  }

  /** Who answers first when that opens a conversation. */
  async function whoAnswers(text: string) {
    await command('reset');
    const before = discord.posts.length;
    discord.say({ content: `<@${discord.appId}> ${text}` });
    const { username } = await discord.waitFor(() => discord.posts[before]);
    await expect.poll(() => bot.app.core.store.messages.count({ state: 'pending' })).toBe(0);
    return username;
  }

  async function link() {
    const { content, ephemeral } = await command('dashboard');
    expect(ephemeral).toBe(true);
    return /http\S+/.exec(content)![0];
  }
  return { env, model, link, whoAnswers };
}

async function createPlaybook(page: Page, name: string, role: string) {
  await go(page, 'Playbooks');
  await go(page, 'New playbook');
  await page.getByLabel('Name').fill(name);
  await press(page.getByRole('group', { name: 'Step 1' }), role);
  await press(page, 'Save');
  await sees(page, 'Version 1');
}

test('an admin signs in, edits a playbook, sees the next turn follow it, and rolls it back', async () => {
  const { link, whoAnswers, model } = await onDiscord();
  const single = await link();
  const preview = await open(single);
  await preview.waitForLoadState('networkidle');
  await expectAccessible(preview);
  const page = await signIn(single);
  await press(preview, 'Sign in');
  await sees(preview, 'That link has been used');
  await sees(page, 'Getting started');

  await createPlaybook(page, 'House style', 'guru');
  await press(page, 'Pin');
  await sees(page, 'Version 2');
  expect(await whoAnswers(WORRY)).toBe('Kofi Mensah');

  const step = page.getByRole('group', { name: 'Step 1' });
  await press(step, 'guru');
  await press(step, 'visionary');
  await page.getByLabel('What to avoid').fill('talking about spreadsheets');
  await page.getByLabel('Sample messages').fill(WORRY);
  await press(page, 'Preview');
  await sees(region(page, 'Who would answer?'), 'Maya Chen');
  await press(page, 'Save');
  await sees(page, 'Saved as version 3');
  expect(await region(page, 'Versions').locator('ins').first().innerText()).toBe('visionary (balanced)');
  expect(await whoAnswers(WORRY)).toBe('Maya Chen');
  expect(model.requests.map(promptText).join()).toContain('talking about spreadsheets');

  await press(page, 'Roll back to version 2');
  await sees(page, 'Rolled back to version 2.');
  expect(await whoAnswers(WORRY)).toBe('Kofi Mensah');

  await press(page, 'Sign out');
  await sees(page, 'You are signed out');
  await page.reload();
  await sees(page, 'You are signed out');
});

test('two admins editing at once lose nothing', async () => {
  const { link } = await onDiscord();
  const [first, second] = [await signIn(await link()), await signIn(await link())];
  for (const page of [first, second]) {
    await go(page, 'Playbooks');
    await go(page, 'Test it first');
  }
  await first.getByLabel('Tone').first().selectOption('gentle');
  await second.getByLabel('What to avoid').fill('jargon');
  await press(first, 'Save');
  await sees(first, 'Saved as version 1');
  await press(second, 'Save');
  await sees(second, 'Saved as version 2');
  expect(await downloaded(first, 'Export')).toMatch(/\[skeptic\], tone: gentle.*jargon/s);
});

test('unsaved work on a playbook, new or old, outlasts a look at another page, and a reload', async () => {
  const { link } = await onDiscord();
  const page = await signIn(await link());
  const hasDraft = () => page.evaluate('localStorage.length > 0');
  const avoid = page.getByLabel('What to avoid');

  for (const [playbook, ending] of [
    ['New playbook', 'Save'],
    ['Test it first', 'Discard edits'],
  ] as const) {
    await go(page, 'Playbooks');
    await go(page, playbook);
    const before = await avoid.inputValue();
    await avoid.fill('typed, then taken back');
    await avoid.fill(before);
    expect(await hasDraft()).toBe(false);

    await page.getByLabel('Name').fill('Half done');
    await avoid.fill('jargon');
    await press(page.getByRole('group', { name: 'Step 1' }), 'guru');
    await go(page, 'Personas');
    await region(page, 'Kofi Mensah').waitFor();
    expect(await hasDraft()).toBe(true);

    await go(page, 'Playbooks');
    await go(page, playbook);
    await page.reload();
    expect(await avoid.inputValue()).toBe('jargon');
    await press(page, ending);
    await expect.poll(hasDraft).toBe(false);
    await sees(page, /Version \d/);
  }
  await go(page, 'Playbooks');
  await go(page, 'New playbook');
  expect(await avoid.inputValue()).toBe('');
});

test("markup stays text on every page, and another space's admin can neither read nor change any of it", async () => {
  const { link, whoAnswers, env } = await onDiscord();
  const page = await signIn(await link());
  await whoAnswers(`${WORRY} ${MARKUP}`);
  await createPlaybook(page, MARKUP, 'guru');
  const address = page.url();
  await go(page, 'Personas');
  await press(region(page, 'Kofi Mensah'), 'Edit');
  await page.getByLabel('Name', { exact: true }).fill(`Kofi ${MARKUP}`);
  await expectAccessible(page);
  await press(page, 'Save');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await go(page, 'Archetypes');
  await press(region(page, 'Impulsive Doer'), 'Rename');
  await page.getByLabel('Name', { exact: true }).fill(MARKUP);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  const { stdout } = await (await setUpCli()).run(['dashboard', '--space', 'discord:42'], [], env);
  const other = await signIn(stdout.trim());
  for (const name of ['Playbooks', 'Archetypes', 'Personas', 'Decisions']) {
    await Promise.all([go(page, name), go(other, name)]);
    await sees(page, MARKUP);
    expect(await page.locator('img[src=x]').count()).toBe(0);
    await other.getByRole('heading', { level: 1, name }).waitFor();
    await other.locator('.loading').waitFor({ state: 'detached' });
    expect(await other.content()).not.toContain('onerror');
  }
  await other.goto(address);
  await sees(other, 'There is no playbook');
  const change = { cast: 'friends', key: address.split('/').at(-1), change: 'disable', on: true };
  const headers = { origin: new URL(address).origin };
  const disable = (by: Page) =>
    by.request.post(`${env.COTERIE_PUBLIC_URL}/api/changePlaybook`, { data: change, headers });
  expect((await disable(other)).status()).toBe(400);
  expect(await (await disable(page)).json()).toMatchObject({ result: 'saved' });
});

test("a newcomer chats by keyboard, presses a command's button, reloads and downloads", async () => {
  const cli = await setUpCli();
  const held = gate();
  const reply = `Try **one** step. ${MARKUP} [here](javascript:alert(1)) ![](https://example.invalid/x.png)`;
  cli.model.reply = () => held.opened.then(() => reply);
  const [link] = await once(cli.start(['web'], { PORT: '0' }).child.stdout, 'data');
  const page = await signIn(link.trim());
  const log = page.getByRole('log');
  async function type(text: string) {
    await page.getByLabel('Message').fill(text);
    await page.keyboard.press('Enter');
  }

  await type(`Kofi, should I move? ${MARKUP}`);
  await sees(log, 'Kofi Mensah is typing');
  held.open();
  await sees(log, 'Try one step.');
  await type('/stage action');
  await sees(page.locator('[aria-current=step]'), 'Action');
  await type('/channel');
  await press(log, 'Mode: named');
  await sees(log, 'Saved.');
  await expectAccessible(page);

  await page.reload();
  await sees(log, `Kofi, should I move? ${MARKUP}`);
  const bubble = log.locator('.reply .markdown');
  expect(await bubble.innerText()).toBe(reply.replaceAll('**', ''));
  expect(await bubble.locator('p *').evaluateAll((all) => all.map(({ tagName }) => tagName))).toEqual(['STRONG']);
  await expect.poll(() => log.locator('.reply img').evaluate((face: any) => face.naturalWidth)).toBeGreaterThan(0);
  expect(await downloaded(page, 'Download')).toMatch(/should I move\?.*Try \*\*one\*\* step/s);
});

test('a simulation opens marked as one, with charts, and every page is accessible', async () => {
  const { output } = (await setUpCli()).start(['simulate', '--conversations', '40', '--dashboard']);
  await expect.poll(() => output.stdout, { timeout: 200_000 }).toMatch(/http\S+\n/);
  const page = await signIn(/http\S+/.exec(output.stdout)![0]);
  await sees(page, 'Simulated.');
  await page.getByRole('img', { name: 'Quality over time' }).waitFor();
  expect(await page.locator('.tile strong').first().innerText()).toBe('40');
  await expectAccessible(page);
  for (const name of ['Archetypes', 'Personas', 'Channels', 'Decisions', 'Playbooks', 'Test it first']) {
    await go(page, name);
    await page.getByRole('heading', { level: 1, name }).waitFor();
    if (name === 'Decisions') await page.locator('summary').first().click();
    await expectAccessible(page);
  }
});
