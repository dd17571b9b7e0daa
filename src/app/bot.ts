import type { Cast } from '../domain/cast.js';
import { CoterieError, UsageError } from '../domain/errors.js';
import { startHttpServer } from '../infra/http/server.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import type { Listener } from '../ports/adapter.js';
import type { Progress } from '../ports/model.js';
import { markListening } from '../turns/catch-up.js';
import { createAdapters, hasPlatform } from './adapters.js';
import { alertSinks } from './alerts.js';
import { type App, createApp } from './app.js';
import { shelfOf, watchShelf } from './casts.js';
import type { Settings } from './settings.js';

export const ROLES = ['all', 'gateway', 'worker'] as const;
export type Role = (typeof ROLES)[number];

export interface Bot {
  app: App;
  /** Of the HTTP server. */
  port: number;
  /** Stops listening, finishes the turns in progress, and lets go of everything. */
  close(): Promise<void>;
}

function checkRole(settings: Settings, role: Role): void {
  if (!hasPlatform(settings)) {
    throw new UsageError(
      'No platform is set up. Set DISCORD_TOKEN or SLACK_BOT_TOKEN, or run "coterie init". To talk in the terminal, run "coterie chat".',
    );
  }
  if (role !== 'all' && !settings.MONGODB_URI) {
    throw new UsageError(
      `--role ${role} needs MONGODB_URI and REDIS_URL. The embedded store serves one process: leave --role out.`,
    );
  }
}

function avatarFile(cast: Cast, personaId: string): string | undefined {
  const avatar = cast.personas.find(({ id }) => id === personaId)?.avatar;
  return avatar && 'file' in avatar ? avatar.file : undefined;
}

function readyWhen(isReady: () => boolean): () => Promise<void> {
  return async () => {
    if (!isReady()) throw new CoterieError('Not ready.');
  };
}

/** Runs Coterie on its platforms. A gateway receives and saves messages, a worker answers them, and `all` does both. */
export async function startBot(settings: Settings, role: Role = 'all', progress?: Progress): Promise<Bot> {
  checkRole(settings, role);
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'info', format: 'json' });
  const shelf = await shelfOf(settings);
  const [cast] = shelf.all();
  const adapters = await createAdapters(settings, cast, monitor);
  const sinks = alertSinks(settings, adapters);
  const app = await createApp({
    settings,
    shelf,
    platforms: adapters.map(({ platform }) => platform),
    monitor,
    progress,
  });
  const { core, inbox } = app;
  const { store, jobs } = core;
  monitor.sendAlertsTo({ store, sinks });
  const watching = watchShelf(shelf, monitor, role === 'gateway' ? async () => {} : core.signals.prepare);

  const listening = role === 'worker' ? [] : adapters;
  const listeners = new Map<string, Listener>();
  const middleware: Listener['http'][] = [];
  let running = false;
  let closeServer = async (): Promise<void> => {};

  async function close(): Promise<void> {
    if (running) monitor.event('stopping');
    running = false;
    await watching.stop();
    await Promise.allSettled([...listeners.values()].map((listener) => listener.close()));
    await monitor.flush();
    await app.close();
    await Promise.allSettled([closeServer(), ...adapters.map((adapter) => adapter.close())]);
  }

  try {
    const connections = listening.map(({ platform: { name } }) => [
      name,
      readyWhen(() => listeners.get(name)?.connected() ?? false),
    ]);
    const server = await startHttpServer({
      host: settings.HOST,
      port: settings.PORT,
      dependencies: {
        coterie: readyWhen(() => running),
        database: () => store.database.ping(),
        queue: () => jobs.ping(),
        ...Object.fromEntries(connections),
      },
      metrics: () => monitor.metrics({ store, jobs, queues: app.jobKinds.map(({ queue }) => queue) }),
      avatarFile: (personaId) => avatarFile(cast, personaId),
      middleware,
    });
    closeServer = server.close;

    // Listening comes first: a wrong token is reported before any download, and messages are saved during one.
    for (const adapter of listening) {
      await markListening(core, adapter.platform.name);
      const listener = await adapter.listen(inbox);
      listeners.set(adapter.platform.name, listener);
      middleware.push(listener.http);
    }
    if (role !== 'gateway') {
      await Promise.all([core.model.prepare(), core.signals.prepare(cast)]);
      app.work();
    }
    running = true;
    monitor.event('started', { role, port: server.port, model: core.model.label, store: store.database.label });
    return { app, port: server.port, close };
  } catch (error) {
    await close();
    throw error;
  }
}
