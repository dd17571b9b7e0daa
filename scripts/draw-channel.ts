// npx tsx scripts/draw-channel.ts
// Draws the README's picture. The real app decides who answers and runs the tools; the replies' words are written here.

import { execSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createApp } from '../src/app/app.js';
import { loadCastRegistry } from '../src/app/casts.js';
import { readSettings } from '../src/app/settings.js';
import { channelKey, type Place } from '../src/domain/place.js';
import { takePendingTurns } from '../src/turn/worker.js';
import { packagePath } from '../src/util/package.js';
import { startFakeModel } from '../test/fakes/model.js';
import { recordingPlatform } from '../test/fakes/platform.js';

const GENERAL: Place = { platform: 'test', space: 'test:friends', id: 'general', kind: 'public' };
const SCENE = [
  ['Dana', 'got the Porto offer!! 38k, and rent there is about 1100'],
  ['Sam', 'Ben was right about asking for more then'],
  ['Dana', 'Ben, Kofi, should I take it?'],
  ['Sam', 'Aris, what are they missing?'],
];
const WORDS: Record<string, string> = {
  Ben: 'After tax, that rent is about half your pay. Tight, but it works if you find a flat under 900.',
  Kofi: 'You put two exclamation marks before a single number, Dana. What were they for?',
  Aris: 'The way back. Nobody has asked what Dana does if the job is gone in six months.',
};

const model = await startFakeModel();
model.reply = ({ messages }) => WORDS[/You are (?:Dr\.? )?(\w+)/.exec(messages[0]?.content ?? '')?.[1] ?? ''] ?? '{}';
const settings = readSettings({
  OPENAI_BASE_URL: model.url,
  COTERIE_MODEL: 'fake',
  COTERIE_PACING: 'instant',
  COTERIE_DATA_DIR: await mkdtemp(join(tmpdir(), 'coterie-')),
});
const chat = recordingPlatform(Date.now);
const registry = await loadCastRegistry(settings);
const app = await createApp({ settings, registry, platforms: [chat.platform], monitor: { event() {}, alert() {} } });

const line = (face: string, name: string, text: string): string => `<li>${face}<p><b>${name}</b><br>${text}</p></li>`;
const lines: string[] = [];
for (const [name = '', text = ''] of SCENE) {
  const before = chat.posts.length;
  await app.inbox.receive({ place: GENERAL, id: `m${lines.length}`, author: { id: name, name }, text, at: Date.now() });
  await takePendingTurns(app.core, channelKey(GENERAL), { waitForBursts: false });
  lines.push(line(`<i>${name[0]}</i>`, name, text));
  for (const post of chat.posts.slice(before)) {
    const persona = registry.all()[0].personas.find(({ id }) => id === post.persona);
    const face = await readFile(packagePath('casts/friends/avatars', `${post.persona}.png`), 'base64');
    lines.push(line(`<img src="data:image/png;base64,${face}">`, `${persona?.name} <small>APP</small>`, post.text));
  }
}
await app.close();
await model.close();
await rm(settings.COTERIE_DATA_DIR, { recursive: true });

const browser = await chromium.launch({ executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim() });
const page = await browser.newPage({ deviceScaleFactor: 2 });
await page.setContent(`<style>
  ul { width: 720px; margin: 0; padding: 12px 20px; background: #2b2d33; color: #e4e5e9; font: 14px/1.4 sans-serif }
  li { display: flex; gap: 12px; margin: 9px 0 } p { margin: 0 }
  img, i { flex: none; width: 38px; height: 38px; border-radius: 50% }
  i { background: #565b6b; font: bold 16px/38px sans-serif; text-align: center }
  small { padding: 1px 4px; border-radius: 3px; background: #5661d6; font-size: 9px; vertical-align: 1px }
</style><ul>${lines.join('')}</ul>`);
await page.locator('ul').screenshot({ path: packagePath('docs/images/channel.png') });
await browser.close();
