import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import type { Live } from './live.js';

const executablePath = execSync('command -v chromium', { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

/** A browser of its own. The test fails on any script error, CSP violation, pop-up or request to another site. */
export async function open(link: string) {
  const context = await browser.newContext();
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on('request', (sent) => new URL(sent.url()).hostname !== new URL(link).hostname && faults.push(sent.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

export const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click();
export const sees = (within: Pick<Page, 'getByText'>, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const go = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).click();

export async function signIn(link: string) {
  const page = await open(link);
  await press(page, 'Sign in');
  await page.getByRole('navigation').waitFor();
  return page;
}

export async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await download.path(), 'utf8');
}

/** In both themes and at a phone's width, axe finds nothing serious and nothing sticks out sideways. SCREENSHOTS names a folder for pictures. */
export async function expectAccessible(page: Page) {
  await page.locator('.loading').waitFor({ state: 'detached' });
  await page.evaluate(`window.axe || (() => { ${axe.source} })(); 0`);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0]!.html}`)).toEqual([]);
    await expect.poll(() => page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${Date.now()}-${width}.png`) });
  }
}

/** Signs in as a member of the stand-in would, by the link that the command gives. */
export async function signInFrom(live: Live, by = 'admin') {
  const token = /#\/sign-in\/\w+/.exec(await live.command('dashboard', {}, { by }))![0];
  return signIn(`${live.url()}/${token}`);
}
