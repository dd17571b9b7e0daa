import { createFeed, webPlatform } from '../../adapters/web/platform.js';
import { avatarFile } from '../cast/avatars.js';
import type { Tool } from '../core/tool.js';
import type { Dashboard } from '../dashboard/server.js';
import { CoterieError, UsageError } from '../domain/errors.js';
import { type HttpServer, startHttpServer } from '../infra/http-server.js';
import { createMonitor, type ProcessMonitor } from '../infra/monitor/monitor.js';
import type { Listener } from '../ports/adapter.js';
import type { Progress } from '../ports/model.js';
import type { Platform } from '../ports/platform.js';
import { markGap } from '../privacy/reconcile.js';
import { servedPicture } from '../store/casts.js';
import { markListening } from '../turn/catch-up.js';
import { createAdapters, hasPlatform } from './adapters.js';
import { alertSinks } from './alerts.js';
import { type App, createApp } from './app.js';
import { loadCastRegistry, watchCasts } from './casts.js';
import { dashboardOf } from './dashboard.js';
import { privacyPage } from './privacy-page.js';
import { dashboardUrl, type Settings } from './settings.js';
import { warmUp } from './signals.js';

export type Role = 'all' | 'gateway' | 'worker';

export interface Bot {
  app: App;
  /** Of the HTTP server, if there is one. */
  port: number | undefined;
  /** Stops listening, finishes the turns in progress, and lets go of everything. */
  close(): Promise<void>;
}

interface Serving {
  monitor: ProcessMonitor;
  role?: Role;
  progress?: Progress;
  /** False opens no port. */
  http?: boolean;
  /** The platform of a program that embeds Coterie, which hands over the events itself. */
  guest?: Platform;
  /** That program's own. */
  tools?: Tool[];
}

function checkRole(settings: Settings, role: Role): void {
  if (!hasPlatform(settings)) {
    throw new UsageError(
      'No platform is set up. Set DISCORD_TOKEN or SLACK_BOT_TOKEN, or run "coterie init". To talk in the terminal, run "coterie chat", or in a browser, "coterie web".',
    );
  }
  if (role !== 'all' && !settings.MONGODB_URI) {
    throw new UsageError(
      `--role ${role} needs MONGODB_URI and REDIS_URL. The embedded store serves one process: leave --role out.`,
    );
  }
}

function readyWhen(isReady: () => boolean): () => Promise<void> {
  return async () => {
    if (!isReady()) throw new CoterieError('Not ready.');
  };
}

export async function serve(settings: Settings, serving: Serving): Promise<Bot> {
  const { monitor, role = 'all', progress, http = true, guest, tools } = serving;
  const feed = createFeed();
  const registry = await loadCastRegistry(settings);
  const [cast] = registry.all();
  const adapters = await createAdapters(settings, cast, monitor);
  const sinks = alertSinks(settings, adapters);
  const app = await createApp({
    settings,
    registry,
    platforms: [...adapters.map(({ platform }) => platform), webPlatform(feed), ...(guest ? [guest] : [])],
    monitor,
    progress,
    tools,
    policy: http ? {} : { dashboardUrl: null, privacyUrl: null },
  });
  const { core, inbox } = app;
  const { store, jobs } = core;
  monitor.sendAlertsTo({ store, sinks });
  const watching = watchCasts(registry, monitor, role === 'gateway' ? async () => {} : core.signals.prepare);

  const listening = role === 'worker' ? [] : adapters;
  const listeners = new Map<string, Listener>();
  const middleware: Listener['http'][] = [];
  let running = false;
  let dashboard: Dashboard | undefined;
  let server: HttpServer | undefined;

  async function close(): Promise<void> {
    if (running) monitor.event('stopping');
    running = false;
    await watching.stop();
    await Promise.allSettled([dashboard, ...listeners.values()].map((listener) => listener?.close()));
    await monitor.flush();
    await app.close();
    await Promise.allSettled([server?.close(), ...adapters.map((adapter) => adapter.close())]);
  }

  async function serveHttp(): Promise<void> {
    const connections = listening.map(({ platform: { name } }) => [
      name,
      readyWhen(() => listeners.get(name)?.connected() ?? false),
    ]);
    server = await startHttpServer({
      host: settings.HOST,
      port: settings.PORT,
      dependencies: {
        coterie: readyWhen(() => running),
        database: () => store.database.ping(),
        queue: () => jobs.ping(),
        ...Object.fromEntries(connections),
      },
      metrics: () => monitor.metrics({ store, jobs, queues: app.jobKinds.map(({ queue }) => queue) }),
      privacyPage: privacyPage(settings, core.policy, store.database),
      avatarFile: (personaId, version) => avatarFile(registry.all(), personaId, version),
      cardPicture: (id) => servedPicture(store, id),
      middleware,
    });
    // With PORT=0, the address is known only now.
    const here = { ...settings, PORT: server.port };
    core.policy.dashboardUrl = dashboardUrl(here);
    if (role !== 'worker') dashboard = dashboardOf(app, here, feed);
    middleware.push(dashboard?.http);
  }

  try {
    if (http) await serveHttp();
    // Listening comes first: a wrong token is reported before any download, and messages are saved during one.
    for (const adapter of listening) {
      await markGap(core, adapter.platform.name);
      const listener = await adapter.listen(inbox);
      listeners.set(adapter.platform.name, listener);
      middleware.push(listener.http);
      if (listener.http && !http) {
        throw new UsageError(`As it is set up, ${adapter.platform.name} delivers over HTTP. Pass "http: true".`);
      }
      await markListening(core, adapter.platform.name);
    }
    if (role !== 'gateway') {
      await Promise.all([core.model.prepare(), warmUp(core.signals, cast)]);
      app.work();
    }
    running = true;
    monitor.event('started', { role, port: server?.port, model: core.model.label, store: store.database.label });
    return { app, port: server?.port, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Runs Coterie on its platforms. A gateway receives and saves messages, a worker answers them, and `all` does both. */
export async function startBot(settings: Settings, role: Role = 'all', progress?: Progress): Promise<Bot> {
  checkRole(settings, role);
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'info', format: 'json' });
  return serve(settings, { monitor, role, progress });
}

/** The dashboard and the web chat alone, whatever tokens are set. */
export function startWebOnly(settings: Settings, progress?: Progress): Promise<Bot> {
  const unset = { DISCORD_TOKEN: undefined, SLACK_BOT_TOKEN: undefined, COTERIE_ALERT_CHANNEL: undefined };
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'warn', format: 'plain' });
  return serve({ ...settings, ...unset }, { monitor, progress });
}
