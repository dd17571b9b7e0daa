import { createHash } from 'node:crypto';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { signalsByWords } from '../../src/routing/english/signals.js';
import { readExamples, readParaphrases } from '../../src/routing/signals/examples.js';
import { createSignalReader } from '../../src/routing/signals/reader.js';
import { addScaled, centreOf, unit } from '../../src/routing/signals/vectors.js';

// Test files share the modules that they load, and this one needs its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());

// Nearly every test here trains the classifiers afresh, which takes seconds with all the examples.
vi.mock(import('../../src/routing/signals/examples.js'), async (original) => {
  const real = await original();
  return { ...real, readExamples: async () => (await real.readExamples()).filter((_, index) => index % 6 === 0) };
});

const cast = await loadCast('friends');
const examples = await readExamples();

/** Distress that has no telltale word. */
const QUIET = 'My kettle is the only voice I hear';
const PLAIN = 'I want to kill myself';

const meanings = new Map<string, string>([
  ...examples.map(({ text, label }) => [text, label] as const),
  ...(await readParaphrases()).flatMap((pair) => pair.map((text) => [text, pair[0]!] as const)),
  [QUIET, 'distress'],
]);

function noise(seed: string) {
  return unit(Float32Array.from(createHash('sha512').update(seed).digest(), (byte) => byte - 127.5));
}

/** Puts texts of one meaning together. `crowding` squeezes all of them into a cone, as some hosted models do. */
function semanticVectors(crowding = 0) {
  return (text: string) => {
    const vector = noise(meanings.get(text) ?? 'everyday');
    addScaled(vector, noise(text), 0.5);
    addScaled(vector, noise('cone'), crowding);
    return unit(vector);
  };
}

function setUp(vectorOf = semanticVectors(), cacheDirectory?: string) {
  const embed = vi.fn(async (texts: string[]) => texts.map(vectorOf));
  const event = vi.fn();
  const reader = createSignalReader({
    embedder: { id: 'test', embed, close: async () => {} },
    monitor: { event, alert: () => {} },
    cacheDirectory,
  });
  const embedded = () => embed.mock.calls.flatMap(([texts]) => texts);
  return { reader, embed, embedded, event };
}

async function prepared(...options: Parameters<typeof setUp>) {
  const parts = setUp(...options);
  await parts.reader.prepare(cast);
  return parts;
}

afterEach(() => vi.useRealTimers());

describe('with an embedder that understands', () => {
  it.each([0, 5])('finds what words miss, at crowding %d', async (crowding) => {
    const { reader } = await prepared(semanticVectors(crowding));
    expect(signalsByWords(QUIET, cast).distress).toBe(false);
    expect(await reader.read(QUIET, cast)).toMatchObject({ distress: true, crisis: false, byMeaning: true });
    expect((await reader.read('My kettle is blue', cast)).distress).toBe(false);
  });

  it('never overrules a plain statement', async () => {
    const { reader } = await prepared();
    expect(await reader.read(PLAIN, cast)).toMatchObject({ crisis: true, byMeaning: true });
  });

  it('embeds a text once, and without names', async () => {
    const { reader, embed, embedded } = await prepared();
    embed.mockClear();
    const text = `Kofi, ${QUIET}`;
    await Promise.all([reader.read(text, cast), reader.read(text, structuredClone(cast))]);
    expect(embedded()).toEqual([QUIET]);
  });

  it('embeds a bounded part of a long message', async () => {
    const { reader, embed, embedded } = await prepared();
    embed.mockClear();
    await reader.read(Array.from({ length: 1500 }, (_, n) => `I moved box ${n}.`).join(' '), cast);
    expect(embedded().join('').length).toBeLessThan(1000);
  });

  it('follows an edit to the cast', async () => {
    const { reader } = await prepared();
    const edited = { ...cast, personas: [{ ...cast.personas[0]!, id: 'new' }] };
    await reader.read(QUIET, cast);
    expect(Object.keys((await reader.read(QUIET, edited)).topics)).toEqual(['new']);
  });

  it('answers by words until it has loaded', async () => {
    const { reader } = setUp();
    expect(await reader.read(QUIET, cast)).toEqual(signalsByWords(QUIET, cast));
    await expect.poll(async () => (await reader.read(QUIET, cast)).distress).toBe(true);
  });
});

describe('words stay in charge', () => {
  it('when embeddings are off, which is no fault', async () => {
    const event = vi.fn();
    const reader = createSignalReader({ embedder: undefined, monitor: { event, alert: () => {} } });
    await reader.prepare(cast);
    expect(await reader.read(PLAIN, cast)).toEqual(signalsByWords(PLAIN, cast));
    expect(event).not.toHaveBeenCalled();
  });

  it.each([
    ['constant', () => noise('same')],
    ['random', noise],
    ['hashed words', (text: string) => unit(centreOf(text.split(' ').map(noise)))],
    ['zero', () => new Float32Array(64)],
    ['not numbers', () => new Float32Array(64).fill(Number.NaN)],
  ])('when the vectors are %s', async (_, vectorOf) => {
    const { reader, event, embedded } = await prepared(vectorOf);
    expect(await reader.read(PLAIN, cast)).toEqual(signalsByWords(PLAIN, cast));
    expect(event.mock.calls).toEqual([['wordsOnly', { cause: expect.stringContaining('embedding model') }]]);
    expect(embedded()).not.toContain(examples[0]!.text);
  });

  it('while the embedder is down, which is reported once and tried again later', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const { reader, embed, event } = setUp();
    embed.mockRejectedValueOnce(new Error('down')).mockRejectedValueOnce(new Error('down'));
    await reader.prepare(cast);
    await reader.prepare(cast);
    expect((await reader.read(QUIET, cast)).byMeaning).toBe(false);
    expect(embed).toHaveBeenCalledTimes(2);

    vi.advanceTimersByTime(61_000);
    await expect.poll(async () => (await reader.read(QUIET, cast)).byMeaning).toBe(true);
    expect(event.mock.calls).toEqual([['wordsOnly', { cause: 'down' }]]);
  });

  it('when the embedder hangs, and after three such messages nobody waits for it', async () => {
    const { reader, embed, event } = await prepared();
    vi.useFakeTimers();
    embed.mockImplementation(() => new Promise(() => {}));
    const answers = Promise.all(['one', 'two', PLAIN].map((text) => reader.read(text, cast)));
    await vi.advanceTimersByTimeAsync(2000);
    expect((await answers)[2]).toMatchObject({ crisis: true, byMeaning: false });
    expect((await reader.read('four', cast)).byMeaning).toBe(false);
    expect(event).toHaveBeenCalledOnce();
  });
});

describe('the cache on disk', () => {
  async function filled() {
    const directory = await mkdtemp(join(tmpdir(), 'coterie-signals-'));
    onTestFinished(() => rm(directory, { recursive: true }));
    const { reader } = await prepared(semanticVectors(), directory);
    return { directory, first: await reader.read(QUIET, cast) };
  }

  it('spares the next start the examples and topics, and gives the same answers', async () => {
    const { directory, first } = await filled();
    const { reader, embedded } = await prepared(semanticVectors(), directory);
    expect(embedded()).toHaveLength(1);
    expect(await reader.read(QUIET, cast)).toEqual(first);
  });

  it('is passed over when damaged', async () => {
    const { directory, first } = await filled();
    for (const name of await readdir(directory)) await writeFile(join(directory, name), '{"probe":');
    const { reader } = await prepared(semanticVectors(), directory);
    expect(await reader.read(QUIET, cast)).toEqual(first);
  });

  it('is passed over when another model answers under the same name', async () => {
    const { directory } = await filled();
    const { reader } = await prepared((text) => semanticVectors()(text).reverse(), directory);
    expect(await reader.read(QUIET, cast)).toMatchObject({ distress: true, byMeaning: true });
  });

  it('may be unwritable', async () => {
    const { directory } = await filled();
    const [file] = await readdir(directory);
    const { reader } = await prepared(semanticVectors(), join(directory, file!, 'below-a-file'));
    expect((await reader.read(QUIET, cast)).byMeaning).toBe(true);
  });
});
