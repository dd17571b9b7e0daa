import { expect, test } from 'vitest';
import { downloaded, expectAccessible, go, press, region, sees, signInFrom } from '../support/browser.js';
import { imageOf } from '../support/files.js';
import { PLATFORMS, startLive } from '../support/live.js';
import { promptText } from '../support/stage.js';

const character = (name: string, role: string, more = {}) => ({
  name,
  role,
  voice: `You are ${name}, and trust nobody.`,
  ...more,
});
const NOIR = {
  kind: 'fiction',
  purpose: 'Solve one case a night.',
  lore: [{ keys: ['docks'], text: 'The docks belong to Lazlo.' }],
  personas: [
    character('Vera Quill', 'narrator', { length: 'long', greeting: 'Rain again. The phone rings.' }),
    character('Max Dunn', 'bruiser', { secrets: [{ keys: ['docks'], text: 'Max is on the take.' }] }),
    character('Iris Vale', 'forger'),
  ],
};

test.each(PLATFORMS)(
  'on %s, a cast is made from one sentence, tried out, and played beside the friends',
  async (platform) => {
    const live = await startLive(platform, { COTERIE_CONTEXT_TOKENS: '32000' });
    const { model, fake } = live;
    let replies = 0;
    model.reply = (body) =>
      promptText(body).startsWith('You design') ? JSON.stringify(NOIR) : `Nothing doing, take ${++replies}.`;
    const page = await signInFrom(live);
    await go(page, 'Studio');
    await press(page, 'New cast');
    await page.getByLabel('Name of the cast').fill('Noir');
    await page.getByLabel('What should it be?').fill('a noir detective agency with three rivals');
    await expectAccessible(page);
    await press(page, 'Make it');
    await sees(page, 'noir has been made');

    await press(page, 'Max Dunn');
    await page.getByLabel('Aliases').fill('Knuckles');
    await sees(page, 'Answers to: Max Dunn, Max, Knuckles');
    await page.getByLabel('Voice', { exact: true }).fill('You chew a matchstick.');
    await page.getByLabel('roll dice').check();
    const buffer = await imageOf(300, 500);
    await page.locator('input[accept="image/*"]').setInputFiles({ name: 'max.png', mimeType: 'image/png', buffer });
    await page.getByLabel('Zoom').fill('40');
    await expectAccessible(page);
    await press(page, 'Use it');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await page.reload();
    const tryOut = region(page, 'Try it out');
    for (const [text, answer] of [
      ['Knuckles, who runs the docks, Zelig?', 'take 1'],
      ['why?', 'take 2'],
    ]) {
      await page.getByLabel('Say something').fill(text!);
      await press(tryOut, 'Send');
      await sees(tryOut, answer!);
    }
    expect(promptText(model.requests.at(-1))).toMatch(
      /^You are Max Dunn.*matchstick.*Zelig.*take 1.*on the take.*why\?/s,
    );
    expect(live.files()).not.toContain('Zelig');
    await press(page, 'Max Dunn');
    await expectAccessible(page);
    await press(page, 'Save');
    await sees(page, 'Saved.');
    expect(await page.locator('.avatar.large img').getAttribute('src')).toContain('api/avatar');

    await press(page, 'Documents');
    const file = {
      name: 'case.md',
      mimeType: 'text/markdown',
      buffer: Buffer.from('# The safe\nThe combination is 4471.'),
    };
    await page.locator('input[accept*=".pdf"]').setInputFiles(file);
    await sees(page, 'Added case.md.');
    for (const part of ['Documents', 'About', 'Stages', 'Lore', 'Versions']) {
      await press(page, part);
      await expectAccessible(page);
    }
    expect(await downloaded(page, 'Export')).toMatch(/matchstick.*4471/s);

    const { random } = fake.channels;
    await live.command('channel', { cast: 'noir' }, { by: 'admin', in: random });
    await expect.poll(live.replies).toContain('Rain again. The phone rings.');
    const asked = await live.ask('Iris, who runs the docks, and what is the combination of the safe?', { in: random });
    expect(asked.prompt).toMatch(/You are Iris Vale.*Rain again.*Lazlo.*4471/s);
    expect(asked.prompt).not.toMatch(/on the take|Zelig/);
    expect((await live.ask('Kofi, should I move?')).prompt).toContain('You are Kofi');

    await press(page, 'Go back to version 1');
    await sees(page, 'as in version 1 again');
    await press(page, 'Personas');
    await press(page, 'Max Dunn');
    expect(await page.getByLabel('Aliases').inputValue()).toBe('');
  },
);

test('a mistake keeps what was typed, and a persona, a stage and the cast come and go', async () => {
  const live = await startLive('discord');
  const page = await signInFrom(live);
  await go(page, 'Studio');
  await press(page, 'Add a persona');
  await page.getByLabel('Name', { exact: true }).fill('Kofi Annan');
  await page.getByLabel('Voice', { exact: true }).fill('You are a diplomat.');
  await sees(page, 'Saving gives this space its own friends');
  await press(page, 'Save');
  await sees(page, 'both answer to');
  await page.getByLabel('Name', { exact: true }).fill('Noor Haddad');
  expect(await page.getByText('both answer to').count()).toBe(0);
  await page.getByLabel('Temperature').fill('0,4');
  await press(page, 'Stages');
  await page.getByLabel('Stage name').nth(1).fill('listening');
  await press(page.getByRole('group', { name: 'Stage 3' }), 'Remove this stage');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await live.ask('Noor, hello');
  expect(live.model.requests.at(-1)).toMatchObject({ temperature: 0.4 });

  await press(page, 'Versions');
  await press(page, 'Delete this cast');
  expect(await downloaded(page, 'Delete')).toContain('diplomat');
  await sees(page, 'as its files have it');
});
