import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createApi } from '../../adapters/discord/api.js';
import { inviteUrl } from '../../adapters/discord/application.js';
import { createGateway, identifyDelay } from '../../adapters/discord/in/gateway.js';
import { CoterieError, UsageError } from '../../src/domain/errors.js';
import { adapterFor, listening, listenTo, recordingInbox, startFake } from './rig.js';

const failureOf = (fake, options?) =>
  adapterFor(fake, options)
    .adapter.listen(recordingInbox().inbox)
    .catch((error) => error);

function expectUsage(error, remedy) {
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(remedy);
}

describe('starting', () => {
  test.each(['wrong.token', '“curly.quotes”', 'two\nlines'])('the token %j is explained, not quoted', async (token) => {
    const error = await failureOf(await startFake(), { token });
    expectUsage(error, /DISCORD_TOKEN.*Reset Token/);
    expect(error.message).not.toContain(token);
  });

  test('a token and an address as people paste them work', async () => {
    const fake = await startFake();
    const { listener } = await listenTo(fake, {}, { token: `Bot ${fake.token}`, apiUrl: `${fake.url}/v10/` });
    expect(listener.connected()).toBe(true);
  });

  test('Message Content switched off is found without spending a session', async () => {
    const fake = await startFake({ allowPrivileged: false });
    expectUsage(await failureOf(fake), 'Message Content Intent');
    expect(fake.identifies).toEqual([]);
  });

  test('close code 4014 says the same, after one attempt', async () => {
    const fake = await startFake({ allowPrivileged: false });
    fake.application.flags = 1 << 19;
    expectUsage(await failureOf(fake), 'Message Content Intent');
    expect(fake.identifies).toHaveLength(1);
  });

  test("the day's last sessions are not spent", async () => {
    const fake = await startFake();
    Object.assign(fake.sessionLimit, { remaining: 5, reset_after: 600_000 });
    expectUsage(await failureOf(fake), /995 times.*10 minutes/);
    expect(fake.identifies).toEqual([]);
  });

  test.each([0, 503])('an API that answers %i is named, with where to look', async (status) => {
    const fake = await startFake();
    fake.failNext({ route: /./, status, times: 99 });
    const error = await failureOf(fake);
    expect(error).toBeInstanceOf(CoterieError);
    expect(error.message).toMatch(/cannot be reached.*DISCORD_API_URL/);
  });
});

describe('shards', () => {
  test('all that Discord recommends run by default', async () => {
    const fake = await startFake({ shards: 2 });
    const { hear } = await listenTo(fake);
    expect(fake.identifies.map(({ shard }) => shard.join('/')).sort()).toEqual(['0/2', '1/2']);
    expect(await hear({ content: 'hello' })).toMatchObject({ text: 'hello' });
  });

  test('processes that share them hear each message once', async () => {
    const fake = await startFake();
    const processes = await Promise.all(['0,1/3', '2/3'].map((shards) => listenTo(fake, {}, { shards })));
    fake.say({ content: 'server' });
    fake.say({ dm: true, content: 'dm' });
    const heard = () => processes.flatMap(({ received }) => received.map(({ text }) => text)).sort();
    await expect.poll(heard).toEqual(['dm', 'server']);
  });

  test('one beyond the total is refused', async () => {
    expectUsage(await failureOf(await startFake(), { shards: '2/2' }), 'DISCORD_SHARDS');
  });
});

describe('running', () => {
  test('a token that is reset ends the connection, and the operator is told', async () => {
    const { fake, listener, alerts } = await listening();
    fake.dropGateway(4004);
    await expect.poll(() => alerts).toMatchObject([{ text: expect.stringContaining('DISCORD_TOKEN') }]);
    expect(listener.connected()).toBe(false);
  });

  test('closing between two attempts to connect ends them', async () => {
    const { fake, listener } = await listening();
    fake.dropGateway();
    await fake.waitFor(() => !listener.connected());
    await listener.close();
    // Only waiting can show that nothing happens. discord.js would be back in half a second.
    await sleep(1200);
    expect([fake.openSockets(), listener.connected()]).toEqual([0, false]);
  });

  test('discord.js keeps no messages and no people', async () => {
    const fake = await startFake();
    const credentials = { token: fake.token, apiUrl: fake.url };
    const gateway = createGateway({ api: createApi(credentials), monitor: { event() {} } } as any, credentials);
    onTestFinished(gateway.close);
    await gateway.connect();
    fake.say({ dm: true, content: 'hello' });
    const message = fake.say({ content: `hello <@${fake.users.bob.id}>` });
    const { channels, users, guilds } = gateway.client;
    const general: any = channels.cache.get(message.channel_id);
    await expect.poll(() => general.lastMessageId).toBe(message.id);
    expect([general.messages.cache.size, channels.cache.size]).toEqual([0, 4]);
    expect([...users.cache.keys(), ...guilds.cache.first()!.members.cache.keys()]).toEqual([fake.appId, fake.appId]);
  });

  test("sessions that keep failing stay under Discord's 1,000 a day", () => {
    const begun: number[] = [];
    for (let now = 0; now < 86_400_000; ) {
      begun.push(now);
      now += Math.max(5000, identifyDelay(begun.filter((time) => now - time < 3_600_000).length));
    }
    expect(begun.length).toBeLessThan(900);
  });
});

describe('check', () => {
  const statuses = (checks) => checks.map(({ status }) => status);

  test('passes, and gives the invite link first', async () => {
    const fake = await startFake();
    const checks = await adapterFor(fake).adapter.check();
    expect(statuses(checks)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(checks[0].detail).toContain(inviteUrl(fake.appId));
    expect(Object.fromEntries(new URL(inviteUrl('42')).searchParams)).toEqual({
      client_id: '42',
      permissions: '309774634048',
      scope: 'bot applications.commands',
    });
  });

  test('names the intent, a stray endpoint and each missing permission', async () => {
    const fake = await startFake({ allowPrivileged: false });
    fake.application.interactions_endpoint_url = 'https://old.example.com';
    fake.roles.bot.permissions = '0';
    const checks = await adapterFor(fake).adapter.check();
    expect(statuses(checks)).toEqual(['ok', 'fail', 'fail', 'ok', 'warn']);
    expect(checks[4].detail).toContain('"Test Guild" does not grant Manage Webhooks.');
  });

  test('fails on a wrong token without throwing', async () => {
    const { adapter } = adapterFor(await startFake(), { token: 'wrong' });
    expect(await adapter.check()).toMatchObject([{ status: 'fail', detail: expect.stringContaining('Reset Token') }]);
  });
});
