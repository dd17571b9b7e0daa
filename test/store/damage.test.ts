import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/app/settings.js';
import { setUpCli } from '../support/cli.js';
import { storeAt } from './fixtures.js';

const PAGE = 4096;

test('with a damaged page, chat stops with the cause, and doctor finds it', async () => {
  const { cwd, run } = await setUpCli();
  const whole = join(cwd, 'whole');
  await (await storeAt(readSettings({ COTERIE_DATA_DIR: whole }))).database.close();
  const [page] = new Libsql(join(whole, 'coterie.db'))
    .prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'messages'")
    .pluck()
    .all() as number[];
  writeFileSync(
    join(cwd, 'coterie.db'),
    readFileSync(join(whole, 'coterie.db')).fill(7, (page! - 1) * PAGE, page! * PAGE),
  );

  for (const command of ['chat', 'doctor']) {
    const { status, stdout, stderr } = await run([command], ['Kofi, hello'], { COTERIE_DATA_DIR: cwd });
    expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/is damaged.*coterie restore/)]);
    expect(stderr).not.toContain('    at ');
  }
});
