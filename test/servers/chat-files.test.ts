import { once } from 'node:events';
import { expect, test } from 'vitest';
import { expectAccessible, press, sees, signIn } from '../support/browser.js';
import { setUpCli } from '../support/cli.js';
import { pdfOf } from '../support/files.js';
import { promptText } from '../support/stage.js';

test('files are attached in the web chat, and can be taken off again', async () => {
  const cli = await setUpCli();
  cli.model.reply = () => 'The rent is steep.';
  const [link] = await once(cli.start(['web'], { PORT: '0' }).child.stdout, 'data');
  const page = await signIn(link.trim());
  const log = page.getByRole('log');

  await page.locator('.composer input[type=file]').setInputFiles([
    { name: 'lease.pdf', mimeType: 'application/pdf', buffer: pdfOf([['Rent: 900 a month']]) },
    { name: 'diary.txt', mimeType: 'text/plain', buffer: Buffer.from('Dear diary') },
  ]);
  await press(page, 'Remove diary.txt');
  await page.getByRole('button', { name: 'Remove lease.pdf' }).waitFor();
  await page.getByLabel('Message').fill('Ben, is this fair?');
  await expectAccessible(page);
  await press(page, 'Send');
  await sees(log, 'The rent is steep.');
  const prompt = promptText(cli.model.requests.at(-1));
  expect(prompt).toContain('Rent: 900 a month');
  expect(prompt).not.toContain('diary');

  await page.reload();
  await sees(log, 'lease.pdf');
  await expectAccessible(page);
});
