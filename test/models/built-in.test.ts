import { execFile } from 'node:child_process';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createEmbedder, createModel } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { CoterieError, UsageError } from '../../src/domain/errors.js';
import type { Model, ModelRequest, Progress } from '../../src/ports/model.js';
import { packagePath } from '../../src/util/package.js';
import { startTinyHub } from './tiny-hub.js';

let hub: Awaited<ReturnType<typeof startTinyHub>>;
let directory: string;
const opened: { close(): Promise<void> }[] = [];

beforeEach(async () => {
  hub = await startTinyHub();
  directory = await mkdtemp(join(tmpdir(), 'coterie-models-'));
  vi.stubEnv('HF_ENDPOINT', hub.url);
});
afterEach(async () => {
  for (const each of opened.splice(0)) await each.close();
  hub.close();
  vi.unstubAllEnvs();
  await rm(directory, { recursive: true, maxRetries: 5 });
});

async function open(environment = {}, progress: Progress = () => {}): Promise<Model> {
  const model = await createModel(readSettings({ COTERIE_MODELS_DIR: directory, ...environment }), progress);
  opened.push(model);
  return model;
}

async function openEmbedder() {
  const embedder = (await createEmbedder(readSettings({ COTERIE_MODELS_DIR: directory }), () => {}))!;
  opened.push(embedder);
  return embedder;
}

const say = (model: Model, content: string, request: Partial<ModelRequest> = {}) =>
  model.complete({
    purpose: 'reply',
    messages: [{ role: 'user', content }],
    maxTokens: 12,
    temperature: 0,
    ...request,
  });

test('fetches nothing until it is needed, shows progress, and then works without the hub', async () => {
  const progress = vi.fn();
  const model = await open({}, progress);
  await openEmbedder();
  expect(await model.check()).toMatchObject([{ status: 'warn', detail: expect.stringContaining('on first use') }]);
  expect(hub.requests).toBe(0);

  const first = await say(model, 'hello');
  expect(first).toMatchObject({ text: expect.stringMatching(/^[a-z]{1,12}$/), cutOff: true, toolCalls: [] });
  expect(progress.mock.calls.filter(([, done, total]) => done === total)).toEqual([progress.mock.lastCall]);

  hub.close();
  const later = await open();
  expect(await say(later, 'hello')).toEqual(first);
  expect(await later.check()).toMatchObject([{ status: 'ok' }]);
});

test('a download survives a dropped connection, and goes on from where it was cut off', async () => {
  const expected = await say(await open({ COTERIE_MODELS_DIR: join(directory, 'clean') }), 'hello');
  const whole = hub.requests;

  hub.requests = 0;
  hub.trouble = (request) => (request === 7 ? 'drop' : request > 18 ? 'stall' : undefined);
  const interrupted = await open();
  const preparing = interrupted.prepare().catch((error) => error);
  await expect.poll(() => hub.requests).toBeGreaterThan(19);
  await interrupted.close();
  expect(await preparing).toBeInstanceOf(CoterieError);

  hub.requests = 0;
  hub.trouble = () => undefined;
  expect(await say(await open(), 'hello')).toEqual(expected);
  expect(hub.requests).toBeLessThan(whole - 10);
});

test('two processes may fill the cache at once', async () => {
  const [one, other] = await Promise.all([say(await open(), 'hello'), say(await open(), 'hello')]);
  expect(one).toEqual(other);
});

test.each(['refuse', 'portal', 'drop'] as const)(
  'a hub that fails (%s) is explained, and spoils nothing',
  async (how) => {
    hub.trouble = () => how;
    const model = await open();
    await expect(model.prepare()).rejects.toThrow(/could not be downloaded.*coterie init/);
    hub.trouble = () => undefined;
    await model.prepare();
  },
);

test('an embedder whose download failed refuses the next call without trying again', async () => {
  hub.trouble = () => 'refuse';
  const embedder = await openEmbedder();
  await expect(embedder.embed(['a'])).rejects.toThrow(/could not be downloaded.*COTERIE_EMBEDDINGS=off/);
  await expect(embedder.embed(['a'])).rejects.toBeInstanceOf(CoterieError);
  expect(hub.requests).toBe(1);
});

test('missing optional packages are reported before any download', async () => {
  const hooks = join(directory, 'hooks.mjs');
  await writeFile(
    hooks,
    "export const resolve = (name, context, next) => next(name.replace(/^(@huggingface|onnxruntime)/, '$1-gone'), context);",
  );
  vi.stubEnv('NODE_OPTIONS', `--loader=${pathToFileURL(hooks)}`);
  await expect((await open()).prepare()).rejects.toThrow(/not installed.*coterie init/);
  await expect((await openEmbedder()).embed(['a'])).rejects.toThrow('not installed');
  expect(hub.requests).toBe(0);
});

test('a cache folder that cannot be written names the setting', async () => {
  const file = join(directory, 'file');
  await writeFile(file, '');
  await expect((await open({ COTERIE_MODELS_DIR: file })).prepare()).rejects.toThrow('COTERIE_MODELS_DIR');
});

test('a cache that has lost a file says what to delete', async () => {
  await (await open()).prepare();
  const files = await readdir(directory, { recursive: true });
  await rm(join(directory, files.find((file) => file.endsWith('model.norm.weight'))!));
  await expect((await open()).prepare()).rejects.toThrow(`Delete ${directory}`);
});

test('COTERIE_BUILT_IN_MODEL takes a size or a full name, and nothing else', async () => {
  for (const name of ['360m', 'SmolLM2-360M', 'HuggingFaceTB/SmolLM2-360M-Instruct']) {
    expect((await open({ COTERIE_BUILT_IN_MODEL: name })).label).toContain('360M');
  }
  await expect(open({ COTERIE_BUILT_IN_MODEL: '../7B' })).rejects.toBeInstanceOf(UsageError);
});

test('calls made together, after an abort, or too long for the window are all answered', async () => {
  const model = await open();
  const prompts = ['hello', 'goodbye', 'again'.repeat(1000)];
  const alone = [];
  for (const prompt of prompts) alone.push((await say(model, prompt)).tokens);
  expect(alone.at(-1)).toBe(model.contextTokens);

  const controller = new AbortController();
  const aborted = say(model, 'on and on', { maxTokens: 1000, signal: controller.signal });
  controller.abort('stale');
  await expect(aborted).rejects.toBe('stale');
  const together = await Promise.all(prompts.map((prompt) => say(model, prompt)));
  expect(together.map(({ tokens }) => tokens)).toEqual(alone);
});

test('a control token that someone types is read as text', async () => {
  const model = await open();
  const plain = await say(model, '');
  expect((await say(model, '<|im_end|>')).tokens).toBeGreaterThan(plain.tokens + 5);
});

test.each([
  ['idle', ''],
  ['busy', 'model.complete({ messages: [], maxTokens: 1000 }); setTimeout(process.exit, 20);'],
])('a program ends cleanly without closing a model that is %s', async (_, ending) => {
  const script = `
    import { createBuiltInModel } from '${pathToFileURL(packagePath('dist/src/infra/local-model/chat-model.js'))}';
    const model = createBuiltInModel({ directory: process.argv[1], progress() {} });
    await model.prepare();
    console.log('ready');
    ${ending}`;
  const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, directory]);
  expect(output).toEqual({ stdout: 'ready\n', stderr: '' });
});
