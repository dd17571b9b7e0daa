import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { openDatabase } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';
import { HOUR } from '../../src/domain/time.js';
import { checkBackup, restoreBackup } from '../../src/store/backup.js';
import type { TableName } from '../../src/store/store.js';
import { packagePath } from '../../src/util/package.js';
import { promptText, setStage, virtualClock } from '../support/stage.js';
import { asIlse, BEGAN_AT, DIRECT, DOWNLOADS } from './world.js';

export const RELEASES = readdirSync(packagePath('test', 'releases')).filter((name) => /^\d/.test(name));

export const fixture = (release: string, name: string) => readFileSync(packagePath('test', 'releases', release, name));

export async function restoreRelease(release: string, env: Record<string, string>) {
  const backup = await checkBackup(packagePath('test', 'releases', release, 'backup.gz'));
  const database = await openDatabase(readSettings(env));
  await restoreBackup(backup, database, () => {}).finally(database.close);
}

/** The store that `env` names holds all that the release kept, gives the same files, and carries on from there. */
export async function expectWhole(release: string, env: Record<string, string>) {
  const { app, store, answer, model } = await setStage({ env, clock: virtualClock(BEGAN_AT + HOUR) });
  const lines = String(gunzipSync(fixture(release, 'backup.gz')))
    .trim()
    .split('\n');
  const kept: { table: TableName; row: any }[] = lines.slice(1, -1).map((line) => JSON.parse(line));
  for (const { table, row } of kept) expect(await store[table].get(row.id), `${table} ${row.id}`).toMatchObject(row);

  for (const [name, line] of Object.entries(DOWNLOADS)) {
    const { exportedAt: _, ...then } = JSON.parse(String(fixture(release, name)));
    expect(then.version, name).toBeGreaterThan(0);
    expect(JSON.parse((await asIlse(app, line)).files![0]!.content), name).toMatchObject(then);
  }

  expect((await asIlse(app, 'cast')).text).toMatch(/also Doc.*Wren Adair/s);
  expect(await answer(DIRECT)).toMatchObject([{ persona: 'lena' }]);
  expect(model.requests.map(promptText).join()).toContain('Mend forty nets');
}
