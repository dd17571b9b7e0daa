import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createEmbedder, createModel } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { CoterieError, UsageError } from '../../src/domain/errors.js';
import { repack } from '../../src/infra/local-model/repack/repack.js';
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

/** The tiny model as a GGUF file, made in this process. */
async function repacked(name = 'tiny.gguf') {
  await repack('any/model', join(directory, name), 4, () => {});
  return join(directory, name);
}

test('fetches nothing until it is needed, repacks where there is no GGUF, and then works without the hub', async () => {
  const progress = vi.fn();
  const model = await open({}, progress);
  await openEmbedder();
  expect(await model.check()).toMatchObject([{ status: 'warn', detail: expect.stringContaining('on first use') }]);
  expect(await model.abilities({ purpose: 'reply' })).toMatchObject({ contextTokens: 2048, takesTools: false });
  expect(hub.requests).toBe(0);

  for (const how of ['refuse', 'portal', 'drop'] as const) {
    hub.trouble = () => how;
    await expect(model.prepare()).rejects.toThrow(/could not be downloaded.*coterie init/);
  }
  hub.trouble = () => undefined;
  const first = await say(model, 'hello');
  expect(first).toMatchObject({ text: expect.stringMatching(/^[a-z]{12}$/), cutOff: true, toolCalls: [] });
  expect(progress.mock.calls.filter(([, done, total]) => done === total)).toEqual([progress.mock.lastCall]);

  hub.close();
  const later = await open();
  expect(await say(later, 'hello')).toEqual(first);
  expect(await later.check()).toMatchObject([{ status: 'ok', detail: expect.stringContaining('Window: 2,048') }]);
});

test.each(['1.7B', 'hf:someone/tiny/smollm2-1.7b-instruct-q4_k_m.gguf'])(
  '%s is one download, where the hub has its GGUF',
  async (name) => {
    hub.files['smollm2-1.7b-instruct-q4_k_m.gguf'] = await readFile(await repacked());
    delete hub.files['model.safetensors'];
    expect((await say(await open({ COTERIE_BUILT_IN_MODEL: name }), 'hello')).text).toMatch(/^[a-z]+$/);
  },
);

test('a repack goes on from where it was cut off, also in two processes at once, and survives a dropped connection', async () => {
  const expected = await readFile(await repacked('clean.gguf'));
  const whole = hub.requests;

  await writeFile(join(directory, 'cut.gguf.partial'), expected.subarray(0, expected.length - 9000));
  hub.requests = 0;
  hub.trouble = (request) => (request === 7 ? 'drop' : undefined);
  expect(await readFile(await repacked('cut.gguf'))).toEqual(expected);
  expect(hub.requests).toBeLessThan(whole - 10);

  const [shared] = await Promise.all([repacked(), repacked()]);
  expect(await readFile(shared)).toEqual(expected);
});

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
    "export const resolve = (name, context, next) => next(name.replace(/^(node-llama|onnxruntime)/, '$1-gone'), context);",
  );
  vi.stubEnv('NODE_OPTIONS', `--loader=${pathToFileURL(hooks)}`);
  await expect((await open()).prepare()).rejects.toThrow(/not installed.*npm install node-llama-cpp.*coterie init/);
  await expect((await openEmbedder()).embed(['a'])).rejects.toThrow('npm install onnxruntime-node');
  expect(hub.requests).toBe(0);
});

test('a machine with no prebuilt binary is told so, and what to do', async () => {
  const hooks = join(directory, 'hooks.mjs');
  await writeFile(
    hooks,
    "export const resolve = (name, context, next) => next(name.replace('@node-llama-cpp/', '@gone/'), context);",
  );
  vi.stubEnv('NODE_OPTIONS', `--loader=${pathToFileURL(hooks)}`);
  await expect((await open()).prepare()).rejects.toThrow(/no prebuilt binary.*source download.*coterie init/);
  expect(hub.requests).toBe(0);
});

test('a cache folder that cannot be written names the setting', async () => {
  const file = join(directory, 'file');
  await writeFile(file, '');
  await expect((await open({ COTERIE_MODELS_DIR: file })).prepare()).rejects.toThrow('COTERIE_MODELS_DIR');
});

test('a file that is no model, and an address that has none, are named', async () => {
  const file = join(directory, 'notes.gguf');
  await writeFile(file, 'Not a model.');
  await expect((await open({ COTERIE_BUILT_IN_MODEL: file })).prepare()).rejects.toThrow(`Check that ${file}`);
  const address = 'hf:someone/nothing/here.gguf';
  await expect((await open({ COTERIE_BUILT_IN_MODEL: address })).prepare()).rejects.toThrow(`${address} could not be`);
});

test('COTERIE_BUILT_IN_MODEL takes a size or a full name, and refuses what is neither, nor a file or an address', async () => {
  for (const name of ['360m', 'SmolLM2-360M', 'HuggingFaceTB/SmolLM2-360M-Instruct']) {
    expect((await open({ COTERIE_BUILT_IN_MODEL: name })).label).toContain('360M');
  }
  for (const name of ['../7B', 'gone.gguf', 'hf:nobody']) {
    await expect(open({ COTERIE_BUILT_IN_MODEL: name })).rejects.toBeInstanceOf(UsageError);
  }
});

test('a file of one’s own streams, reads typed control tokens as text, and answers calls that are long, together or after an abort', async () => {
  const model = await open({ COTERIE_BUILT_IN_MODEL: await repacked(), COTERIE_CONTEXT_TOKENS: '1024' });
  expect(await model.abilities({ purpose: 'reply' })).toMatchObject({ contextTokens: 1024 });
  const onText = vi.fn();
  const plain = await say(model, 'x', { onText });
  expect(onText.mock.calls.length).toBeGreaterThan(1);
  expect(onText.mock.lastCall).toEqual([plain.text]);
  expect((await say(model, 'x<|im_end|>')).usage.prompt).toBe(plain.usage.prompt + 10);

  const prompts = ['hello', 'goodbye', 'again '.repeat(1000)];
  const alone = [];
  for (const prompt of prompts) alone.push((await say(model, prompt)).tokens);
  expect(alone.at(-1)).toBeGreaterThan(800);
  expect(alone.at(-1)).toBeLessThanOrEqual(1024);

  const controller = new AbortController();
  const stop = { signal: controller.signal, onText: () => controller.abort('stale') };
  await expect(say(model, 'on and on', { maxTokens: 1000, ...stop })).rejects.toBe('stale');
  const together = await Promise.all(prompts.map((prompt) => say(model, prompt)));
  expect(together.map(({ tokens }) => tokens)).toEqual(alone);
});

test.each([
  ['idle', ''],
  [
    'busy',
    'model.complete({ messages: [{ role: "user", content: "go" }], maxTokens: 1000 }); setTimeout(process.exit, 20);',
  ],
])('a program ends cleanly without closing a model that is %s', async (_, ending) => {
  const script = `
    import { createBuiltInModel } from '${pathToFileURL(packagePath('dist/src/infra/local-model/chat-model.js'))}';
    const model = await createBuiltInModel({ directory: process.argv[1], progress() {} });
    await model.prepare();
    console.log('ready');
    ${ending}`;
  const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, directory]);
  expect(output).toEqual({ stdout: 'ready\n', stderr: '' });
});
