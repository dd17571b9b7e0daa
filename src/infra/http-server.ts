import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parse, resolve } from 'node:path';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import { messageOf, UsageError } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import type { Listener } from '../ports/adapter.js';
import { within } from '../util/async.js';

export interface HttpOptions {
  host: string;
  port: number;
  /** Each throws when it is not ready. */
  dependencies?: Record<string, () => Promise<void>>;
  metrics?: () => Promise<string>;
  /** HTML */
  privacyPage?: string;
  avatarFile?: (personaId: string, version: unknown) => string | undefined;
  /** An imported card's PNG, in base64. */
  cardPicture?: (cardId: string) => Promise<string | null | undefined>;
  /** Read at each request, because platforms connect after the server has started. */
  middleware: Listener['http'][];
}

export interface HttpServer {
  port: number;
  close(): Promise<void>;
}

const CHECK_TIMEOUT_MS = 2 * SECOND;
const CLOSE_TIMEOUT_MS = 3 * SECOND;

/** The route may be public, so it says what is not ready and leaves the cause to the log and to `coterie doctor`. */
async function readiness(
  dependencies: HttpOptions['dependencies'] = {},
): Promise<Record<string, 'ok' | 'unavailable'>> {
  const states = Object.entries(dependencies).map(async ([name, check]) => {
    try {
      await within(CHECK_TIMEOUT_MS, check());
      return [name, 'ok'];
    } catch {
      return [name, 'unavailable'];
    }
  });
  return Object.fromEntries(await Promise.all(states));
}

/** Runs the handlers that the list holds at the time of each request. */
function chain(middleware: HttpOptions['middleware']): RequestHandler {
  return (request, response, next) => {
    const pass = (index: number): void => {
      const handler = middleware[index];
      if (index >= middleware.length) next();
      else if (handler) handler(request, response, () => pass(index + 1));
      else pass(index + 1);
    };
    pass(0);
  };
}

/** Express's own handler would show a stack trace. */
const answerWithStatus: ErrorRequestHandler = (error, _request, response, _next) => {
  if (response.headersSent) response.destroy();
  else response.sendStatus(error?.expose !== undefined || error instanceof URIError ? error.status : 500);
};

function createApp({ dependencies, metrics, privacyPage, avatarFile, cardPicture, middleware }: HttpOptions): Express {
  const app = express().disable('x-powered-by').disable('etag');

  app.get('/healthz', (_request, response) => {
    response.json({ status: 'ok' });
  });

  app.get('/readyz', async (_request, response) => {
    const states = await readiness(dependencies);
    const ready = Object.values(states).every((state) => state === 'ok');
    response.status(ready ? 200 : 503).json({ status: ready ? 'ok' : 'unavailable', dependencies: states });
  });

  app.get('/metrics', async (_request, response) => {
    const text = (await metrics?.()) ?? '';
    response.type('text/plain; version=0.0.4').send(text);
  });

  app.get('/privacy', (_request, response, next) => {
    if (!privacyPage) return next();
    response
      .set('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'")
      .type('html')
      .send(privacyPage);
  });

  app.get('/avatars/cards/:name', async (request, response, next) => {
    const picture = await cardPicture?.(parse(request.params.name).name);
    if (!picture) return next();
    response.set({ 'x-content-type-options': 'nosniff', 'cache-control': 'public, max-age=3600' });
    response.type('png').send(Buffer.from(picture, 'base64'));
  });

  app.get('/avatars/:name', (request, response, next) => {
    const file = avatarFile?.(parse(request.params.name).name, request.query.v);
    if (!file) return next();
    const headers = { 'x-content-type-options': 'nosniff', 'content-security-policy': "default-src 'none'" };
    // The path is the cast's, not the caller's, and may well lead through a hidden folder.
    response.sendFile(resolve(file), { headers, maxAge: '1h', dotfiles: 'allow' });
  });

  app.use(chain(middleware));
  app.use((_request, response) => {
    response.sendStatus(404);
  });
  return app.use(answerWithStatus);
}

function explain(error: unknown, { host, port }: HttpOptions): UsageError {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') {
    return new UsageError(`Port ${port} is in use on ${host}. Stop what is using it, or set PORT to a free one.`);
  }
  return new UsageError(`Cannot listen on ${host}:${port} (${code ?? messageOf(error)}). Check HOST and PORT.`);
}

export async function startHttpServer(options: HttpOptions): Promise<HttpServer> {
  const server = createServer(createApp(options)).listen(options.port, options.host);
  await once(server, 'listening').catch((error) => {
    throw explain(error, options);
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = new Promise((done) => server.close(done));
      await within(CLOSE_TIMEOUT_MS, closed).catch(() => server.closeAllConnections());
    },
  };
}
