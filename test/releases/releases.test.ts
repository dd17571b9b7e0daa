import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { VERSION } from '../../src/util/package.js';
import { scratchFolder, setStage } from '../support/stage.js';
import { expectWhole, fixture, RELEASES, restoreRelease } from './opening.js';
import { asIlse, LOUNGE } from './world.js';

test('this version has its fixtures (run `npm run fixtures`)', () => {
  expect(RELEASES).toContain(VERSION);
});

describe.each(RELEASES)('what %s left behind', (release) => {
  test('its database opens whole', async () => {
    const COTERIE_DATA_DIR = scratchFolder();
    writeFileSync(join(COTERIE_DATA_DIR, 'coterie.db'), gunzipSync(fixture(release, 'coterie.db.gz')));
    await expectWhole(release, { COTERIE_DATA_DIR });
  });

  test('its backup restores whole', async () => {
    const env = { COTERIE_DATA_DIR: scratchFolder() };
    await restoreRelease(release, env);
    await expectWhole(release, env);
  });

  test.skipIf(release === '0.1.0')('its exported cast imports whole', async () => {
    const { app, chat } = await setStage();
    const file = fixture(release, 'cast.json');
    chat.files.set('file', file);
    await asIlse(app, 'casts import', LOUNGE, { name: 'cast.json', url: 'file', size: file.length });
    const { version: _, ...then } = JSON.parse(String(file));
    expect(JSON.parse((await asIlse(app, 'casts export inn')).files![0]!.content)).toMatchObject(then);
  });

  test('its playbooks import whole', async () => {
    const { app, chat } = await setStage();
    const file = fixture(release, 'playbooks.yaml');
    chat.files.set('file', file);
    await asIlse(app, 'playbook import', LOUNGE, { name: 'playbooks.yaml', url: 'file', size: file.length });
    expect(parse((await asIlse(app, 'playbook export')).files![0]!.content)).toMatchObject(parse(String(file)));
  });
});
