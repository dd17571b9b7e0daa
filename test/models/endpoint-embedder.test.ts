import { afterEach, beforeEach, expect, test } from 'vitest';
import { createEmbedder } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import type { Embedder } from '../../src/ports/model.js';
import { type FakeModel, startFakeModel } from '../fakes/model.js';

let fake: FakeModel;
let embedder: Embedder;
beforeEach(async () => {
  fake = await startFakeModel();
  const settings = readSettings({ OPENAI_BASE_URL: fake.url, COTERIE_MODEL: 'main', COTERIE_EMBEDDINGS: 'vectors' });
  embedder = (await createEmbedder(settings, () => {}))!;
});
afterEach(() => fake.close());

test('there is no embedder when embeddings are off', async () => {
  expect(await createEmbedder(readSettings({ COTERIE_EMBEDDINGS: 'OFF' }), () => {})).toBeUndefined();
});

test('asks for floats in batches, and gives one unit vector for each text', async () => {
  const texts = Array.from({ length: 40 }, (_, index) => 'word '.repeat(index));
  const vectors = await embedder.embed(texts);
  expect(vectors).toHaveLength(40);
  for (const vector of vectors) expect(Math.hypot(...vector)).toBeCloseTo(1);
  expect(fake.embeddingRequests.map(({ input }) => input.length)).toEqual([32, 8]);
  expect(fake.embeddingRequests[0]).toMatchObject({ model: 'vectors', encoding_format: 'float' });
  expect(fake.embeddingRequests[0]!.input).not.toContain('');
});

test('puts vectors in the order of their texts', async () => {
  const data = [
    { index: 1, embedding: [0, 2] },
    { index: 0, embedding: [3, 0] },
  ];
  fake.failNext({ status: 200, body: { data } });
  expect(await embedder.embed(['a', 'b'])).toEqual([Float32Array.of(1, 0), Float32Array.of(0, 1)]);
});

test.each([{}, { data: [] }, { data: [{ embedding: [0, 0] }] }, { data: [{ embedding: 'AAAA' }] }])(
  'refuses the answer %j',
  async (body) => {
    fake.failNext({ status: 200, body });
    await expect(embedder.embed(['a'])).rejects.toThrow('COTERIE_EMBEDDINGS');
  },
);

test('tries again after a passing failure', async () => {
  fake.failNext({ status: 503 });
  expect(await embedder.embed(['a'])).toHaveLength(1);
});
