import { expect, onTestFinished } from 'vitest';
import { createFeed, WEB, webPlatform } from '../../adapters/web/platform.js';
import { dashboardOf } from '../../src/app/dashboard.js';
import { createInbox } from '../../src/app/inbox.js';
import { readSettings } from '../../src/app/settings.js';
import { LOCAL_SPACE, type Place } from '../../src/domain/place.js';
import { startHttpServer } from '../../src/infra/http-server.js';
import { GENERAL, type Stage, setStage } from '../support/stage.js';

export const ELSEWHERE: Place = { ...GENERAL, space: 'test:other' };
export const LOCAL: Place = { ...GENERAL, space: LOCAL_SPACE, kind: 'private' };
export const cast = 'friends';

/** What a page sends and gets, without a browser. */
export function client(origin: string, cookie = '') {
  async function call(path: string, init: RequestInit = {}) {
    const response = await fetch(`${origin}/api/${path}`, { ...init, headers: { origin, cookie, ...init.headers } });
    const body: any = await response.json().catch(() => undefined);
    return { status: response.status, headers: response.headers, body };
  }
  return {
    cookie,
    call,
    get: (name: string, input = {}) => call(`${name}?${new URLSearchParams({ cast, ...input })}`),
    post: (name: string, input = {}, headers = {}) =>
      call(name, {
        method: 'POST',
        body: JSON.stringify({ cast, ...input }),
        headers: { 'content-type': 'application/json', ...headers },
      }),
    upload: (name: string, input: object, body: string | Uint8Array) =>
      call(`${name}?${new URLSearchParams({ cast, ...input })}`, { method: 'POST', body }),
  };
}

export function tokenIn(text: string) {
  return /#\/sign-in\/(\w+)/.exec(text)![1]!;
}

export async function signInWith(origin: string, link: string) {
  const { status, headers } = await client(origin).post('sign-in', { token: tokenIn(link) });
  expect(status).toBe(200);
  return client(origin, headers.get('set-cookie')!.split(';')[0]);
}

/** Serves the dashboard of a stage, as `coterie start` would. */
export async function serve(stage: Stage, env: Record<string, string> = {}) {
  const feed = createFeed();
  const web = webPlatform(feed);
  const core = { ...stage.core, platform: (name: string) => (name === WEB ? web : stage.core.platform(name)) };
  const dashboard = dashboardOf({ ...stage.app, core, inbox: createInbox(core) }, readSettings(env), feed);
  const { port, close } = await startHttpServer({
    host: '127.0.0.1',
    port: 0,
    middleware: [dashboard.http],
  });
  onTestFinished(() => dashboard.close().then(close));
  const origin = `http://127.0.0.1:${port}`;
  const link = async (place = GENERAL, by = 'Admin') => (await stage.run('dashboard', { by, place })).text;
  return {
    origin,
    link,
    stranger: client(origin),
    signIn: async (place = GENERAL, by = 'Admin') => signInWith(origin, await link(place, by)),
  };
}

export async function setDashboard(options: Parameters<typeof setStage>[0] = {}) {
  const stage = await setStage(options);
  return { ...stage, stage, ...(await serve(stage, options.env)) };
}
