import { onTestFinished } from 'vitest';
import { createSlackAdapter, type SlackOptions } from '../../adapters/slack/adapter.js';
import { slackManifest } from '../../adapters/slack/manifest.js';
import type { Place } from '../../src/domain/place.js';
import { startHttpServer } from '../../src/infra/http-server.js';
import type { Post } from '../../src/ports/platform.js';
import { persona, recordingInbox, recordingMonitor } from '../contracts/adapter-support.js';
import { type FakeSlack, type FakeSlackOptions, startFakeSlack } from '../fakes/slack/index.js';

export const MODES = ['socket', 'http'] as const;
export type Mode = (typeof MODES)[number];

const manifest = JSON.parse(slackManifest());
/** An app made from the manifest. */
export const FULL_APP = {
  scopes: manifest.oauth_config.scopes.bot as string[],
  events: manifest.settings.event_subscriptions.bot_events as string[],
};

export const GENERAL: Place = { platform: 'slack', space: 'slack:T0FAKE', id: 'C0GENERAL', kind: 'public' };
export const BOT = '<@U0COTERIE>';

export function threadOf(root: string): Place {
  return { ...GENERAL, id: `C0GENERAL-${root}`, thread: { parent: 'C0GENERAL', root } };
}

export function reply(text: string, key = text): Post {
  return { key, persona: persona('Maya Chen'), text, kind: 'reply' };
}

export function callsTo(slack: FakeSlack, method: string) {
  return slack.calls.filter((call) => call.method === method);
}

/** An adapter for a fresh fake Slack, not yet listening. Both are closed when the test ends. */
export async function setUp(mode: Mode = 'socket', app: FakeSlackOptions = {}, options: Partial<SlackOptions> = {}) {
  const slack = await startFakeSlack(app);
  const monitor = recordingMonitor();
  const inbox = recordingInbox();
  const adapter = createSlackAdapter({
    botToken: slack.botToken,
    apiUrl: slack.url,
    monitor,
    ...(mode === 'socket' ? { appToken: slack.appToken } : { signingSecret: slack.signingSecret }),
    ...options,
  });
  onTestFinished(async () => {
    await adapter.close();
    await slack.close();
  });

  async function listen() {
    const listener = await adapter.listen(inbox);
    if (mode === 'socket') return { listener, port: 0 };
    const routes = { dependencies: {}, metrics: async () => '', avatarFile: () => undefined };
    const server = await startHttpServer({ host: '127.0.0.1', port: 0, middleware: [listener.http], ...routes });
    onTestFinished(server.close);
    slack.deliverOverHttp({ port: server.port });
    return { listener, port: server.port };
  }

  return { slack, monitor, inbox, adapter, platform: adapter.platform, listen };
}

export async function listening(mode: Mode = 'socket', app: FakeSlackOptions = {}) {
  const parts = await setUp(mode, app);
  /** Waits until all that Slack has sent is acknowledged. */
  const settled = () => parts.slack.waitFor(() => parts.slack.deliveries.every(({ ack }) => ack));
  return { ...parts, ...(await parts.listen()), settled };
}
