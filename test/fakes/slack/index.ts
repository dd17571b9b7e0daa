// A loopback stand-in for Slack, for the unmodified SDKs: the Web API, Socket Mode and signed HTTP delivery.
// Not modelled: rate-limit tiers (use `failNext`), timed retries (use `redeliver`), OAuth and rendering.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { World } from './methods.js';
import { createPeople, type ResponseUrl } from './people.js';
import { createRoutes } from './routes.js';
import { createTimeline } from './timeline.js';
import { createTransport } from './transport.js';
import { BOT, type Channel, createLog, createWorkspace, IDS } from './workspace.js';

/** An app with fewer scopes and events than Coterie's manifest asks for, and one event that it does not. */
export const DEFAULT_SCOPES = [
  'app_mentions:read',
  'channels:history',
  'channels:read',
  'groups:history',
  'groups:read',
  'im:history',
  'im:read',
  'im:write',
  'chat:write',
  'chat:write.customize',
  'commands',
  'files:write',
  'reactions:read',
  'reactions:write',
  'users:read',
];
const DEFAULT_EVENTS = ['app_mention', 'message.channels', 'message.groups', 'message.im', 'reaction_added'];

export type FakeSlackOptions = Parameters<typeof startFakeSlack>[0];
export type FakeSlack = Awaited<ReturnType<typeof startFakeSlack>>;

export async function startFakeSlack({
  scopes = DEFAULT_SCOPES,
  events = DEFAULT_EVENTS,
  ackWindowMs = 3000,
  responseUrlLifeMs = 30 * 60_000,
  triggerLifeMs = 3000,
  historyCap = 999,
} = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const log = createLog();
  const workspace = createWorkspace();
  const transport = createTransport(server, log, ackWindowMs);
  const timeline = createTimeline(workspace, transport, events);
  const world: World = {
    origin,
    workspace,
    timeline,
    log,
    scopes,
    historyCap,
    uploads: new Map(),
    triggers: new Map(),
  };
  const responseUrls = new Map<string, ResponseUrl>();
  const routes = createRoutes(world, responseUrls, responseUrlLifeMs);
  server.on('request', routes.serve);

  return {
    url: `${origin}/api/`,
    botToken: BOT.token,
    appToken: BOT.appToken,
    signingSecret: BOT.signingSecret,
    ...IDS,
    users: workspace.users,
    channels: { general: 'C0GENERAL', random: 'C0RANDOM', private: 'C0PRIVATE', outside: 'C0OUTSIDE' },
    /** Returns its id. */
    addChannel: (name: string, kind?: Channel['kind']): string =>
      workspace.addChannel(workspace.newId('C'), name, kind).id,
    shareExternally: (channelId: string): void =>
      void Object.assign(workspace.channelOf(channelId), { is_ext_shared: true }),
    makePrivate(channelId: string): void {
      const channel = Object.assign(workspace.channelOf(channelId), { kind: 'group' });
      const text = 'made this channel *private*.';
      timeline.add(channel, { subtype: 'channel_convert_to_private', user: workspace.users.admin.id, text });
    },
    deleteChannel(channel: string): void {
      const type = workspace.channelOf(channel).kind === 'channel' ? 'channel_deleted' : 'group_deleted';
      timeline.emit(type, { type, channel });
      workspace.removeChannel(channel);
    },
    isStanding: (channel: string, ts: string): boolean =>
      workspace.channelOf(channel).messages.some((message) => message.ts === ts),
    setTopic: (channelId: string, value: string) =>
      void Object.assign(workspace.channelOf(channelId), { topic: { value } }),
    addGuest: workspace.addGuest,
    uninstall: () => timeline.emit('app_uninstalled', { type: 'app_uninstalled' }),
    ...log,
    ...createPeople(world, transport, responseUrls, triggerLifeMs),
    ...transport.controls,
    ...routes.controls,

    async waitFor<Value>(check: () => Value, timeoutMs = 20_000): Promise<NonNullable<Value>> {
      for (const end = Date.now() + timeoutMs; Date.now() < end; await delay(5)) {
        const value = check();
        if (value) return value;
      }
      throw new Error(`Timed out waiting for ${check}`);
    },

    /** Stop the app first, or it will keep reconnecting. */
    async close(): Promise<void> {
      transport.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
