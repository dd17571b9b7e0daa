import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startBot } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { startFakeModel } from '../fakes/model.js';
import { promptText, scratchFolder } from '../support/stage.js';
import { EXECUTE, gate, startFake } from './rig.js';

/** The whole bot on SQLite, between a loopback Discord and a loopback model. */
async function running() {
  const fake = await startFake();
  const model = await startFakeModel();
  onTestFinished(model.close);
  const settings = readSettings({
    DISCORD_TOKEN: fake.token,
    DISCORD_API_URL: fake.url,
    OPENAI_BASE_URL: model.url,
    COTERIE_MODEL: 'fake',
    COTERIE_EMBEDDINGS: 'off',
    COTERIE_PACING: 'instant',
    COTERIE_DATA_DIR: scratchFolder(),
    COTERIE_LOG_LEVEL: 'silent',
    PORT: '0',
  });
  let bot = await startBot(settings);
  onTestFinished(() => bot.close());
  const { core } = bot.app;

  /** What personas have said, by webhook or as the bot. */
  const replies = () => [...fake.posts, ...fake.botMessages.filter(({ content }) => /^\*\*[^*]+:\*\*/.test(content))];

  /** Says something, and waits until it and all before it have had their turns. */
  async function say(content, saying = {}) {
    const message = fake.say({ content, ...saying });
    await finished(message);
    return message;
  }

  async function finished({ id }) {
    const states = async () => {
      const all = await bot.app.core.store.messages.find({ platform: 'discord' });
      return all.some(({ externalId }) => externalId === id) && all.every(({ state }) => state === 'done');
    };
    await expect.poll(states).toBe(true);
  }

  async function command(name, use = {}) {
    const { responses } = fake.command({ name, ...use });
    return fake.waitFor(() => responses[1]);
  }

  async function restart(meanwhile) {
    await bot.close();
    const result = meanwhile();
    bot = await startBot(settings);
    return result;
  }

  const exported = async () => (await command('export')).files[0].text;
  return { fake, model, core, replies, say, finished, command, exported, restart };
}

test('a persona answers alone, small talk gets nothing, and the conversation can be exported and reset', async () => {
  const { fake, model, say, command, exported } = await running();
  await say('Anyone for lunch?', { user: 'bob' });
  await say('Kofi, should I move to Porto?');
  expect(fake.posts).toMatchObject([{ username: 'Kofi Mensah', avatar_url: expect.stringMatching(/^https:/) }]);
  await say('And what would I lose?', { user: 'bob', replyTo: fake.posts[0].id });
  expect(fake.posts[1]).toMatchObject({ username: 'Kofi Mensah' });
  expect(await exported()).toContain(fake.posts[0].content);

  await command('reset');
  await say('Ben, what does a bicycle cost?');
  expect(promptText(model.requests.at(-1))).not.toContain('Porto');
  expect(fake.unknownRoutes).toEqual([]);
});

test('threads, forum posts and DMs are each answered in place, from their own history', async () => {
  const { fake, model, say, replies } = await running();
  const forumPost = fake.createThread(fake.channels.forum);
  await say('Kofi, is the lighthouse worth it?', { channelId: fake.channels.thread });
  await say('Kofi, is the bakery worth it?', { channelId: forumPost });
  expect(promptText(model.requests.at(-1))).not.toContain('lighthouse');
  const dm = await say('Kofi, is the boat worth it?', { dm: true });
  expect(replies().map(({ channel_id }) => channel_id)).toEqual([fake.channels.thread, forumPost, dm.channel_id]);
});

test('a long code block arrives in order, fenced in each part, by webhook and in a DM', async () => {
  const { fake, model, say } = await running();
  const rows = Array.from({ length: 100 }, (_, n) => `select ${n} as total from orders where id > ${n};`);
  model.reply = () => `Here it is.\n\`\`\`sql\n${rows.join('\n')}\n\`\`\``;
  await say('Ben, write the whole query, please');
  await say('Ben, write the whole query, please', { dm: true });
  for (const sent of [fake.posts, fake.botMessages]) {
    const parts = sent.map(({ content }) => content).filter((content) => content.includes('select'));
    expect(parts.length).toBeGreaterThan(2);
    for (const part of parts) expect(part).toMatch(/(^|\n)```sql\n[^`]+\n```$/);
    expect(parts.join('\n').match(/^select.*/gm)).toEqual(rows);
  }
});

test('nothing that the model says can ping', async () => {
  const { fake, model, say, replies } = await running();
  model.reply = () => '@everyone picnic at noon, <@&4242> bring cups <!channel>';
  await say('Lena, what is the plan?');
  await say('Lena, what is the plan?', { dm: true });
  expect(replies()).toHaveLength(2);
  for (const sent of [...fake.posts, ...fake.botMessages]) expect(sent.allowed_mentions).toEqual({ parse: [] });
});

test('14 foreign webhooks leave room; with 15, or no permission, the bot posts and the cause is reported once', async () => {
  const { fake, core, say, replies } = await running();
  const alert = vi.spyOn(core.monitor, 'alert');
  const [crowded, full, denied] = ['crowded', 'full', 'denied'].map(fake.createChannel);
  fake.addForeignWebhooks(crowded, 14);
  fake.addForeignWebhooks(full, 15);
  fake.deny(denied, 'MANAGE_WEBHOOKS');
  for (const channelId of [crowded, full, denied]) {
    for (const name of ['Kofi', 'Ben']) await say(`${name}, what now?`, { channelId });
  }
  const names = replies().map(({ username, content }) => username ?? content.split(':')[0]);
  expect(names).toEqual([
    'Kofi Mensah',
    'Ben Carter',
    '**Kofi Mensah',
    '**Ben Carter',
    '**Kofi Mensah',
    '**Ben Carter',
  ]);
  expect(alert.mock.calls.map(([cause]) => cause)).toEqual([`discord-webhook:${full}`, `discord-webhook:${denied}`]);
});

test.each([
  ['the webhook is deleted', (fake) => fake.deleteWebhooks()],
  ['a post lands and Discord answers 502', (fake) => fake.failNext({ route: EXECUTE, status: 502, afterCommit: true })],
  ['a post is lost to a 502', (fake) => fake.failNext({ route: EXECUTE, status: 502 })],
  ['Discord refuses the name', (fake) => fake.failNext({ route: EXECUTE, status: 400, code: 50035 })],
])('when %s, the reply arrives once, with no second model call', async (_, mishap) => {
  const { fake, model, say, replies } = await running();
  await say('Kofi, what now?');
  mishap(fake);
  await say('Ben, what does it cost?');
  expect([replies().length, model.requests.length]).toEqual([2, 2]);
});

test('an export is acknowledged while the database is busy, and only the caller gets the file', async () => {
  const { fake, core, say } = await running();
  await say('Kofi, should I move to Porto?');
  const database = gate();
  const { find } = core.store.messages;
  vi.spyOn(core.store.messages, 'find').mockImplementation((...query) => database.opened.then(() => find(...query)));
  const { responses } = fake.command({ name: 'export' });
  await expect.poll(() => responses).toMatchObject([{ kind: 'defer', ephemeral: true }]);
  database.open();
  await expect
    .poll(() => responses[1])
    .toMatchObject({ ephemeral: true, files: [{ text: expect.stringContaining('Porto') }] });
});

test("another bot's thanks and the cast's own posts start no turn", async () => {
  const { fake, model, say } = await running();
  model.reply = () => 'Ben, do you agree?';
  await say('Kofi, what now?');
  fake.say({ bot: true, content: 'Thanks, Ben!' });
  fake.sayByWebhook({ username: 'Deploys', content: 'Ben, the build is green' });
  await say('Anyone for lunch?', { user: 'bob' });
  expect([fake.posts.length, model.requests.length]).toEqual([1, 1]);
});

describe.each(['deleted first', 'reposted first'])('a proxied message that is %s', (order) => {
  test.each(['at once', 'while the model writes', 'after the reply'])(
    '%s gets one reply and one entry',
    async (when) => {
      const { fake, model, core, say, finished, exported } = await running();
      const writing = gate();
      model.route = (body) => JSON.stringify({ speakers: JSON.stringify(body).includes('for lunch') ? [] : ['maya'] });
      if (when === 'while the model writes') model.reply = () => writing.opened.then(() => 'Of course.');
      const original = fake.say({ content: 'r: Maya, got a minute?' });
      if (when === 'while the model writes') await fake.waitFor(() => model.requests.length);
      if (when === 'after the reply') await finished(original);

      if (order === 'deleted first') fake.remove(original);
      const repost = fake.sayByWebhook({ username: 'Rowan', content: 'Maya, got a minute?' });
      if (order === 'reposted first') fake.remove(original);
      const saved = () => core.store.messages.find({ platform: 'discord', externalId: repost.id });
      await expect.poll(saved).toHaveLength(1);
      writing.open();
      await say('Anyone for lunch?', { user: 'bob' });

      expect(fake.posts).toMatchObject([{ username: 'Maya Chen' }]);
      const transcript = await exported();
      expect(transcript.match(/got a minute/g)).toHaveLength(1);
      expect(transcript).toContain('Rowan');
    },
  );
});

test('a question asked while the bot was down is answered once', async () => {
  const { fake, say, finished, restart } = await running();
  await say('Kofi, what now?');
  await finished(await restart(() => fake.say({ content: 'Ben, are you there?' })));
  await restart(() => {});
  await say('Lena, what is next?');
  expect(fake.posts.map(({ username }) => username)).toEqual(['Kofi Mensah', 'Ben Carter', 'Lena Volkov']);
});

test('an admin edits a persona in a form, and nobody else can submit it', async () => {
  const { fake, model, say } = await running();
  const [{ name: option }] = fake.commands
    .find(({ name }) => name === 'persona')
    .options.find(({ name }) => name === 'edit').options;
  const { responses } = fake.command({ name: 'persona edit', options: { [option]: 'kofi' }, user: 'admin' });
  const first = await fake.waitFor(() => responses.find(({ kind }) => kind !== 'defer'));
  // On a busy machine the form comes late, behind a button.
  const button = { message: first.messageId, customId: first.components[0].components[0].custom_id, user: 'admin' };
  const opened = first.kind === 'modal' ? responses : fake.click(button).responses;
  const modal = await fake.waitFor(() => opened[0]);
  const shown = Object.fromEntries(
    modal.components.map(({ components: [input] }) => [input.custom_id, input.value ?? '']),
  );

  for (const [user, voice] of [
    ['admin', 'You speak of tides.'],
    ['bob', 'You speak of pirates.'],
  ]) {
    const submitted = fake.submitModal({ customId: modal.custom_id, fields: { ...shown, voice }, user });
    await fake.waitFor(() => submitted.responses[1]);
  }
  await say('Kofi, what now?');
  expect(promptText(model.requests.at(-1))).toContain('You speak of tides.');
});
