import { createWebChat } from '../../adapters/web/chat.js';
import { createFeed, type Feed } from '../../adapters/web/feed.js';
import { WEB, webPlatform } from '../../adapters/web/platform.js';
import { createDashboard, type Dashboard } from '../dashboard/server.js';
import { startHttpServer } from '../infra/http/server.js';
import type { Listener } from '../ports/adapter.js';
import type { App } from './app.js';
import { dashboardUrl, type Settings } from './settings.js';

/** `feed` is where the app's web platform posts. */
export function dashboardOf({ core, inbox, jobKinds }: App, settings: Settings, feed: Feed | null): Dashboard {
  const chat = feed && createWebChat(core, inbox, feed);
  return createDashboard(
    { core, chat, queues: jobKinds.map(({ queue }) => queue) },
    { url: new URL(dashboardUrl(settings)), behindProxy: settings.COTERIE_PUBLIC_URL !== undefined },
  );
}

/** On a free loopback port, so that it can run beside the real thing. */
export async function serveSimulated(app: App, settings: Settings): Promise<{ url: string; close(): Promise<void> }> {
  const middleware: Listener['http'][] = [];
  const nothingElse = {
    dependencies: {},
    metrics: async () => '',
    avatarFile: () => undefined,
    cardPicture: async () => null,
  };
  const server = await startHttpServer({ host: '127.0.0.1', port: 0, middleware, ...nothingElse });
  const here = { ...settings, HOST: '127.0.0.1', PORT: server.port, COTERIE_PUBLIC_URL: undefined };
  const web = webPlatform(createFeed());
  const core = { ...app.core, platform: (name: string) => (name === WEB ? web : app.core.platform(name)) };
  middleware.push(dashboardOf({ ...app, core }, here, null).http);
  return { url: dashboardUrl(here), close: server.close };
}
