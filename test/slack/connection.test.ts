import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { sdkLogger } from '../../adapters/slack/api.js';
import { slackManifest } from '../../adapters/slack/manifest.js';
import { PlatformError, UsageError } from '../../src/domain/errors.js';
import { recordingMonitor } from '../contracts/adapter-support.js';
import { DEFAULT_SCOPES } from '../fakes/slack/index.js';
import { callsTo, FULL_APP, GENERAL, listening, setUp } from './harness.js';

describe('settings', () => {
  it.each([
    [{ botToken: 'xoxb-wrong' }, /SLACK_BOT_TOKEN \(invalid_auth\)/],
    [{ botToken: 'xoxb-wrong\nline' }, /SLACK_BOT_TOKEN holds a space/],
    [{ appToken: 'xapp-wrong' }, /SLACK_APP_TOKEN \(invalid_auth\)/],
    [{ appToken: 'xoxb-fake' }, /SLACK_APP_TOKEN \(not_allowed_token_type\)/],
    [{ appToken: undefined }, /SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET/],
  ])('names what is wrong with %j', async (options, message) => {
    const { adapter, listen } = await setUp('socket', FULL_APP, options);
    const error = await listen().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toMatch(/-wrong|-fake/);
    expect((await adapter.check()).filter(({ status }) => status !== 'ok')).toMatchObject([{ detail: error.message }]);
  });

  it('says so when Slack cannot be reached', async () => {
    const { slack, adapter, listen } = await setUp();
    await slack.close();
    await expect(listen()).rejects.toThrow(PlatformError);
    expect((await adapter.check())[0]).toMatchObject({
      status: 'fail',
      detail: expect.stringContaining('SLACK_API_URL'),
    });
  });

  it('finds nothing wrong with an app made from the manifest, and opens no socket to check', async () => {
    const { slack, adapter } = await setUp('socket', FULL_APP);
    expect((await adapter.check()).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
    expect(slack.openSockets()).toBe(0);
  });

  it('names each missing scope, and alerts on an essential one', async () => {
    const scopes = DEFAULT_SCOPES.filter((scope) => scope !== 'chat:write.customize');
    const { adapter, monitor } = await listening('socket', { scopes });
    const problems = (await adapter.check()).filter(({ status }) => status !== 'ok');
    expect(problems.map(({ status, detail }) => `${status} ${detail.match(/scope (\S+),/)![1]}`)).toEqual([
      'fail chat:write.customize',
      'warn mpim:history',
      'warn mpim:read',
      'warn files:read',
      'warn usergroups:read',
    ]);
    expect(monitor.alerts).toEqual([problems[0]!.detail]);
  });

  it('locates a channel, or says that it cannot', async () => {
    const { adapter } = await setUp();
    expect(await adapter.locate('C0GENERAL')).toEqual(GENERAL);
    await expect(adapter.locate('C0MISSING')).rejects.toThrow('Check the channel id');
  });

  it('writes the manifest for Socket Mode unless there is a public URL', () => {
    expect(JSON.parse(slackManifest({})).settings.socket_mode_enabled).toBe(true);
    expect(slackManifest({})).not.toContain('url"');
    const url = 'https://bot.example.com/slack/events';
    expect(JSON.parse(slackManifest({ publicUrl: 'https://bot.example.com/' }))).toMatchObject({
      features: { slash_commands: [{ url }] },
      settings: {
        socket_mode_enabled: false,
        event_subscriptions: { request_url: url },
        interactivity: { request_url: url },
      },
    });
  });

  it("logs the SDK's warnings without what they quote", () => {
    const monitor = recordingMonitor();
    const logger = sdkLogger(monitor);
    logger.debug('Received a message');
    logger.warn('Could not read: {"text":"private"}', 'private');
    logger.error('Bad token xoxb-secret');
    expect(monitor.events.map(({ cause }) => cause)).toEqual(['Could not read', 'Bad token']);
  });
});

describe('Socket Mode', () => {
  it('comes back after a drop, through an outage of the API, and catches up', async () => {
    const { slack, inbox, listener } = await listening();
    inbox.missed = [{ place: GENERAL, since: 0 }];
    slack.failNext({ route: 'apps.connections.open', status: 503, times: 2 });
    slack.dropSockets();
    await expect.poll(listener.connected).toBe(false);
    slack.say({ text: 'meanwhile' });
    await expect.poll(() => inbox.received, { timeout: 40_000 }).toMatchObject([{ text: 'meanwhile' }]);
    expect(listener.connected()).toBe(true);
  });

  it('does not take for public what it missed in a channel that was made private meanwhile', async () => {
    const { slack, inbox, listen } = await setUp();
    inbox.missed = [{ place: GENERAL, since: 0 }];
    slack.makePrivate(GENERAL.id);
    slack.say({ text: 'between us' });
    await listen();
    const place = { ...GENERAL, kind: 'private' };
    await expect.poll(() => inbox.received).toMatchObject([{ text: 'between us', place }]);
    expect(inbox.changedPlaces).toEqual([place]);
  });

  it('keeps receiving through a refresh, and leaves no socket open', async () => {
    const { slack, inbox, listener, settled } = await listening();
    const release = slack.holdNext('apps.connections.open');
    slack.refreshSocket();
    await slack.waitFor(() => callsTo(slack, 'apps.connections.open').length === 3);
    slack.say({ text: 'during' });
    await settled();
    release();
    await slack.waitFor(() => slack.openSockets() === 2);
    slack.say({ text: 'after' });
    await settled();
    expect(inbox.received).toHaveLength(2);
    await listener.close();
    await expect.poll(slack.openSockets).toBe(0);
  });
});

describe('HTTP', () => {
  async function endpoint() {
    const { slack, port } = await listening('http');
    return (body: string, { secret = slack.signingSecret, age = 0, path = '/slack/events' } = {}) => {
      const stamp = String(Math.floor(Date.now() / 1000) - age);
      const signature = `v0=${createHmac('sha256', secret).update(`v0:${stamp}:${body}`).digest('hex')}`;
      const headers = { 'x-slack-request-timestamp': stamp, 'x-slack-signature': signature };
      return fetch(`http://127.0.0.1:${port}${path}`, { method: 'POST', body, headers });
    };
  }
  const challenge = JSON.stringify({ type: 'url_verification', challenge: 'abc' });

  it("answers Slack's challenge, and accepts payloads that it has no use for", async () => {
    const send = await endpoint();
    expect(await (await send(challenge)).json()).toEqual({ challenge: 'abc' });
    expect((await send('{"event":{"type":"team_join"}}')).status).toBe(200);
  });

  it('refuses a wrong or stale signature, and leaves other paths alone', async () => {
    const send = await endpoint();
    expect((await send(challenge, { secret: 'other' })).status).toBe(401);
    expect((await send(challenge, { age: 600 })).status).toBe(401);
    expect((await send(challenge, { path: '/other' })).status).toBe(404);
  });
});
