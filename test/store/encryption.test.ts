import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { setUpCli } from '../support/cli.js';

const SAID = [{ text: 'Kofi, I work at Larkfield. Should I stay?' }];
const WRONG = { COTERIE_ENCRYPTION_KEY: 'f'.repeat(64) };

const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));

async function setUp() {
  const cli = await setUpCli();
  const data = join(cli.cwd, 'data');
  const exported = async (env = {}) => (await cli.run(['chat', '--json'], [{ text: '/export' }], env)).stdout;
  return { ...cli, data, exported, bytes: () => Object.values(contentsOf(data)).join() };
}

test('after init, the store and its backups are encrypted, and a missing or wrong key damages nothing', async () => {
  const { run, start, cwd, data, exported, bytes } = await setUp();
  await run(['init']);
  // Killed, so that what was said is in the log alone.
  const chat = start(['chat', '--json']);
  chat.child.stdin.write(`${JSON.stringify(SAID[0])}\n`);
  await expect.poll(() => chat.output.stdout).toContain('"done"');
  chat.child.kill('SIGKILL');
  await chat.exited;
  expect(bytes()).not.toMatch(/Larkfield|SQLite format/);

  const before = contentsOf(data);
  expect(await run(['chat'], [], WRONG)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not its key'),
  });
  expect(await run(['chat'], [], { COTERIE_ENCRYPTION_KEY: '' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not set'),
  });
  expect(contentsOf(data)).toEqual(before);

  const file = (await run(['backup'])).stdout.trim();
  expect(() => gunzipSync(readFileSync(file))).toThrow();
  const elsewhere = { COTERIE_DATA_DIR: join(cwd, 'restored') };
  expect(await run(['restore', file], [], { ...elsewhere, ...WRONG })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not its key'),
  });
  const altered = readFileSync(file);
  altered[altered.length - 1]! ^= 1;
  writeFileSync(join(cwd, 'altered'), altered);
  expect(await run(['restore', 'altered'], [], elsewhere)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('damaged'),
  });
  expect(await run(['restore', file], [], elsewhere)).toMatchObject({ status: 0 });
  expect(await exported(elsewhere)).toContain('Larkfield');
});

test('a plain store keeps opening, and one command encrypts it once nothing has it open', async () => {
  const { run, start, exported, bytes } = await setUp();
  await run(['chat', '--json'], SAID);
  const chat = start(['chat', '--json'], WRONG);
  chat.child.stdin.write('{"text": "/export"}\n');
  await expect.poll(() => chat.output.stdout).toContain('Larkfield');
  expect(await run(['encrypt'])).toMatchObject({ status: 2, stderr: expect.stringContaining('is in use') });
  chat.child.stdin.end();
  await chat.exited;
  expect((await run(['doctor'])).stdout).toMatch(/ok +Encryption: the store is not encrypted/);
  expect((await run(['doctor'], [], WRONG)).stdout).toMatch(/warn +Encryption: the store is not encrypted/);

  expect(await run(['encrypt'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Encrypted') });
  expect(bytes()).not.toContain('Larkfield');
  expect(await exported()).toContain('Larkfield');
  expect((await run(['encrypt'])).stdout).toContain('encrypted already');
});
