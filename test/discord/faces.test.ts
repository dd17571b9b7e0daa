import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { avatarUrl } from '../../src/cast/avatars.js';
import { startLive } from '../support/live.js';
import { adapterFor, persona, placeIn, post, requestsTo, startFake } from './rig.js';

function withAvatar(id, content) {
  const folder = mkdtempSync(join(tmpdir(), 'coterie-faces-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'face.png');
  writeFileSync(file, content);
  return persona({ id, avatar: { file } });
}

async function faceOf(fake, { platform }, who) {
  const id = await platform.post(placeIn(fake), post('hello', { persona: who }));
  return fake.posts.find((sent) => sent.id === id).avatar_url;
}

const hosted = (emoji) => `https://cdn.discordapp.com/emojis/${emoji.id}.webp`;

test('an avatar file is uploaded once for all processes, and again when it changes', async () => {
  const fake = await startFake();
  const kofi = withAvatar('кофи-with-a-very-long-identifier', 'first');
  const workers = [1, 2].map(() => adapterFor(fake, { personas: [kofi] }));
  for (const { platform } of workers) platform.showTyping(placeIn(fake), kofi, null)();
  const emoji = await fake.waitFor(() => fake.emojis[0]);
  for (const worker of workers) await expect.poll(() => faceOf(fake, worker, kofi)).toBe(hosted(emoji));

  const uploads = requestsTo(fake, /^POST .*emojis/).length;
  const restarted = adapterFor(fake, { personas: [kofi] });
  await expect.poll(() => faceOf(fake, restarted, kofi)).toBe(hosted(emoji));
  expect(requestsTo(fake, /^POST .*emojis/)).toHaveLength(uploads);

  writeFileSync(kofi.avatar.file, 'second');
  await faceOf(fake, adapterFor(fake, { personas: [kofi] }), kofi);
  await expect.poll(() => fake.emojis).toHaveLength(2);
});

test.each([
  ['fails', { status: 404 }],
  ['is slow', { status: 429, retryAfter: 3600 }],
])('a post does not wait for an upload that %s', async (_, failure) => {
  const fake = await startFake();
  const kofi = withAvatar('kofi', 'face');
  fake.failNext({ route: '/emojis', ...failure });
  expect(await faceOf(fake, adapterFor(fake, { personas: [kofi] }), kofi)).toBe(avatarUrl(kofi, undefined));
});

test('a file that is too large is reported, and the others are still uploaded', async () => {
  const fake = await startFake();
  const personas = [withAvatar('ben', Buffer.alloc(300_000)), withAvatar('kofi', 'face')];
  const worker = adapterFor(fake, { personas });
  await faceOf(fake, worker, personas[0]);
  await expect.poll(() => fake.emojis).toMatchObject([{ name: expect.stringMatching(/^kofi_/) }]);
  expect(worker.events).toMatchObject([{ cause: expect.stringContaining('ben is over 256 KB') }]);
});

test('with a public address nothing is uploaded', async () => {
  const fake = await startFake();
  const kofi = withAvatar('kofi', 'face');
  const worker = adapterFor(fake, { personas: [kofi], publicUrl: 'https://bot.example.com' });
  expect(await faceOf(fake, worker, kofi)).toMatch('https://bot.example.com/avatars/kofi.png');
  expect(requestsTo(fake, /emojis/)).toEqual([]);
});

test('the whole bot, on default settings, uploads its cast’s faces and posts under them', async () => {
  const live = await startLive('discord');
  const { emojis, posts } = live.fake;
  await expect
    .poll(() => emojis.map(({ name }) => name.split('_')[0]).sort())
    .toEqual(['aris', 'ben', 'kofi', 'lena', 'maya']);
  await live.ask('Kofi, should I move?');
  expect(posts[0].avatar_url).toBe(hosted(emojis.find(({ name }) => name.startsWith('kofi'))));
  await live.restart();
  await live.ask('Kofi, and when?');
  expect(emojis).toHaveLength(5);
});

test("a space's own picture takes the same route, and its emoji goes once the picture has", async () => {
  const fake = await startFake();
  const wren = persona({ id: 'wren', avatar: { picture: 'abc', png: Buffer.from('face') } });
  const worker = adapterFor(fake, { personas: [withAvatar('kofi', 'face')] });
  await expect.poll(() => faceOf(fake, worker, wren)).toMatch(/cdn.discordapp.com/);
  await worker.platform.keepPictures!(async () => ['abc']);
  expect(fake.emojis).toHaveLength(2);
  await worker.platform.keepPictures!(async () => []);
  expect(fake.emojis).toMatchObject([{ name: expect.stringMatching(/^kofi_/) }]);
});
