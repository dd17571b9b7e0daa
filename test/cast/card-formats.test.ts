import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { cardOf } from '../../src/cast/cards/export.js';
import { avatarFrom } from '../../src/cast/cards/picture.js';
import { LorebookError, readCard, readLorebook } from '../../src/cast/cards/read.js';
import { loadCast } from '../../src/cast/load.js';
import { json, v2 } from './card-files.js';

const read = (file: unknown, contextTokens?: number) =>
  readCard(Buffer.isBuffer(file) ? file : json(file), { howToRename: '--name', contextTokens });

const [name, about, hello, sample] = ['Wren', '{{char}} keeps the light.', 'Shut the door.', '{{char}}: Far enough.'];

describe("other tools' characters", () => {
  const textGen = { name, context: about, greeting: hello, example_dialogue: sample };
  const characterAi = { participant__name: name, description: about, greeting: hello, external_id: 'a b' };
  const definition = `{{random_user_1}}: Is it far?\n${sample}\nEND_OF_DIALOG`;
  it.each([
    ['Pygmalion', { char_name: name, char_persona: about, char_greeting: hello, example_dialogue: sample }],
    ['text-generation-webui', Buffer.from(stringify(textGen))],
    ['text-generation-webui, saved on Windows', Buffer.from(`\ufeff${stringify(textGen).replace(/\n/g, '\r\n')}`)],
    [
      'Agnai, as text',
      { name, persona: { kind: 'text', attributes: { text: [about] } }, greeting: hello, sampleChat: sample },
    ],
    ['Character.AI', { character: { ...characterAi, definition } }],
    ['Character.AI, with chats', { info: { character: { ...characterAi, definition } }, histories: { text: 'a b' } }],
    ['JanitorAI', { name, personality: about, first_message: hello, example_dialogs: sample }],
  ])('imports all of a file from %s', async (_, file) => {
    const card = await read(file);
    expect(card).toMatchObject({ name, greeting: hello, warnings: [] });
    expect(card.voice).toMatch(/Wren keeps the light\..*Wren: Far enough\.$/s);
    expect(card.voice).not.toMatch(/random_user|a b/);
  });

  it("reads Agnai's traits, note and memory book", async () => {
    const card = await read({
      name,
      persona: { kind: 'wpp', attributes: { species: ['gull'], mind: ['dry', 'watchful'] } },
      insert: { depth: 3, prompt: 'Never leave the rock.' },
      characterBook: {
        kind: 'memory',
        entries: [{ keywords: ['lamp'], entry: 'It is out.', weight: 1, enabled: true }],
      },
    });
    expect(card.voice).toBe('species: gull\nmind: dry, watchful\n\nAbove all: Never leave the rock.');
    expect(card.lore!.entries).toMatchObject([{ keys: ['lamp'], text: 'It is out.' }]);
  });

  it('keeps prose under keys that it does not know, and says so', async () => {
    const card = await read({
      name,
      greeting: hello,
      backstory: { youth: 'Raised by seals.' },
      creator_notes: 'Buy my pack.',
    });
    expect(card.voice).toMatch(/^backstory: youth: Raised by seals\./);
    expect(card.voice).not.toContain('Buy');
    expect(card.warnings).toEqual([expect.stringContaining('"backstory"')]);
  });

  it('names all that it does not use', async () => {
    const extensions = { world: 'Saltmere', regex_scripts: [{}], depth_prompt: { prompt: 'Whisper.' } };
    const card = await read(
      v2({ description: `<START>\n${'A long tale. '.repeat(900)}`, alternate_greetings: ['Hi.'], extensions }),
    );
    expect(card.voice).toMatch(/^A long tale.*Above all: Whisper\.$/s);
    expect(card.warnings.join(' ')).toMatch(/window of \d+,000 tokens.*first greeting.*"Saltmere".*regex scripts/);
    expect((await read(v2({ description: 'A long tale. '.repeat(900) }), 32_000)).warnings).toEqual([]);
  });

  it.each([
    [Buffer.from('Just some notes about Wren'), /text with no fields/],
    [Buffer.from('name: Wren\ncontext: "open\n'), /nor valid YAML \(line/],
    [{ volume: 3 }, /not a character card/],
  ])('refuses file %# with the cause', async (file, cause) => {
    await expect(read(file)).rejects.toThrow(cause);
  });
});

describe("a card's picture", () => {
  const withIcon = (uri: string) => v2({ assets: [{ type: 'icon', name: 'main', uri }] }, 'chara_card_v3');

  it('may be inside its JSON, however far past the limit on text, and is not kept twice', async () => {
    const noise = sharp(randomBytes(400 * 400 * 3), { raw: { width: 400, height: 400, channels: 3 } });
    const card = await read(withIcon(`data:image/png;base64,${(await noise.png().toBuffer()).toString('base64')}`));
    expect(card.picture).toBeInstanceOf(Buffer);
    expect(card.original.length).toBeLessThan(1000);
  });

  it('may be an https address, and no other', async () => {
    expect((await read(withIcon('https://example.invalid/a.png'))).pictureUrl).toBe('https://example.invalid/a.png');
    expect((await read(withIcon('file:///a.png'))).pictureUrl).toBeNull();
  });

  it('is cropped around the face of a tall portrait', async () => {
    const face = await sharp('casts/friends/avatars/ben.png').resize(300).toBuffer();
    const tall = sharp({ create: { width: 300, height: 700, channels: 3, background: '#3f8fd8' } });
    const avatar = await avatarFrom(
      await tall
        .composite([{ input: face, top: 110, left: 0 }])
        .png()
        .toBuffer(),
    );
    // The jumper, which is below the chin.
    const lowest = await sharp(avatar!).extract({ left: 70, top: 235, width: 1, height: 1 }).raw().toBuffer();
    expect([...lowest].slice(0, 3)).toEqual([0x1f, 0x35, 0x54]);
  });
});

describe('a lorebook of its own', () => {
  it.each([
    ['SillyTavern', { entries: { 0: { key: ['lamp'], keysecondary: [], content: 'It is out.', disable: false } } }],
    [
      'V3',
      {
        spec: 'lorebook_v3',
        data: { name: 'A', description: 'B c', entries: [{ keys: ['lamp'], content: 'It is out.' }] },
      },
    ],
    [
      'Agnai',
      { kind: 'memory', name: 'A', description: 'B c', entries: [{ keywords: ['lamp'], entry: 'It is out.' }] },
    ],
    ['NovelAI', { lorebookVersion: 5, entries: [{ keys: ['lamp'], text: 'It is out.', enabled: true }] }],
    ['RisuAI', { type: 'risu', data: [{ key: 'lamp', content: 'It is out.', alwaysActive: false }] }],
  ])('from %s is read as lore, and is no card', async (_, book) => {
    expect(await readLorebook(json(book))).toMatchObject({
      lore: { entries: [{ keys: ['lamp'], text: 'It is out.' }] },
      warnings: [],
    });
    await expect(read(book)).rejects.toBeInstanceOf(LorebookError);
  });

  it('says which entries are left out, or work otherwise', async () => {
    const entries = [
      { key: ['a'], content: 'off', disable: true },
      { key: ['b'], keysecondary: ['c'], selective: true, selectiveLogic: 2, content: 'unless c', probability: 50 },
    ];
    const { lore, warnings } = await readLorebook(json({ entries }));
    expect(lore.entries).toMatchObject([{ keys: ['b'], also: [] }]);
    expect(warnings.join(' ')).toMatch(/1 of the lorebook's 2 entries is left out.*secondary keys.*not by chance/);
  });
});

it("exports a persona as a card that imports with its voice and lore, and nobody else's secret", async () => {
  const cast = await loadCast('tavern');
  const corvin = cast.personas.find(({ id }) => id === 'corvin')!;
  const text = cardOf(cast, corvin);
  const card = await read(Buffer.from(text), 32_000);
  expect(card).toMatchObject({ name: 'Corvin', voice: corvin.voice, warnings: [] });
  expect(card.lore!.entries).toEqual([...cast.lore!.entries, ...corvin.lore!.entries]);
  expect(text).not.toContain('Undertow');
});
