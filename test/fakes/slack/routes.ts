import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { checkMessage } from './limits.js';
import { createMethods, type World } from './methods.js';
import type { ResponseUrl } from './people.js';
import { BOT, fail, type Json, SlackError } from './workspace.js';

export interface Failure {
  /** A method's name. */
  route: string;
  /** For an `ok: false` answer; otherwise give an HTTP `status`. */
  error?: string;
  status?: number;
  /** In seconds, with a 429. */
  retryAfter?: number;
  times?: number;
  /** Performs the call, and then reports the failure. */
  afterCommit?: boolean;
}

type Reply = [status: number, body: Json | string | Buffer, headers?: Json];

async function readArgs(request: IncomingMessage): Promise<Json> {
  const raw = await buffer(request);
  const type = request.headers['content-type'] ?? '';
  if (type.includes('json')) return JSON.parse(String(raw));
  if (!type.includes('form')) return {};
  const args: Json = Object.fromEntries(await new Response(raw, { headers: { 'content-type': type } }).formData());
  for (const key of ['blocks', 'metadata', 'files', 'view']) if (args[key]) args[key] = JSON.parse(args[key]);
  return args;
}

/** Slack's HTTP side: the Web API, uploads, downloads and response URLs, with faults on request. */
export function createRoutes(world: World, urls: Map<string, ResponseUrl>, responseUrlLifeMs: number) {
  const { log, scopes } = world;
  const perform = createMethods(world);
  const failures: (Failure & { times: number })[] = [];
  let choose = (_method: string): Omit<Failure, 'route'> | undefined => undefined;
  const holds = new Map<string, Promise<void>>();

  async function api(method: string, args: Json, token?: string): Promise<Reply> {
    const call: Json = { method, args, time: Date.now() };
    log.calls.push(call);
    const hold = holds.get(method);
    holds.delete(method);
    await hold;
    try {
      if (token !== BOT.token && token !== BOT.appToken) fail(token ? 'invalid_auth' : 'not_authed');
      if ((token === BOT.appToken) !== (method === 'apps.connections.open')) fail('not_allowed_token_type');
      const next = failures.find(({ route, times }) => route === method && times > 0);
      if (next) next.times -= 1;
      const failure = next ?? choose(method);
      if (!failure) return [200, { ok: true, ...perform(method, args) }, { 'x-oauth-scopes': scopes.join(',') }];
      if (failure.afterCommit) perform(method, args);
      const { error, status = error ? 200 : 500, retryAfter = 1 } = failure;
      call.error = error ?? (status === 429 ? 'ratelimited' : 'internal_error');
      return [status, { ok: false, error: call.error }, status === 429 ? { 'retry-after': Math.ceil(retryAfter) } : {}];
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      call.error = error.message;
      return [200, { ok: false, error: error.message, ...error.extra }];
    }
  }

  async function upload(id: string, args: Json): Promise<Reply> {
    const part = Object.values(args).find((value) => value instanceof Blob)!;
    world.uploads.get(id)!.data = Buffer.from(await part.arrayBuffer());
    return [200, 'OK'];
  }

  /** Without the token and the scope, Slack serves its sign-in page. */
  function download(id: string, token?: string): Reply {
    const file = world.workspace.sharedFiles.get(id);
    if (!file) return [404, 'not_found'];
    if (token === BOT.token && scopes.includes('files:read'))
      return [200, file.data, { 'content-type': file.mimetype }];
    return [200, '<!DOCTYPE html><title>Sign in</title>', { 'content-type': 'text/html; charset=utf-8' }];
  }

  function respond(id: string, args: Json): Reply {
    const { channel, user, time, responses } = urls.get(id)!;
    if (Date.now() - time >= responseUrlLifeMs) return [404, 'expired_url'];
    if (responses.length >= 5) return [404, 'used_url'];
    checkMessage(args);
    const response = { response_type: 'ephemeral', ...args, channel, user, time: Date.now() };
    responses.push(response);
    log.responses.push(response);
    return [200, 'ok'];
  }

  async function route(request: IncomingMessage): Promise<Reply> {
    const [, area, name = ''] = new URL(request.url!, world.origin).pathname.split('/');
    const { token = request.headers.authorization?.replace(/^Bearer ?/, ''), ...args } = await readArgs(request);
    if (area === 'api') return api(name, args, token);
    if (area === 'upload') return upload(name, args);
    if (area === 'files') return download(name, token);
    if (area === 'respond') return respond(name, args);
    log.unknownMethods.push(request.url!);
    return [404, 'not_found'];
  }

  return {
    async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
      const [status, body, headers] = await route(request).catch((error): Reply => [400, error.message]);
      const raw = typeof body === 'string' || Buffer.isBuffer(body);
      response.writeHead(status, { 'content-type': raw ? 'text/plain' : 'application/json', ...headers });
      response.end(raw ? body : JSON.stringify(body));
    },
    controls: {
      failNext(failure: Failure): void {
        failures.push({ ...failure, times: failure.times ?? 1 });
      },
      /** Is asked about every call from now on. */
      failWhen(chooser: typeof choose): void {
        choose = chooser;
      },
      /** Keeps the next call of a method waiting until the returned function is called. */
      holdNext(method: string): () => void {
        let release = (): void => {};
        const hold = new Promise<void>((resolve) => {
          release = resolve;
        });
        holds.set(method, hold);
        return release;
      },
    },
  };
}
