import { test } from 'vitest';
import { expectWhole, RELEASES, restoreRelease } from '../releases/opening.js';
import { useServers } from '../support/backends.js';

const { fresh } = await useServers();

test.each(RELEASES)('the backup that %s made restores whole into MongoDB', async (release) => {
  const env = fresh();
  await restoreRelease(release, env);
  await expectWhole(release, env);
});
