import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { describe, expect, it } from 'vitest';
import { GENERAL, setStage } from '../support/stage.js';
import { itForgets } from './forgetting.js';

function tables(file: string) {
  const database = new Libsql(file);
  const names = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const rows = names.map((name) => database.prepare(`SELECT * FROM "${name}"`).all());
  database.close();
  return JSON.stringify(rows);
}

/** Read by another process, because closing a database's file here would drop this process's locks on it. */
function bytes(files: string[]) {
  const script = 'for (const file of process.argv.slice(1)) process.stdout.write(fs.readFileSync(file))';
  return execFileSync(process.execPath, ['-e', script, ...files], { encoding: 'latin1', maxBuffer: 2 ** 28 });
}

describe('forget, read from the tables and files of SQLite', () => {
  itForgets(async () => {
    const stage = await setStage();
    const files = () => readdirSync(stage.folder).map((name) => join(stage.folder, name));
    return { stage, raw: async () => tables(join(stage.folder, 'coterie.db')) + bytes(files()) };
  });
});

it('forget covers one space, and keeps an opt-out', async () => {
  const { say, run, store } = await setStage();
  const elsewhere = { ...GENERAL, space: 'test:other' };
  await say('Kofi, should I move?');
  await say('Kofi, should I move?', { place: elsewhere });
  await run('privacy opt-out');
  expect((await run('forget confirm')).text).toContain('2 messages');
  expect(await store.messages.distinct('space', {})).toEqual([elsewhere.space]);
  expect((await run('privacy')).text).toContain('You have opted out');
});
