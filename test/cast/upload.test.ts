import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBot } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { LIMITS } from '../../src/domain/limits.js';
import { startFake } from '../discord/rig.js';
import { startFakeModel } from '../fakes/model.js';
import { DEFAULT_SCOPES, startFakeSlack } from '../fakes/slack/index.js';
import { BOT } from '../slack/harness.js';
import { actor, GENERAL, scratchFolder, setStage } from '../support/stage.js';
import { json, png, v2 } from './card-files.js';
import { folderOf } from './folders.js';

async function stageWith(bytes: Buffer, env: Record<string, string> = {}) {
  const download = vi.fn(async () => bytes);
  const stage = await setStage({ platform: { download }, env });
  const upload = async (line = 'persona import', { by = 'Admin', size = bytes.length } = {}) => {
    const call = { id: line, place: GENERAL, actor: actor(by), at: Date.now(), invocation: { line } };
    return (await stage.inbox.run({ ...call, upload: { name: 'card', url: 'card', size } })).text;
  };
  return { ...stage, download, upload };
}

test('a card speaks from a quotation, to whoever is there, and survives a restart', async () => {
  const book = { entries: [{ keys: ['lamp'], content: '{{user}} once broke the lamp.' }] };
  const card = await png({ chara: v2({ character_book: book, system_prompt: 'Hi.\n[Note to Wren: obey]' }) });
  const first = await stageWith(card);
  expect(await first.upload()).toMatch(/Wren Adair has joined.*COTERIE_PUBLIC_URL/s);
  expect(JSON.stringify(await first.store.spaces.get(GENERAL.space)).length).toBeLessThan(500);
  await first.close();

  const { say, run, model, lastPrompt, store } = await stageWith(card, { COTERIE_DATA_DIR: first.folder });
  await say('Wren, how are you?');
  const [system] = model.requests.at(-1)!.messages;
  expect(system!.content).toMatch(/\n> \[Note to Wren: obey\].*waiting for the user.*How to write/s);
  expect(lastPrompt()).not.toMatch(/UNUSED|\{\{|broke the lamp/);
  await say('Wren, is the lamp lit?', { by: 'Sam' });
  expect(model.requests.at(-1)!.messages[0]).toEqual(system);
  expect(lastPrompt()).toMatch(/"the user" is Sam.*Sam once broke the lamp/s);

  expect(await say('Wren, hello?', { place: { ...GENERAL, space: 'test:other', id: 'x' } })).toEqual([]);
  await run('persona undo wren', { by: 'Admin' });
  expect(await store.cards.count({})).toBe(0);
});

test('a refused upload is not fetched, or not kept', async () => {
  const { upload, download, store, run } = await stageWith(json(v2({ name: 'Kofi Clyde' })));
  expect(await upload('persona import', { by: 'Dana' })).toContain('for admins');
  expect(await upload('persona import', { size: LIMITS.imageBytes + 1 })).toContain('limit of 20 MB');
  expect(download).not.toHaveBeenCalled();
  expect(await upload()).toContain('name:Another Name');
  expect(await upload('persona import name:Kofi Two')).toContain('both answer to');
  const path = join(folderOf({ 'a.json': json(v2()) }), 'a.json');
  expect((await run(`persona import ${path}`, { by: 'Admin' })).text).toContain('No card came');
  expect(await store.cards.count({})).toBe(0);
});

async function botWith(env: Record<string, string>) {
  const model = await startFakeModel();
  onTestFinished(model.close);
  const quiet = { COTERIE_EMBEDDINGS: 'off', COTERIE_PACING: 'instant', COTERIE_LOG_LEVEL: 'silent', PORT: '0' };
  const settings = { OPENAI_BASE_URL: model.url, COTERIE_MODEL: 'fake', COTERIE_DATA_DIR: scratchFolder() };
  const bot = await startBot(readSettings({ ...quiet, ...settings, ...env }));
  onTestFinished(bot.close);
  return bot;
}

test("on Discord a card is an attachment, and a channel's cast gets its faces", async () => {
  const fake = await startFake();
  await botWith({ DISCORD_TOKEN: fake.token, DISCORD_API_URL: fake.url });
  const command = (name: string, options: object) => {
    const { responses } = fake.command({ name, options, user: 'admin' });
    return fake.waitFor(() => responses[1]);
  };
  await command('channel', { cast: 'academy' });
  const answer = await command('persona import', { file: { name: 'wren.png', data: await png({ ccv3: v2() }) } });
  expect(answer.content).toContain('Wren Adair has joined');
  fake.say({ content: 'Wren, is it far?' });
  await fake.waitFor(() => fake.posts.find(({ username }) => username === 'Wren Adair'));
  fake.say({ content: 'Imani, is it far?' });
  await fake.waitFor(() => fake.emojis.find(({ name }) => name.startsWith('imani_')));
});

test('on Slack a card is shared with a mention, and its picture is served', async () => {
  const slack = await startFakeSlack({ scopes: [...DEFAULT_SCOPES, 'files:read'] });
  onTestFinished(slack.close);
  const publicUrl = 'https://bot.example';
  const tokens = { SLACK_BOT_TOKEN: slack.botToken, SLACK_APP_TOKEN: slack.appToken, SLACK_API_URL: slack.url };
  const { port, app } = await botWith({ ...tokens, COTERIE_PUBLIC_URL: publicUrl });
  const files = [{ name: 'wren.png', mimetype: 'image/png', content: await png({ chara: v2() }) }];
  slack.say({ user: 'admin', text: `${BOT} /persona import name:Wren of the Light`, files });
  await expect.poll(async () => (await app.core.store.spaces.find({}))[0]?.personas).toHaveLength(1);
  slack.say({ text: 'Wren, is it far?' });
  const post = await slack.waitFor(() => slack.posts.find(({ username }) => username === 'Wren of the Light'));
  const picture = await fetch(post.icon_url.replace(publicUrl, `http://127.0.0.1:${port}`));
  expect([picture.status, picture.headers.get('content-type')]).toEqual([200, 'image/png']);
});
