import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { gate, listening, listenTo, placeIn, post, startFake } from './rig.js';

describe('messages', () => {
  test('arrive with their author, reply and files', async () => {
    const { fake, hear } = await listening();
    fake.member('alice').nick = 'Ali';
    const earlier = fake.say({ user: 'bob', content: 'Lunch?' });
    const message = await hear({ content: 'Yes', replyTo: earlier, files: [{ name: 'menu.txt', text: 'soup' }] });
    expect(message).toMatchObject({
      place: placeIn(fake),
      author: { id: fake.users.alice.id, name: 'Ali' },
      text: 'Yes',
      replyTo: earlier.id,
      mentionsPeople: false,
      attachments: [{ name: 'menu.txt', size: 4 }],
    });
    expect(message.at).toBeGreaterThan(Date.now() - 60_000);
    expect(message.at).toBeLessThanOrEqual(Date.now());
  });

  test('are followed by word that their author is typing, and nobody else', async () => {
    const { fake, hear, log } = await listening();
    await hear({ content: 'Kofi, so' });
    for (const user of ['bob', 'alice']) fake.startTyping({ user });
    await hear({ content: 'about Porto' });
    expect(log.filter(({ event }) => event === 'typing')).toMatchObject([{ id: fake.users.alice.id }]);
  });

  test('read as a reader sees them', async () => {
    const { fake, hear } = await listening();
    const { users, roles, channels } = fake;
    fake.member('bob').nick = 'Bobby $&';
    const cases = [
      [`<@${users.bot.id}> what now?`, 'what now?', true, false],
      [`<@!${users.bot.id}>, what now?`, 'what now?', true, false],
      [`hey <@&${roles.bot.id}> what now?`, 'hey what now?', true, false],
      [`<@${users.bot.id}> /export`, '/export', true, false],
      [`ask <@${users.bob.id}> in <#${channels.random}>`, 'ask @Bobby $& in #random', false, true],
      [`<@${users.alice.id}> <@${users.otherBot.id}>`, '@alice @OtherBot', false, false],
      [`<@&${roles.admin.id}> look`, '@Admin look', false, true],
      ['<a:wave:123> </help:45> <@1> <t:0:R>', ':wave: /help @someone Thu, 01 Jan 1970 00:00:00 GMT', false, false],
    ];
    for (const [content, text, mentionsBot, mentionsPeople] of cases) {
      expect(await hear({ content })).toMatchObject({ text, mentionsBot, mentionsPeople });
    }
  });

  test("a reply's ping is no mention of the bot", async () => {
    const { fake, hear, platform } = await listening();
    await platform.announce(placeIn(fake), 'Welcome');
    expect(await hear({ content: 'ok', replyTo: fake.botMessages[0].id })).toMatchObject({ mentionsBot: false });
  });

  test('in a locked thread are ignored', async () => {
    const { fake, hear, received } = await listening();
    const channelId = fake.channels.thread;
    fake.setLocked(channelId, true);
    fake.say({ channelId, content: 'Closing this.', user: 'admin' });
    await hear({ content: 'elsewhere' });
    fake.setLocked(channelId, false);
    await hear({ channelId, content: 'Open again.' });
    expect(received.map(({ text }) => text)).toEqual(['elsewhere', 'Open again.']);
  });

  test('a forward is a quotation, and neither a reply nor a mention', async () => {
    const { fake, hear } = await listening();
    const content = `<@${fake.appId}> Kofi, one\ntwo`;
    const forward = fake.say({ channelId: fake.channels.random, content, files: [{ name: 'a.txt', text: 'a' }] });
    expect(await hear({ forward })).toMatchObject({
      text: '> Kofi, one\n> two',
      replyTo: undefined,
      mentionsBot: false,
      attachments: [{ name: 'a.txt' }],
    });
  });

  test('are not needed to learn of a channel hidden while the bot was away, or by a role, or of a deleted thread', async () => {
    const fake = await startFake();
    const { general, random, forum, thread } = fake.channels;
    const [hidden, removed]: any[][] = [[], []];
    fake.makePrivate(random);
    await listenTo(fake, {
      changePlaces: async (places) =>
        void hidden!.push(...places.filter(({ kind }) => kind === 'private').map(({ id }) => id)),
      removePlace: async (place) => void removed!.push(place),
    });
    await expect.poll(() => hidden).toEqual([random]);
    fake.closeServer();
    await expect.poll(() => new Set(hidden)).toEqual(new Set([general, random, forum]));
    fake.deleteChannel(thread);
    await expect.poll(() => removed).toMatchObject([{ id: thread, thread: { parent: general } }]);
  });

  test('know how private their place is, with or without the gateway', async () => {
    const { fake, hear, adapter } = await listening();
    const { general, random, forum, thread } = fake.channels;
    fake.makePrivate(random);
    const [inPrivate, forumPost] = [fake.createThread(random), fake.createThread(forum)];
    const closed = fake.createThread(general, { isPrivate: true });
    const dm = fake.say({ dm: true, content: 'hello' }).channel_id;
    const readers = { everyone: false, allowedRoles: [], deniedRoles: [], allowedPeople: [], deniedPeople: [] };
    const expected = [
      { id: general, kind: 'public' },
      { id: random, kind: 'private', readers },
      { id: thread, kind: 'public', thread: { parent: general, root: thread } },
      { id: inPrivate, kind: 'private', readers, thread: { parent: random, root: inPrivate } },
      { id: forumPost, kind: 'public', thread: { parent: forum } },
      { id: closed, kind: 'private', sealed: true, thread: { parent: general } },
      { id: dm, kind: 'dm', space: `discord:dm:${fake.users.alice.id}` },
    ].map((fields) => ({ ...placeIn(fake), ...fields }));
    for (const place of expected) {
      expect((await hear({ channelId: place.id, content: 'hello' })).place).toEqual(place);
      expect(await adapter.locate(place.id)).toEqual(place);
    }
    await expect(adapter.locate('general')).rejects.toThrow('not the id');
    await expect(adapter.locate('123456789012345678')).rejects.toThrow('cannot see');
  });

  test("bots, webhooks, the cast and Discord's own lines are ignored", async () => {
    const { fake, hear, log, platform } = await listening();
    fake.edit(fake.say({ bot: true, content: 'Thanks, Ben!' }), 'Thanks, Kofi!');
    fake.edit(fake.sayByWebhook({ content: 'Kofi, the build failed' }), 'Kofi, it passed');
    fake.say({ type: 7, content: 'joined' });
    await hear({ content: 'hello' });
    await platform.post(placeIn(fake), post('hello'));
    await platform.announce(placeIn(fake), 'hello');
    await hear({ content: 'last' });
    expect(log.map(({ text }) => text)).toEqual(['hello', 'last']);
  });
});

test('edits and deletions follow in order, and a link preview is no edit', async () => {
  const { fake, hear, log } = await listening();
  const [a, b, c] = ['a', 'b', 'c'].map((content) => fake.say({ content }));
  fake.unfurl(a);
  fake.edit(a, `ask <@${fake.users.bob.id}>`);
  fake.remove(a);
  fake.removeMany([b, c]);
  await hear({ content: 'last' });
  expect(log.slice(3, -1)).toEqual([
    { event: 'edit', place: placeIn(fake), id: a.id, text: 'ask @bob' },
    ...[a, b, c].map(({ id }) => ({ event: 'remove', place: placeIn(fake), id })),
  ]);
});

test("reactions come with the actor's rights", async () => {
  const { fake, hear, log } = await listening();
  const message = fake.say({ bot: true, content: 'vote' });
  fake.member('bob').roles.push(fake.roles.manager.id);
  fake.react({ message, emoji: '👍🏽' });
  fake.react({ message, emoji: '❌', user: 'admin' });
  fake.react({ message, emoji: '👎', user: 'bob' });
  fake.react({ message, emoji: '👎', user: 'bob', removed: true });
  fake.react({ message, emoji: '👍', user: 'otherBot' });
  fake.react({ message, emoji: '👍', user: 'bot' });
  await hear({ content: 'last' });
  expect(log.slice(0, -1)).toMatchObject([
    { messageId: message.id, emoji: '👍', removed: false, actor: { name: 'alice', managesSpace: false, roles: [] } },
    { emoji: '❌', actor: { managesSpace: true } },
    { emoji: '👎', actor: { managesSpace: true, roles: [fake.roles.manager.id] } },
    { emoji: '👎', removed: true, actor: { id: fake.users.bob.id } },
  ]);
});

test('a slow channel holds up no other, a failure stops nothing, and closing waits for what has arrived', async () => {
  const slow = gate();
  const saved: string[] = [];
  const { fake, listener, events } = await listening({
    async receive({ text }) {
      if (text === 'slow') await slow.opened;
      if (text === 'bad') throw new Error('The database is down.');
      saved.push(text);
    },
  });
  for (const content of ['slow', 'bad', 'after']) fake.say({ content });
  fake.say({ channelId: fake.channels.random, content: 'elsewhere' });
  await expect.poll(() => saved).toEqual(['elsewhere']);
  const closed = listener.close().then(() => [...saved]);
  await expect.poll(fake.openSockets).toBe(0);
  slow.open();
  expect(await closed).toEqual(['elsewhere', 'slow', 'after']);
  expect(events).toContainEqual(expect.objectContaining({ name: 'platformProblem', cause: 'The database is down.' }));
});

describe('proxies', () => {
  test.each([
    ['r: Maya, got a minute?', 'before'],
    ['r: Maya, got a minute?', 'after'],
    ['[Maya, got a minute?]', 'after'],
    ['Maya, got a minute? -R', 'after'],
    ['Rowan Lee: Maya, got a minute?', 'after'],
    ['Maya, got a minute?', 'after'],
  ])('"%s", deleted %s its repost, is known as the same', async (content, when) => {
    const { fake, received, hear } = await listening();
    const original = fake.say({ content });
    fake.say({ user: 'bob', content: 'meanwhile' });
    if (when === 'before') fake.remove(original);
    const repost = fake.sayByWebhook({ username: 'Rowan', content: 'Maya, got a minute?' });
    if (when === 'after') fake.remove(original);
    fake.sayByWebhook({ username: 'Echo', content: 'Maya, got a minute?' });
    await hear({ content: 'last' });
    expect(received.slice(2, -1)).toMatchObject([
      {
        id: repost.id,
        reposts: original.id,
        text: 'Maya, got a minute?',
        author: { id: fake.users.alice.id, name: 'Rowan' },
      },
    ]);
  });

  test('a proxied reply is still a reply, and can be edited', async () => {
    const { fake, log, hear } = await listening();
    const question = fake.say({ bot: true, content: 'Ready?' });
    fake.say({ content: 'r: why?', replyTo: question });
    const repost = fake.sayByWebhook({ content: '> Reply to Kofi\n> Ready?\nwhy?' });
    fake.edit(repost, 'how?');
    await hear({ content: 'last' });
    expect(log.slice(1, -1)).toMatchObject([
      { text: 'why?', replyTo: question.id },
      { event: 'edit', id: repost.id, text: 'how?' },
    ]);
  });

  test('a webhook that repeats someone much later is a bot', async () => {
    const { fake, received, hear } = await listening();
    await hear({ content: 'deploy' });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11_000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    fake.sayByWebhook({ content: 'deploy' });
    await hear({ content: 'last' });
    expect(received).toHaveLength(2);
  });

  test('a webhook that repeats part of a sentence, or speaks in another channel, is a bot', async () => {
    const { fake, received, hear } = await listening();
    fake.say({ content: 'Build passed, can you look' });
    fake.sayByWebhook({ content: 'Build passed' });
    fake.sayByWebhook({ channelId: fake.channels.random, content: 'Build passed, can you look' });
    await hear({ content: 'last' });
    await hear({ channelId: fake.channels.random, content: 'last' });
    expect(received).toHaveLength(3);
  });
});
