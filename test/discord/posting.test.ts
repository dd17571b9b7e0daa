import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { adapterFor, EXECUTE, listening, persona, placeIn, post, requestsTo, startFake } from './rig.js';

async function worker() {
  const fake = await startFake();
  return { fake, general: placeIn(fake), ...adapterFor(fake) };
}

afterEach(() => void vi.useRealTimers());

describe('webhooks', () => {
  test('one serves a channel, its threads and the whole cast, however many posts race', async () => {
    const { fake, platform, general } = await worker();
    expect(fake.requests).toEqual([]);
    const thread = placeIn(fake, fake.channels.thread, general.id);
    const ids = await Promise.all([
      platform.post(general, post('one')),
      platform.post(thread, post('two', { persona: persona({ id: 'ben', name: 'Ben Carter' }) })),
    ]);
    expect(fake.posts).toMatchObject([
      { id: ids[0], username: 'Kofi Mensah', content: 'one', thread_id: null },
      { id: ids[1], username: 'Ben Carter', content: 'two', thread_id: thread.id },
    ]);
    expect(requestsTo(fake, /^POST .*webhooks$/)).toHaveLength(1);
    expect(fake.identifies).toEqual([]);
  });

  test.each([0, 14])('processes that race beside %i foreign webhooks end up with one', async (foreign) => {
    const fake = await startFake();
    fake.addForeignWebhooks(fake.channels.general, foreign, 'otherBot');
    const workers = [adapterFor(fake), adapterFor(fake), adapterFor(fake)];
    await Promise.all(workers.map(({ platform }) => platform.post(placeIn(fake), post('hello'))));
    expect(fake.posts).toHaveLength(3);
    expect(fake.webhooks.size).toBe(foreign + 1);
  });

  test('a creation that landed despite a 502 is found, not repeated', async () => {
    const { fake, platform, general } = await worker();
    fake.failNext({ route: 'POST /channels/:id/webhooks', status: 502, afterCommit: true });
    await platform.post(general, post('hello'));
    expect([fake.webhooks.size, fake.posts.length]).toEqual([1, 1]);
  });

  test('a forum post is reached through the forum', async () => {
    const { fake, platform } = await worker();
    const id = fake.createThread(fake.channels.forum);
    await platform.post(placeIn(fake, id, fake.channels.forum), post('hello'));
    expect(fake.posts).toMatchObject([{ thread_id: id }]);
  });

  test('a deleted one is made again, and never used again', async () => {
    const { fake, platform, general } = await worker();
    await platform.post(general, post('one'));
    fake.deleteWebhooks();
    await platform.post(general, post('two'));
    await platform.post(general, post('three'));
    expect(fake.posts.map(({ content }) => content)).toEqual(['one', 'two', 'three']);
    expect(fake.requests.filter(({ status }) => status === 404)).toHaveLength(1);
  });

  test.each(['channel', 'thread'])('one that an admin moves leaves no reply to a %s elsewhere', async (where) => {
    const { fake, platform, general } = await worker();
    const place = where === 'thread' ? placeIn(fake, fake.channels.thread, general.id) : general;
    await platform.post(place, post('one'));
    for (const hook of fake.webhooks.values()) hook.channel_id = fake.channels.random;
    await platform.post(place, post('two'));
    expect(fake.history(place.id)).toMatchObject([
      { content: 'one' },
      { content: 'two', author: { username: 'Kofi Mensah' } },
    ]);
    expect(fake.history(fake.channels.random)).toEqual([]);
  });

  test('if the new one is gone too, the bot posts the reply', async () => {
    const { fake, platform, general } = await worker();
    fake.failNext({ route: EXECUTE, status: 404, code: 10015, times: 9 });
    await platform.post(general, post('hello'));
    expect(fake.botMessages).toHaveLength(1);
    expect(requestsTo(fake, /^POST \/webhooks/)).toHaveLength(2);
  });

  test('typing gets it ready, so that the post is a single request', async () => {
    const { fake, platform, general } = await worker();
    platform.showTyping(general, persona(), null)();
    await fake.waitFor(() => fake.typing.length && requestsTo(fake, /^GET .*webhooks$/)[1]?.status);
    const before = fake.requests.length;
    await platform.post(general, post('hello'));
    expect(fake.requests.length - before).toBe(1);
  });
});

describe('posting as the bot', () => {
  test.each([
    ['15 webhooks', (fake) => fake.addForeignWebhooks(fake.channels.general, 15), /Delete one/],
    ['no permission', (fake) => fake.deny(fake.channels.general, 'MANAGE_WEBHOOKS'), /Manage Webhooks/],
  ])('with %s the cause is reported once, and webhooks are tried again later', async (_, spoil, remedy) => {
    const { fake, platform, general, alerts } = await worker();
    spoil(fake);
    await platform.post(general, post('one'));
    await platform.post(general, post('two'));
    expect(fake.botMessages.map(({ content }) => content)).toEqual(['**Kofi Mensah:** one', '**Kofi Mensah:** two']);
    expect(alerts).toMatchObject([{ text: expect.stringMatching(remedy) }]);

    fake.deleteWebhooks();
    fake.deny(general.id);
    const now = performance.now.bind(performance);
    const aMinuteLater = vi.spyOn(performance, 'now').mockImplementation(() => now() + 61_000);
    onTestFinished(() => aMinuteLater.mockRestore());
    await platform.post(general, post('three'));
    expect(fake.posts).toMatchObject([{ content: 'three' }]);
  });

  test.each(['Clyde Okafor', 'Discordia', '_'.repeat(90)])('the name %s loses no reply', async (name) => {
    const { fake, platform, general, alerts } = await worker();
    const longest = 'x'.repeat(platform.maxPostLength);
    await platform.post(general, post(longest, { persona: persona({ name }) }));
    await platform.post(general, post('again', { persona: persona({ name }) }));
    await platform.post(general, post('the others keep the webhook'));
    expect(fake.botMessages[0].content).toContain(longest);
    expect([fake.botMessages.length, fake.posts.length, alerts.length]).toEqual([2, 1, 1]);
  });

  test('in a DM the name comes first, and a code fence keeps its own line', async () => {
    const { fake, platform, hear } = await listening();
    const { place } = await hear({ dm: true, content: 'hello' });
    await platform.post(place, post('```sql\nselect 1\n```'));
    await platform.post(place, post('taps the table', { kind: 'action' }));
    expect(fake.botMessages.map(({ content }) => content)).toEqual([
      '**Kofi Mensah:**\n```sql\nselect 1\n```',
      '**Kofi Mensah** *taps the table*',
    ]);
    expect(requestsTo(fake, /webhooks/)).toEqual([]);
  });

  test('sending the same post again makes no second message', async () => {
    const { fake, platform, general } = await worker();
    fake.deny(general.id, 'MANAGE_WEBHOOKS');
    fake.failNext({ route: 'POST /channels/:id/messages', status: 502, afterCommit: true });
    const reply = post('hello', { key: 'a key far longer than the 25 characters that a nonce may have' });
    await expect(platform.post(general, reply)).rejects.toMatchObject({ outcome: 'unsure' });
    const id = await platform.post(general, reply);
    expect(fake.botMessages).toMatchObject([{ id }]);
  });

  test('a channel where the bot may do neither is a refusal', async () => {
    const { fake, platform, general } = await worker();
    fake.deny(general.id, 'MANAGE_WEBHOOKS', 'SEND_MESSAGES');
    await expect(platform.post(general, post('hello'))).rejects.toMatchObject({ outcome: 'refused' });
  });
});

test('no path can ping anyone', async () => {
  const { fake, platform, general } = await worker();
  const text = '@everyone picnic at noon, <@&4242> bring cups';
  fake.deny(fake.channels.random, 'MANAGE_WEBHOOKS');
  await platform.post(general, post(text));
  await platform.post(placeIn(fake, fake.channels.random), post(text));
  await platform.notify(general, fake.users.alice.id, text);
  await platform.announce(general, text);
  await platform.openThread(general, 'Picnic', text);
  const sent = [...fake.posts, ...fake.botMessages];
  expect(sent.map(({ allowed_mentions }) => allowed_mentions)).toEqual(Array(5).fill({ parse: [] }));
});

describe('when Discord falters', () => {
  test.each([502, 0])('a post that meets status %i is not sent again, and can be found', async (status) => {
    const { fake, platform, general } = await worker();
    const since = Date.now();
    const reply = post('Start small. ');
    fake.failNext({ route: EXECUTE, status, afterCommit: true });
    const error = await platform.post(general, reply).catch((error) => error);
    expect(error).toMatchObject({ outcome: 'unsure' });
    expect(error.cause).toBeUndefined();
    expect(fake.posts).toHaveLength(1);
    fake.failNext({ route: 'GET /channels/:id/messages', status: 503, times: 2 });
    expect(await platform.findPosts(general, reply, since)).toEqual([fake.posts[0].id]);
  });

  test('the search pages through a busy channel, and passes over lookalikes and earlier posts', async () => {
    const { fake, platform, general } = await worker();
    await platform.post(general, post('Yes.'));
    const since = Date.now() + 1;
    await fake.waitFor(() => Date.now() > since);
    for (let n = 0; n < 230; n++) fake.say({ content: 'Yes.' });
    fake.sayByWebhook({ username: 'Kofi Mensah', content: 'Yes.' });
    await platform.post(general, post('Yes.', { persona: persona({ name: 'Ben Carter' }) }));
    expect(await platform.findPosts(general, post('Yes.'), since)).toEqual([]);
    const id = await platform.post(general, post('Yes.'));
    expect(await platform.findPosts(general, post('Yes.'), since)).toEqual([id]);
  });

  test('without Read Message History a worker still finds the newest post, and says when it cannot tell', async () => {
    const { fake, platform, general, alerts } = await worker();
    fake.deny(general.id, 'READ_MESSAGE_HISTORY');
    const since = Date.now();
    expect(await platform.findPosts(general, post('hello'), since)).toEqual([]);
    const id = await platform.post(general, post('hello'));
    expect(await platform.findPosts(general, post('hello'), since)).toEqual([id]);
    expect(alerts).toEqual([]);
    fake.say({ content: 'and then' });
    await platform.findPosts(general, post('hello'), since);
    expect(alerts).toMatchObject([{ text: expect.stringContaining('Read Message History') }]);
  });

  test("in a voice channel's chat, whose history is refused, the newest post is still found", async () => {
    const { fake, platform, general } = await worker();
    const id = await platform.post(general, post('hello'));
    fake.failNext({ route: 'GET /channels/:id/messages', status: 403, code: 50001 });
    expect(await platform.findPosts(general, post('hello'), 0)).toEqual([id]);
  });

  test('without Read Message History a listening process finds what it heard', async () => {
    const { fake, platform, hear } = await listening();
    fake.deny(fake.channels.general, 'READ_MESSAGE_HISTORY');
    const since = Date.now();
    const id = await platform.post(placeIn(fake), post('hello'));
    await hear({ content: 'and then' });
    expect(await platform.findPosts(placeIn(fake), post('hello'), since)).toEqual([id]);
  });

  test('a 429 is waited out', async () => {
    const { fake, platform, general } = await worker();
    fake.failNext({ route: EXECUTE, status: 429, retryAfter: 0.1, times: 2 });
    await platform.post(general, post('hello'));
    expect(fake.posts).toHaveLength(1);
  });

  test.each([0.5, 3600])('an abort ends a wait of %d s, and the post is never sent', async (retryAfter) => {
    const { fake, platform, general } = await worker();
    const stop = new AbortController();
    fake.failNext({ route: EXECUTE, status: 429, retryAfter });
    const posting = platform.post(general, post('stale'), stop.signal);
    await fake.waitFor(() => fake.requests.some(({ status }) => status === 429));
    stop.abort(new Error('stopped'));
    await expect(posting).rejects.toThrow('stopped');
    await platform.post(retryAfter < 1 ? general : placeIn(fake, fake.channels.random), post('fresh'));
    expect(fake.posts).toMatchObject([{ content: 'fresh' }]);
  });
});

describe('the rest of the platform', () => {
  test('typing is shared, renewed until the last persona is done, and never throws', async () => {
    const { fake, platform, general } = await worker();
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const idle = vi.getTimerCount();
    fake.failNext({ route: '/typing', afterCommit: true });
    const stops = [1, 2].map(() => platform.showTyping(general, persona(), null));
    stops[0]();
    stops[0]();
    vi.advanceTimersByTime(8000);
    await fake.waitFor(() => fake.typing.length >= 2);
    stops[1]();
    expect([fake.typing.length, vi.getTimerCount()]).toEqual([2, idle]);
  });

  test('typing in more channels than the rate limit allows is dropped, not queued', async () => {
    const { fake, platform } = await worker();
    const dms = Array.from({ length: 100 }, () => ({ ...placeIn(fake, fake.createChannel('busy')), kind: 'dm' }));
    for (const place of dms) platform.showTyping(place, persona(), null)();
    await platform.post(dms[99], post('hello'));
    await fake.waitFor(() => fake.typing.length >= 10);
    expect(fake.typing.length).toBeLessThan(50);
  });

  test("posts are removed from channels and threads, the bot's own too, but not a person's message", async () => {
    const { fake, platform, general } = await worker();
    fake.deny(fake.channels.random, 'MANAGE_WEBHOOKS');
    for (const place of [
      general,
      placeIn(fake, fake.channels.thread, general.id),
      placeIn(fake, fake.channels.random),
    ]) {
      const id = await platform.post(place, post('oops'));
      expect(await platform.removePost(place, id)).toBe(true);
      expect(fake.history(place.id)).toEqual([]);
    }
    expect(await platform.removePost(general, fake.say({ content: 'mine' }).id)).toBe(false);
  });

  test('a long notice arrives in parts, each once', async () => {
    const { fake, platform, general } = await worker();
    fake.failNext({ route: 'POST /channels/:id/messages', status: 502, afterCommit: true });
    const text = 'This is a sentence. '.repeat(150).trim();
    await platform.announce(general, text);
    expect(fake.botMessages.map(({ content }) => content).join(' ')).toBe(text);
  });

  test('an opened thread is the place that its messages then come from', async () => {
    const { fake, platform, hear } = await listening();
    const thread = await platform.openThread(placeIn(fake), 'A long title '.repeat(20), 'Welcome');
    expect((await hear({ channelId: thread!.id, content: 'thanks' })).place).toEqual(thread);
    expect(fake.botMessages).toMatchObject([{ channel_id: thread!.id, content: 'Welcome' }]);
    expect(await platform.openThread(thread!, 'Deeper', 'Welcome')).toBeUndefined();
  });

  test('it reacts and downloads', async () => {
    const { fake, platform, hear } = await listening();
    const { place, id, attachments } = await hear({ files: [{ name: 'plan é.txt', text: 'Step one' }] });
    await platform.react(place, id, '❤️');
    expect(fake.reactions).toMatchObject([{ message_id: id, emoji: '❤️' }]);
    expect(Buffer.from(await platform.download(attachments[0])).toString()).toBe('Step one');
    const expired = { ...attachments[0], url: new URL('/attachments/1/gone.txt', fake.url).href };
    await expect(platform.download(expired)).rejects.toMatchObject({ outcome: 'refused' });
  });
});

test("a worker learns the names of a server's roles, and asks for none in a DM", async () => {
  const { fake, platform, general } = await worker();
  expect(await platform.roleNames!({ ...general, space: 'discord:dm:7', kind: 'dm' })).toEqual(new Map());
  expect(fake.requests).toEqual([]);
  expect((await platform.roleNames!(general)).get(fake.roles.manager.id)).toBe('Manager');
  expect(requestsTo(fake, new RegExp(`/guilds/${fake.guildId}/roles$`))).toHaveLength(1);
});
