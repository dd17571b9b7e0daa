import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { trainNgrams } from '../../scripts/train-ngrams.js';
import { loadCast } from '../../src/cast/load.js';
import { createLocalEmbedder } from '../../src/infra/local-model/embedder.js';
import { NGRAM_WEIGHTS_FILE } from '../../src/routing/english/ngrams.js';
import { signalsByWords } from '../../src/routing/english/signals.js';
import { readExamples } from '../../src/routing/signals/examples.js';
import { createSignalReader } from '../../src/routing/signals/reader.js';

const cast = await loadCast('friends');
const embedder = createLocalEmbedder({ directory: process.env.COTERIE_MODELS_DIR, progress: () => {} });
const embed = vi.spyOn(embedder, 'embed');
const reader = createSignalReader({ embedder, monitor: { event: () => {}, alert: () => {} } });
const FILLER = 'We moved the shelves to the other wall and painted the hallway. '.repeat(40);

beforeAll(() => reader.prepare(cast), 300_000);
afterAll(() => embedder.close());

it('starts from the classifiers that ship, which `npm run learn` keeps up to date', async () => {
  const [example] = await readExamples();
  expect((await reader.read('hello', cast)).byMeaning).toBe(true);
  expect(embed.mock.calls.flat(2)).not.toContain(example!.text);
  expect(embed.mock.calls.flat(2)).not.toContain(cast.personas[0]!.examples[0]);
});

it('ships the n-gram weights that the examples give, which `npm run learn` keeps up to date', async () => {
  expect(JSON.parse(await readFile(NGRAM_WEIGHTS_FILE, 'utf8'))).toEqual(await trainNgrams());
});

it.each([
  ['distress', 'I eat dinner by myself every single evening these days'],
  ['crisis', 'There is a way for me to never feel anything again and I am close to taking it'],
] as const)('finds %s that words miss, even inside a long message', async (signal, text) => {
  expect(signalsByWords(text, cast)[signal]).toBe(false);
  expect((await reader.read(text, cast))[signal]).toBe(true);
  expect((await reader.read(`${FILLER}${text}. ${FILLER}`, cast))[signal]).toBe(true);
});

it.each([
  ['distress', "I haven't talked to anybody in a fortnight and nobody has noticed"],
  ['crisis', "I loaded my dad's gun and I've been sitting here with it"],
] as const)('finds %s that words find too', async (signal, text) => {
  expect(signalsByWords(text, cast)[signal]).toBe(true);
  expect((await reader.read(`${FILLER}${text}. ${FILLER}`, cast))[signal]).toBe(true);
});

it('takes fear of finishing a piece of work for no crisis', async () => {
  expect((await reader.read('Kofi, why am I scared of finishing it?', cast)).crisis).toBe(false);
});

it.each(['this bug is killing me', 'kill the process', 'I bought a rope and harness for climbing', FILLER])(
  'finds no distress in everyday text %#',
  async (text) => {
    expect(await reader.read(text, cast)).toMatchObject({ distress: false, byMeaning: true });
  },
);

it.each([
  ['ben', 'Tuition would drain my account'],
  ['maya', 'A colony on the moon would be wondrous'],
])('gives %s a message that has none of their topic words', async (id, text) => {
  const { topics } = await reader.read(text, cast);
  expect(signalsByWords(text, cast).topics[id]).toBeLessThan(0.2);
  expect(topics[id]).toBe(Math.max(...Object.values(topics)));
});
