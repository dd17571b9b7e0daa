import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { type HttpOptions, startHttpServer } from '../../src/infra/http-server.js';
import { scratchFolder } from '../support/stage.js';

async function serve(options: Partial<HttpOptions> = {}) {
  const defaults = {
    dependencies: {},
    metrics: async () => 'up 1\n',
    avatarFile: () => undefined,
    cardPicture: async () => null,
    middleware: [],
  };
  const { port, close } = await startHttpServer({ host: '127.0.0.1', port: 0, ...defaults, ...options });
  onTestFinished(close);
  async function call(path: string, init?: RequestInit) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    return { status: response.status, type: response.headers.get('content-type'), body: await response.text() };
  }
  return { port, call };
}

test('/readyz names each dependency that fails or hangs, while /healthz stays up', async () => {
  let healthy = false;
  const { call } = await serve({
    dependencies: {
      store: async () => {},
      queue: () => (healthy ? Promise.resolve() : new Promise(() => {})),
      discord: async () => (healthy ? undefined : Promise.reject(new Error('token s3cret'))),
    },
  });
  const notReady = await call('/readyz');
  expect([notReady.status, JSON.parse(notReady.body)]).toEqual([
    503,
    { status: 'unavailable', dependencies: { store: 'ok', queue: 'unavailable', discord: 'unavailable' } },
  ]);
  expect(await call('/healthz')).toMatchObject({ status: 200 });
  healthy = true;
  expect(await call('/readyz')).toMatchObject({ status: 200 });
});

test('/metrics is text for Prometheus, and a failure shows no details', async () => {
  expect(await (await serve()).call('/metrics')).toMatchObject({
    body: 'up 1\n',
    type: expect.stringContaining('text/plain'),
  });
  const { call } = await serve({ metrics: () => Promise.reject(new Error('s3cret')) });
  expect(await call('/metrics')).toMatchObject({ status: 500, body: 'Internal Server Error' });
});

test("/avatars serves a persona's file and nothing else", async () => {
  const folder = join(scratchFolder(), '.hidden');
  mkdirSync(folder);
  for (const name of ['face.png', 'other.png']) writeFileSync(join(folder, name), name);
  const files = new Map(Object.entries({ kofi: join(folder, 'face.png'), gone: join(folder, 'gone.png') }));
  const { call } = await serve({ avatarFile: (id) => files.get(id) });
  expect(await call('/avatars/kofi.png?v=2')).toEqual({ status: 200, type: 'image/png', body: 'face.png' });
  for (const name of ['other.png', 'gone.png', '..%2Fother.png']) {
    expect(await call(`/avatars/${name}`)).toMatchObject({ status: 404, body: 'Not Found' });
  }
  expect(await call('/avatars/%zz')).toMatchObject({ status: 400, body: 'Bad Request' });
});

test('middleware that is added after the start gets the unread body', async () => {
  const middleware: HttpOptions['middleware'] = [];
  const { call } = await serve({ middleware });
  const post = () => call('/slack/events', { method: 'POST', body: '{ "raw": 1 }' });
  expect(await post()).toMatchObject({ status: 404 });
  middleware.push(
    undefined,
    (_request, _response, next) => next(),
    async (request, response) => response.end(await text(request)),
  );
  expect(await post()).toMatchObject({ status: 200, body: '{ "raw": 1 }' });
});

test('a port in use is named, with the remedy', async () => {
  const { port } = await serve();
  await expect(serve({ port })).rejects.toThrow(`Port ${port} is in use on 127.0.0.1. Stop what is using it`);
});
