import { once } from 'node:events';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { Message } from '../../src/domain/message.js';
import { MINUTE } from '../../src/domain/time.js';
import { gate } from '../contracts/adapter-support.js';
import { LOCAL, setDashboard, tokenIn } from '../dashboard/rig.js';
import { downloaded, expectAccessible, go, press, sees, signIn } from '../support/browser.js';
import { setUpCli } from '../support/cli.js';

const CHANNEL = 'local/web:admin';
const TABLE = `| Plan | Rent | Deposit | Stock | Wages | Insurance | Total |
| --- | --: | --: | --: | --: | --: | --: |
| Market stall | 1,250,000 | 2,500,000 | 3,750,000 | 4,000,000 | 5,250,000 | 16,750,000 |`;

function partsOf(page: Page) {
  const log = page.getByRole('log');
  const box = page.getByRole('textbox', { name: 'Message' });
  const type = (text: string) => box.fill(text).then(() => box.press('Enter'));
  const shown = () => log.locator('.said, .reply:not(.draft) > div > .markdown').allTextContents();
  const lines = async () => (await shown()).map((text) => text.replace('You: ', ''));
  return {
    page,
    log,
    box,
    type,
    lines,
    shows: (...texts: string[]) => expect.poll(lines).toEqual(texts),
    holds: (text: string) => expect.poll(() => box.inputValue()).toBe(text),
    loses: (text: string | RegExp) => expect.poll(() => page.getByText(text).count()).toBe(0),
    reply: (text: string) => log.locator('.reply', { hasText: text }),
  };
}

async function openChat() {
  const rig = await setDashboard();
  const linkFor = async (by = 'Admin') => `${rig.origin}/#/sign-in/${tokenIn(await rig.link(LOCAL, by))}/chat`;
  const parts = partsOf(await signIn(await linkFor()));
  const settled = () => expect.poll(() => rig.store.messages.count({ channel: CHANNEL, state: 'pending' })).toBe(0);
  async function talk(text: string, reply: string) {
    rig.model.reply = () => reply;
    await parts.type(text);
    await sees(parts.log.locator('.reply:has(.controls)'), reply);
    await settled();
  }
  return { ...rig, ...parts, linkFor, settled, talk };
}

test('a reply appears while it is written, also after a reload', async () => {
  const { page, log, model, type, shows, loses } = await openChat();
  await expectAccessible(page);
  const [first, rest] = [gate(), gate()];
  async function* chunks() {
    await first.opened;
    yield 'Start small. Count';
    await rest.opened;
    yield ' the rent.';
  }
  model.reply = () => ({ chunks: chunks() });
  await type('Kofi, how do I begin?');
  await sees(log, 'Kofi Mensah is typing');
  await page.reload();
  await sees(log, 'Kofi Mensah is typing');
  first.open();
  await sees(log, 'Start small.');
  await page.reload();
  await sees(log, 'Start small.');
  rest.open();
  await shows('Kofi, how do I begin?', 'Start small. Count the rent.');
  await loses(/typing|Waiting/);
});

test('each reply can be rated, copied, explained, retried and removed', async () => {
  const { page, model, store, talk, reply, shows, settled } = await openChat();
  await talk('Kofi, should I move?', 'Move in spring.');
  await talk('Ben, and the cost?', 'Count the rent.');
  const first = reply('Move in spring.');
  const ratings = async () => (await store.feedback.find({})).map(({ rating }) => rating);
  const pressed = (name: string) => first.getByRole('button', { name, pressed: true }).waitFor();

  await press(first, 'Good reply');
  await pressed('Good reply');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect.poll(ratings).toEqual([1]);
  await page.reload();
  await pressed('Bad reply');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await press(first, 'Copy');
  await sees(first, 'Copied.');
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe('Move in spring.');
  await press(first, 'Why this reply?');
  await sees(first.locator('.notice'), /Kofi/);
  await expectAccessible(page);
  await press(first, 'Bad reply');
  await expect.poll(ratings).toEqual([]);

  model.reply = () => 'Stay a year.';
  await press(first, 'Retry');
  await shows('Ben, and the cost?', 'Count the rent.', 'Kofi, should I move?', 'Stay a year.');
  await settled();
  await press(reply('Count the rent.'), 'Remove');
  await press(page, 'Remove reply');
  await shows('Ben, and the cost?', 'Kofi, should I move?', 'Stay a year.');
  expect(await store.messages.count({ channel: CHANNEL })).toBe(3);
});

test('what is asked by a command is shown', async () => {
  const { page, log, talk, type, shows, loses } = await openChat();
  await talk('/ask kofi should I move?', 'Move in spring.');
  await page.reload();
  await shows('/ask kofi should I move?', 'Move in spring.');
  await loses('Asked Kofi');
  await type('/roundtable rent or buy?');
  await sees(log.locator('.said'), '/roundtable rent or buy?');
});

test('conversations are marked off, and any can be exported, reopened or erased', async () => {
  const { page, log, store, talk, shows, lastPrompt } = await openChat();
  const marks = log.getByRole('region');
  const pause = () => store.conversations.update({ channel: CHANNEL }, { lastAt: Date.now() - 31 * MINUTE });
  await talk('Kofi, should I sell the boat?', 'Keep it.');
  await pause();
  await talk('Ben, a bakery?', 'Count the rent.');
  await pause();
  await talk('Maya, a cat?', 'Two cats.');
  expect(await marks.count()).toBe(3);
  await expectAccessible(page);
  const [file] = await Promise.all([page.waitForEvent('download'), press(marks.first(), 'Export')]);
  const exported = (await (await file.createReadStream()).toArray()).join('');
  expect([exported.includes('boat'), exported.includes('bakery')]).toEqual([true, false]);

  await press(marks.nth(1), 'Erase');
  await press(page, 'Erase conversation');
  await shows('Kofi, should I sell the boat?', 'Keep it.', 'Maya, a cat?', 'Two cats.');
  expect(JSON.stringify([await store.messages.find({}), await store.memories.find({})])).not.toContain('bakery');

  await press(page, 'Conversations');
  await sees(page.getByRole('dialog'), '2 messages');
  await expectAccessible(page);
  await page.getByLabel('Search conversations').fill('boat');
  await press(page.getByRole('dialog'), 'Reopen');
  await shows('Maya, a cat?', 'Two cats.', 'Kofi, should I sell the boat?', 'Keep it.');
  await talk('Kofi, and its mooring?', 'Share one.');
  expect(await marks.count()).toBe(2);
  expect(lastPrompt()).toContain('Keep it.');
  expect(await downloaded(page, 'Download')).toMatch(/boat.*mooring/s);
  await press(marks.last(), 'Erase');
  await press(page, 'Erase conversation');
  await shows('Maya, a cat?', 'Two cats.');
});

test('a failure on another page is marked, survives a reload, and goes with a retry that works', async () => {
  const { page, log, model, type, shows, loses, settled } = await openChat();
  const held = gate();
  model.reply = () => held.opened.then(() => '');
  await type('Kofi, should I move?');
  await sees(log, 'is typing');
  await go(page, 'Personas');
  held.open();
  await settled();
  await go(page, 'Chat');
  await page.reload();
  await sees(log, 'Not answered');
  await sees(log, 'empty answer');
  await expectAccessible(page);
  model.reply = () => 'Move in spring.';
  await press(log, 'Try again');
  await shows('Kofi, should I move?', 'Move in spring.');
  await loses(/Not answered|empty answer/);
});

test('/retry keeps the reply until there is a new one', async () => {
  const { log, model, type, talk, shows, loses, settled } = await openChat();
  await talk('Kofi, should I move?', 'Move in spring.');
  model.failNext({ status: 401 });
  await type('/retry');
  await sees(log, 'refused the API key');
  await settled();
  await shows('Kofi, should I move?', 'Move in spring.');

  const held = gate();
  model.reply = () => held.opened.then(() => 'Stay a year.');
  await type('/retry');
  await sees(log, 'is typing');
  await shows('Kofi, should I move?', 'Move in spring.');
  held.open();
  await shows('Kofi, should I move?', 'Stay a year.');
  await loses(/API key|Trying again/);
});

test('typed text outlasts another page, a reload, a mistyped command, Escape and an expired session', async () => {
  const { page, box, store, type, holds, loses, linkFor } = await openChat();
  await box.fill('Kofi, a long thought');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'plan.txt', mimeType: 'text/plain', buffer: Buffer.from('x') });
  await sees(page, 'plan.txt');
  await go(page, 'Personas');
  await go(page, 'Chat');
  await page.reload();
  await holds('Kofi, a long thought');
  await press(page, 'Remove plan.txt');

  for (const [line, cause] of [
    ['/aks kofi a long thought', /ask/],
    ['/ask koffee a long thought', /Kofi/i],
    ['/rate nine', /Usage/],
  ] as const) {
    await type(line);
    await sees(page.locator('.chat-foot .outcome'), cause);
    await holds(line);
  }
  await expectAccessible(page);

  await type('/persona edit kofi');
  await loses('Usage');
  const name = page.getByRole('dialog').getByRole('textbox').first();
  await name.fill('Kofi Boateng');
  await page.keyboard.press('Escape');
  await type('/persona edit kofi');
  expect(await name.inputValue()).toBe('Kofi Boateng');
  await press(page, 'Cancel');

  await box.fill('Kofi, one more');
  await store.passes.delete({ kind: 'session' });
  await box.press('Enter');
  await sees(page, 'You are signed out');
  await page.goto(await linkFor());
  await press(page, 'Sign in');
  await holds('Kofi, one more');
});

test.each(['/forget confirm', '/reset'])('%s takes what it erases off every open page', async (line) => {
  const { page, log, type, talk, shows, loses } = await openChat();
  await talk('Kofi, I live in Zanzibar', 'Zanzibar is warm.');
  await type('/memory');
  await sees(log.locator('.notice'), /Zanzibar/);
  const other = partsOf(await page.context().newPage());
  await other.page.goto(page.url());
  await sees(other.log.locator('.notice'), /Zanzibar/);
  await downloaded(page, 'Download');
  await log.getByRole('button', { name: /\.md$/ }).waitFor();

  await other.type(line);
  await shows();
  await Promise.all([loses(/Zanzibar|\.md$/), other.loses(/Zanzibar/)]);
});

test('what is sent again after a lost response is done once', async () => {
  const { page, box, store, events, type, holds, shows, loses, model } = await openChat();
  model.reply = () => 'Move in spring.';
  const loseResponse = () => page.route('**/api/say', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await box.waitFor();
  await page.route('**/api/chat?*', (route) => route.abort());
  for (const text of ['Kofi, should I move?', '/new']) {
    await loseResponse();
    await type(text);
    await sees(page.locator('.chat-foot'), 'cannot be reached');
    await holds(text);
    await box.press('Enter');
    await holds('');
    await expect.poll(() => store.messages.count({ channel: CHANNEL, state: 'done' })).toBe(2);
  }
  expect(events.filter(({ name, command }) => name === 'commandRun' && command === 'new')).toHaveLength(1);

  await page.unroute('**/api/chat?*');
  await loseResponse();
  await type('Ben, and you?');
  await shows('Kofi, should I move?', 'Move in spring.', 'Ben, and you?', 'Move in spring.');
  await holds('');
  await loses('cannot be reached');
});

test('a tab cannot write into or follow the chat of a name that has since signed in', async () => {
  const { page, run, store, type, holds, linkFor, origin } = await openChat();
  await run('space add-admin dana', { by: 'Admin', place: LOCAL });
  const other = await page.context().newPage();
  await other.goto(await linkFor('Dana'));
  await press(other, 'Sign in');
  await other.getByRole('log').waitFor();
  await type('Kofi, a secret');
  await sees(page.locator('.chat-foot'), 'signed in as Dana');
  await holds('Kofi, a secret');
  expect(await store.messages.count({})).toBe(0);
  expect(await page.evaluate(`fetch('${origin}/api/chat/events?coterie-person=admin').then((r) => r.status)`)).toBe(
    403,
  );
});

test('after signing out, "coterie dashboard" leads to the same name and chat', async () => {
  const cli = await setUpCli();
  cli.model.reply = () => 'Move in spring.';
  const [link] = await once(cli.start(['web', '--name', 'Dana'], { PORT: '0' }).child.stdout, 'data');
  const { page, type, shows } = partsOf(await signIn(link.trim()));
  await type('Kofi, should I move?');
  await shows('Kofi, should I move?', 'Move in spring.');
  await press(page, 'Sign out');
  await sees(page, 'coterie dashboard');
  await page.goto((await cli.run(['dashboard'], [], { PORT: new URL(link).port })).stdout.trim());
  await press(page, 'Sign in');
  await go(page, 'Chat');
  await sees(page.locator('.who'), 'Dana');
  await shows('Kofi, should I move?', 'Move in spring.');
});

test('earlier messages load, and whoever has scrolled up can jump to the newest', async () => {
  const { page, log, store, talk, lines, loses } = await openChat();
  await talk('Kofi, the first', 'Noted.');
  const first = (await store.messages.find({ channel: CHANNEL, persona: null }))[0]!;
  const more = Array.from({ length: 130 }, (_, n) => ({
    id: `${CHANNEL}/n${n}`,
    text: `Line ${n}`,
    arrival: first.arrival + 10 + n,
  }));
  await store.messages.put(...more.map((changes) => Message.parse({ ...first, ...changes })));
  await page.reload();
  await expect.poll(lines).toHaveLength(100);
  await press(log, 'Show earlier messages');
  await expect.poll(lines).toHaveLength(132);
  await loses('Show earlier messages');
  const inView = async (text: string) => {
    const { y } = (await log.getByText(text).boundingBox())!;
    return y > 0 && y < 720;
  };
  expect(await inView('Line 30')).toBe(true);
  await press(page, 'Jump to the newest');
  expect(await inView('Line 129')).toBe(true);
  await loses('Jump to the newest');

  await log.getByText('the first').scrollIntoViewIfNeeded();
  await talk('Kofi, the last', 'Goodbye.');
  expect(await inView('Goodbye.')).toBe(true);
});

test('tables, task lists and entities are drawn, and a small phone has room for them', async () => {
  const { page, log, model, type } = await openChat();
  model.reply = () => `Fish &amp; chips &#8364;5, not \`&amp;\` or &lt;b&gt;.\n\n- [x] Sign\n- [ ] Pay\n\n${TABLE}`;
  await type('Kofi, the figures?');
  await sees(log.locator('.reply:has(.controls)'), 'Fish & chips €5, not &amp; or <b>.');
  expect(await log.getByRole('checkbox').evaluateAll((all: any[]) => all.map((box) => box.checked))).toEqual([
    true,
    false,
  ]);
  await expectAccessible(page);

  await page.setViewportSize({ width: 320, height: 568 });
  const height = async (text: string) =>
    await log.getByText(text, { exact: true }).evaluate((cell) => {
      const range = cell.ownerDocument.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
  expect(await height('16,750,000')).toBe(1);
  expect(await log.evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  expect((await log.boundingBox())!.y).toBeLessThan(0.25 * 568);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${Date.now()}-320.png` });
});

test('the command menu works by keyboard', async () => {
  const { page, log, holds, box } = await openChat();
  const { keyboard } = page;
  const chosen = () => page.getByRole('option', { selected: true }).locator('code').innerText();
  await expect.poll(() => box.evaluate((area) => area === area.ownerDocument.activeElement)).toBe(true);
  await keyboard.type('/st');
  const first = await chosen();
  await keyboard.press('ArrowDown');
  const second = await chosen();
  expect(second).not.toBe(first);
  await expectAccessible(page);
  await keyboard.press('Enter');
  await holds(`${second.split(' ')[0]} `);

  await box.fill('/he');
  await keyboard.press('Escape');
  expect(await page.getByRole('listbox').count()).toBe(0);
  await keyboard.type('l');
  await keyboard.press('Tab');
  await holds('/help ');
  await box.fill('/help');
  await keyboard.press('Enter');
  await sees(log.locator('.notice'), '/roundtable');
});
