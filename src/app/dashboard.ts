import { createWebChat } from '../../adapters/web/chat.js';
import { createFeed, type Feed, webPlatform } from '../../adapters/web/platform.js';
import type { Core } from '../core/core.js';
import { createChannelCache } from '../dashboard/channel-list.js';
import { createDashboard, type Dashboard } from '../dashboard/server.js';
import { startHttpServer } from '../infra/http-server.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import type { Listener } from '../ports/adapter.js';
import { placeholderModel } from '../simulation/stand-ins.js';
import { type App, createApp } from './app.js';
import { loadCastRegistry } from './casts.js';
import { dashboardUrl, readSettings, type Settings } from './settings.js';

/** `feed` is where the app's web platform posts. Without one there is no chat. */
export function dashboardOf({ core, inbox, jobKinds }: App, settings: Settings, feed: Feed | null): Dashboard {
  const chat = feed && createWebChat(core, inbox, feed);
  return createDashboard(
    { core, chat, channelCache: createChannelCache(core), queues: jobKinds.map(({ queue }) => queue) },
    { url: new URL(dashboardUrl(settings)), behindProxy: settings.COTERIE_PUBLIC_URL !== undefined },
  );
}

/** Takes a free loopback port and none of the operator's settings, so that it can run beside the real thing. */
export async function serveSimulated(
  folder: string,
  cast: string | undefined,
): Promise<{ core: Core; url: string; close(): Promise<void> }> {
  const settings = readSettings({ COTERIE_DATA_DIR: folder, COTERIE_CAST: cast, COTERIE_EMBEDDINGS: 'off' });
  const app = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [webPlatform(createFeed())],
    model: placeholderModel(),
    monitor: createMonitor({ level: 'error', format: 'plain' }),
  });
  const middleware: Listener['http'][] = [];
  const server = await startHttpServer({ host: settings.HOST, port: 0, middleware });
  const here = { ...settings, PORT: server.port };
  middleware.push(dashboardOf(app, here, null).http);
  return { core: app.core, url: dashboardUrl(here), close: () => server.close().then(app.close) };
}
