import { afterAll, beforeAll, expect, test } from 'vitest';
import { createEmbedder, createModel } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import type { ModelRequest } from '../../src/ports/model.js';

const DOWNLOAD_MS = 600_000;
const settings = readSettings({ COTERIE_BUILT_IN_MODEL: '135M', COTERIE_MODELS_DIR: process.env.COTERIE_MODELS_DIR });
const model = await createModel(settings, () => {});
const embedder = (await createEmbedder(settings, () => {}))!;

beforeAll(() => Promise.all([model.prepare(), embedder.embed(['first use'])]), DOWNLOAD_MS);
afterAll(() => Promise.all([model.close(), embedder.close()]));

const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, index) => sum + value * b[index]!, 0);
const ask = (system: string, question: string, request: Partial<ModelRequest> = {}) =>
  model.complete({
    purpose: 'reply',
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: question },
    ],
    maxTokens: 30,
    temperature: 0,
    ...request,
  });

test('texts that mean the same are close', async () => {
  const [lonely, alone, bug] = await embedder.embed(['I feel lonely', 'Nobody ever visits me', 'The build is red']);
  expect(dot(lonely!, lonely!)).toBeCloseTo(1);
  expect(dot(lonely!, alone!)).toBeGreaterThan(dot(lonely!, bug!) + 0.2);
});

test('a vector does not depend on its batch, and any text has one', async () => {
  const [alone] = await embedder.embed(['Should I move?']);
  const batch = await embedder.embed(['', '🙂'.repeat(20_000), '字'.repeat(5000), 'Should I move?']);
  expect(batch.at(-1)).toEqual(alone);
  for (const vector of batch) expect(dot(vector, vector)).toBeCloseTo(1);
});

test('the converted model knows things, and stops by itself', async () => {
  expect(await ask('Answer briefly.', 'What is the capital of France?')).toMatchObject({
    text: expect.stringContaining('Paris'),
    cutOff: false,
  });
});

test('it reads the start of a long prompt, fresh or cached, with other prompts in between', async () => {
  const about = (dog: string) => `The dog's name is ${dog}. ${'The garden is green and the sky is blue. '.repeat(14)}`;
  const answers = await Promise.all(
    ['Biscuit', 'Pepper', 'Biscuit'].map((dog) => ask(about(dog), "What is the dog's name?")),
  );
  expect(answers.map(({ text }) => text.match(/Biscuit|Pepper/)?.[0])).toEqual(['Biscuit', 'Pepper', 'Biscuit']);
});

test('it stops at the cap', async () => {
  const { text, cutOff } = await ask('You are a novelist.', 'Tell a long story.', { maxTokens: 5 });
  expect(cutOff).toBe(true);
  expect(text.split(' ').length).toBeLessThanOrEqual(5);
});
