import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ApiError, fail, type Json, type Upload } from './rules.js';

export interface Request {
  body: Json;
  files: Upload[];
  query: URLSearchParams;
}

/** By `METHOD /path/:parameter`. A handler that returns nothing answers 204. */
export type Routes = Record<string, (request: Request, ...parameters: string[]) => unknown>;

interface Failure {
  /** A route's name (`POST /webhooks/:id/:token`), or a part of or a pattern for `METHOD /path`. */
  route: string | RegExp;
  /** 0 drops the connection. */
  status?: number;
  /** Seconds, for a 429. */
  retryAfter?: number;
  code?: number;
  times?: number;
  /** Performs the request, and then reports the failure. */
  afterCommit?: boolean;
}

async function readBody(request: IncomingMessage) {
  const raw = await buffer(request);
  const type = request.headers['content-type'] ?? '';
  if (!type.startsWith('multipart/')) return { body: raw.length ? JSON.parse(String(raw)) : {}, files: [] };
  const form = await new Response(raw, { headers: { 'content-type': type } }).formData();
  const files: Upload[] = [];
  for (const [, value] of form) {
    if (typeof value === 'string') continue;
    const data = Buffer.from(await value.arrayBuffer());
    files.push({ name: value.name, size: data.length, data, text: String(data) });
  }
  return { body: JSON.parse(String(form.get('payload_json') ?? '{}')), files };
}

const rateLimitHeaders = (seconds: number) => ({
  'retry-after': Math.ceil(seconds),
  'x-ratelimit-limit': 5,
  'x-ratelimit-remaining': 0,
  'x-ratelimit-reset-after': seconds,
  'x-ratelimit-scope': 'user',
});

export function createRest(token: string, table: Routes) {
  const routes = Object.entries(table).map(([name, handler]) => ({
    name,
    handler,
    pattern: new RegExp(`^${name.replace(/:\w+/g, '([^/]+)')}$`),
  }));
  const requests: { route: string; time: number; status?: number; error?: unknown }[] = [];
  const unknownRoutes: string[] = [];
  const failures: Required<Failure>[] = [];
  const usual = { status: 500, retryAfter: 1, code: 0, times: 1, afterCommit: false };
  let choose = (_route: string): Omit<Failure, 'route'> | undefined => undefined;

  function takeFailure(name: string, line: string) {
    const failure = failures.find(
      ({ route, times }) =>
        times > 0 && (route instanceof RegExp ? route.test(line) : route === name || line.includes(route)),
    );
    if (failure) failure.times -= 1;
    const chosen = failure ?? choose(name);
    return chosen && { ...usual, ...chosen };
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, 'http://localhost');
    const line = `${request.method} ${decodeURIComponent(url.pathname).replace(/^\/api(\/v10)?/, '')}`;
    const entry: (typeof requests)[number] = { route: line, time: Date.now() };
    requests.push(entry);

    function reply(status: number, body?: unknown, headers?: Json) {
      entry.status = status;
      if (status === 0) response.destroy();
      else if (body === undefined) response.writeHead(status).end();
      else response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    }

    try {
      const sent = await readBody(request).catch(() => fail(400, 50109, 'The request body contains invalid JSON.'));
      const route = routes.find(({ pattern }) => pattern.test(line));
      if (!route) {
        unknownRoutes.push(line);
        fail(404, 0, '404: Not Found');
      }
      if (!route.name.includes(':token') && request.headers.authorization !== `Bot ${token}`) {
        fail(401, 0, '401: Unauthorized');
      }
      const run = () => route.handler({ ...sent, query: url.searchParams }, ...line.match(route.pattern)!.slice(1));
      const failure = takeFailure(route.name, line);
      const result = !failure || failure.afterCommit ? run() : undefined;
      if (!failure) return reply(result === undefined ? 204 : 200, result);
      if (failure.status !== 429) return reply(failure.status, { code: failure.code, message: 'Injected failure' });
      const body = { message: 'You are being rate limited.', retry_after: failure.retryAfter, global: false };
      reply(429, body, rateLimitHeaders(failure.retryAfter));
    } catch (error) {
      const refusal = error instanceof ApiError ? error : new ApiError(500, 0, String(error));
      entry.error = refusal.body;
      reply(refusal.status, refusal.body);
    }
  }

  return {
    handle,
    controls: {
      requests,
      unknownRoutes,
      failNext(failure: Failure) {
        failures.push({ ...usual, ...failure });
      },
      /** Is asked about every request from now on, by its route's name. */
      failWhen(chooser: typeof choose) {
        choose = chooser;
      },
    },
  };
}
