import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createApp } from '../src/app/app.js';
import { loadCastRegistry } from '../src/app/casts.js';
import { readSettings } from '../src/app/settings.js';
import { backup } from '../src/cli/store.js';
import type { Clock } from '../src/ports/clock.js';
import { TABLE_NAMES } from '../src/store/migrations.js';
import { packagePath, VERSION } from '../src/util/package.js';
import { startFakeModel } from '../test/fakes/model.js';
import { recordingPlatform } from '../test/fakes/platform.js';
import { asIlse, BEGAN_AT, DOWNLOADS } from '../test/releases/world.js';
import { ORDER_TWINE, playStory } from './release-story.js';

// Keeps what this release stores and exports in test/releases, for every later release to open.

const folder = packagePath('test', 'releases', VERSION);
if (existsSync(folder)) throw new Error(`${folder} exists. Delete it first, and only if ${VERSION} is not released.`);

const model = await startFakeModel();
const settings = readSettings({
  OPENAI_BASE_URL: model.url,
  COTERIE_MODEL: 'fake',
  COTERIE_EMBEDDINGS: 'fake',
  COTERIE_PACING: 'instant',
  COTERIE_DATA_DIR: await mkdtemp(join(tmpdir(), 'coterie-')),
});
let time = BEGAN_AT;
const clock: Clock = {
  now: () => time,
  async sleep(ms) {
    time += ms;
  },
};
const chat = recordingPlatform(clock.now);
const monitor = { event() {}, alert() {} };
const app = await createApp({
  settings,
  registry: await loadCastRegistry(settings),
  platforms: [chat.platform],
  monitor,
  clock,
  tools: [ORDER_TWINE],
});

await playStory(app, chat, model);
for (const kind of app.jobKinds.filter(({ queue }) => !queue.startsWith('turns-'))) {
  for (const key of await kind.due()) await kind.run(key);
}
const empty: string[] = [];
for (const name of TABLE_NAMES) if ((await app.core.store[name].count({})) === 0) empty.push(name);
if (empty.length > 0) throw new Error(`No row in ${empty.join(', ')}. Add to release-story.ts.`);

await mkdir(folder);
for (const [name, line] of Object.entries({ ...DOWNLOADS, 'playbooks.yaml': 'playbook export' })) {
  await writeFile(join(folder, name), (await asIlse(app, line)).files?.[0]?.content ?? '');
}
await writeFile(join(folder, 'cast.json'), (await asIlse(app, 'casts export inn')).files?.[0]?.content ?? '');
await app.close();
await model.close();
await writeFile(join(folder, 'coterie.db.gz'), gzipSync(await readFile(join(settings.COTERIE_DATA_DIR, 'coterie.db'))));
await backup(settings, join(folder, 'backup.gz'));
await rm(settings.COTERIE_DATA_DIR, { recursive: true });
