import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { expandMacros } from '../../src/cast/cards/macros.js';
import { pixelsOf } from '../../src/cast/cards/png.js';
import { readCard } from '../../src/cast/cards/read.js';
import { readCardFile } from '../../src/cast/cards/unpack.js';
import { writeCard } from '../../src/cast/cards/write.js';
import { loadCast } from '../../src/cast/load.js';
import { loreFor } from '../../src/cast/lore.js';
import { UsageError } from '../../src/domain/errors.js';
import { LIMITS } from '../../src/domain/limits.js';
import { chunk, json, png, v2, WREN, zip } from './card-files.js';
import { folderOf, personaFile } from './folders.js';

const read = (bytes: Buffer, name?: string) => readCard(bytes, { name, howToRename: '--name' });
const add = async (folder: string, bytes: Buffer, name?: string) =>
  writeCard(await read(bytes, name), folder, '--name');
const SEEDED = { seed: 6, numRuns: 150 };

const VOICE = `Wren Adair keeps the lighthouse, and has been waiting for {{user}}.

Personality: dry, watchful

Scenario: A storm is coming.

Examples of their manner, not to be repeated:
{{user}}: Is it far?
Wren Adair: Everything is.`;

describe('reading a card', () => {
  const packed = (type: string, preface: string, text = json(v2()).toString('base64')) =>
    chunk(type, Buffer.concat([Buffer.from(preface), deflateSync(text)]));
  const withIcon = json(v2({ assets: [{ type: 'icon', name: 'main', uri: 'embeded://assets/1.png' }] }));
  const shouted = Object.fromEntries(Object.entries(WREN).map(([key, value]) => [key.toUpperCase(), value]));
  const apng = async () => {
    const still = await png({ chara: v2() });
    return Buffer.concat([
      still.subarray(0, 33),
      chunk('acTL', Buffer.from([0, 0, 0, 1, 0, 0, 0, 0])),
      still.subarray(33),
    ]);
  };
  it.each([
    ['V1', async () => json(WREN)],
    ['V2, with stale V1 fields beside it', async () => json({ ...v2(), name: 'Old', description: 'Old' })],
    ['a later version', async () => json(v2({ novel: {} }, 'chara_card_v4'))],
    ['a PNG', () => png({ Chara: v2() })],
    ['a PNG with a V2 and a V3 card', () => png({ chara: v2({ name: 'Old' }), ccv3: v2({}, 'chara_card_v3') })],
    ['an APNG', apng],
    ['an optimised PNG', () => png({}, packed('zTXt', 'chara\0\0'))],
    ['a PNG with international text', () => png({}, packed('iTXt', 'chara\0\x01\0en\0\0'))],
    ['CHARX', async () => zip({ 'module.bin': Buffer.alloc(9), 'card.json': json(v2()) })],
    [
      'a BOM and CRLF',
      async () =>
        Buffer.from(`\ufeff${JSON.stringify(WREN, null, 2).replace(/\n/g, '\r\n').replace(/\\n/g, '\\r\\n')}`),
    ],
    ['a code fence', async () => Buffer.from(`\`\`\`json\n${json(WREN)}\n\`\`\`\n`)],
    ['keys in capitals', async () => json(shouted)],
    [
      'wrong types',
      async () => json(v2({ character_book: null, tags: 'a', system_prompt: null, personality: ['dry, watchful'] })),
    ],
  ])('gives the same persona from %s', async (_, bytes) => {
    expect(await read(await bytes())).toMatchObject({
      name: 'Wren Adair',
      voice: VOICE,
      lore: null,
      pictureLost: false,
    });
  });

  it('makes a square avatar with no card in it, and does without a damaged picture', async () => {
    const file = await png({ chara: v2() });
    const { picture } = await read(file);
    expect(await sharp(picture!).metadata()).toMatchObject({ format: 'png', width: 256, height: 256 });
    await expect(read(picture!)).rejects.toThrow(/no character card in it/);
    expect(await read(file.fill(0, 16, 29))).toMatchObject({ voice: VOICE, picture: null, pictureLost: true });
  });

  it("takes a CHARX file's main icon, and does without one that is missing or no picture", async () => {
    const card = (files: object) => read(zip({ ...files, 'card.json': withIcon }));
    expect((await card({ 'assets/1.png': await png({}) })).picture).toBeInstanceOf(Buffer);
    const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    for (const files of [{}, { 'assets/1.png': svg }]) expect(await card(files)).toMatchObject({ pictureLost: true });
  });

  it('inflates no more of a PNG than its pixels and the limit', async () => {
    const bomb = packed('zTXt', 'chara\0\0', 'A'.repeat(1e6));
    await expect(read(await png({}, bomb))).rejects.toThrow(/limit of 256 KB/);
    expect(pixelsOf(await png({}, bomb)).includes('zTXt')).toBe(false);
  });

  it.each([
    [Buffer.from('PK\x03\x04'), /CHARX file is damaged/],
    [zip({ 'cards/wren.json': json(v2()) }), /no card\.json/],
    [zip({ 'card.json': Buffer.alloc(1e6) }), /limit of 256 KB/],
    [zip({ 'card.json': Buffer.alloc(1e6) }, 100), /CHARX file is damaged/],
    [Buffer.from([0xff, 0xd8, 0xff, 0xe0]), /not a PNG/],
    [Buffer.from('{\n"name": "A",\n}'), /not valid JSON at line 3/],
    [Buffer.from(JSON.stringify({ ...WREN, name: 'Zoë' }), 'latin1'), /not UTF-8/],
    [json([WREN]), /not a character card/],
    [json(v2({ name: ' ' })), /has no name.*--name/],
    [json(v2({ name: 'Clyde Okafor' })), /Discord refuses names with "Clyde"\. Import it with --name/],
    [json(v2({ name: 'x'.repeat(90) })), /90 characters.*--name/],
    [json(v2({ name: 'x'.repeat(80), description: '<BOT>'.repeat(40_000) })), /limit of 256 KB/],
  ])('refuses file %# with the cause', async (bytes, message) => {
    await expect(read(bytes)).rejects.toThrow(message);
  });

  it('refuses a file that is too large by its size alone', async () => {
    const folder = folderOf({ 'a.png': '' });
    truncateSync(join(folder, 'a.png'), LIMITS.imageBytes + 1);
    await expect(readCardFile(join(folder, 'a.png'))).rejects.toThrow(/limit of 20 MB/);
    await expect(read(Buffer.alloc(LIMITS.castFileBytes + 1, '['))).rejects.toThrow(/limit of 256 KB/);
  });

  it('keeps a refused name as an alias, and prefers a nickname in the text', async () => {
    expect(await read(json(v2({ name: 'Clyde' })), 'Cly')).toMatchObject({ name: 'Cly', aliases: ['Clyde'] });
    expect((await read(json(v2({ nickname: 'Keeper' })))).voice).toMatch(/^Keeper keeps/);
  });

  it('reads or clearly refuses any JSON, and any damage to a PNG or a CHARX file', async () => {
    const outcome = (bytes: Buffer) =>
      read(bytes).then(
        ({ name, voice }) => void expect(name && voice).toBeTruthy(),
        (error) => void expect(error).toBeInstanceOf(UsageError),
      );
    const any = fc.jsonValue({ maxDepth: 2 });
    const entry = fc.record(
      { keys: any, content: any, enabled: any, use_regex: any, priority: any },
      { requiredKeys: [] },
    );
    const book = fc.oneof(any, fc.record({ entries: fc.array(entry), scan_depth: any }));
    const data = fc.record({ name: any, nickname: any, description: any, character_book: book }, { requiredKeys: [] });
    await fc.assert(
      fc.asyncProperty(fc.oneof(any, data.map(v2)), (card) => outcome(json(card))),
      SEEDED,
    );

    for (const whole of [await png({ chara: v2() }), zip({ 'card.json': withIcon, 'assets/1.png': await png({}) })]) {
      const damaged = (cut: number, at: number, byte: number) =>
        Buffer.from(whole)
          .fill(byte, at, at + 1)
          .subarray(0, whole.length - Math.max(0, cut));
      const damage = [fc.integer({ min: -200, max: 64 }), fc.nat(whole.length - 1), fc.nat(255)] as const;
      await fc.assert(
        fc.asyncProperty(...damage, (...how) => outcome(damaged(...how))),
        { ...SEEDED, numRuns: 40 },
      );
    }
  });
});

it.each([
  ['{{Char}}, <bot>, <CHAR>; {{USER}}, <user>', /^Wren, Wren, Wren; \{\{user\}\}, \{\{user\}\}$/],
  ['a{{// x}}{{comment: x}}{{hidden_key:x}}{{original}}b', /^ab$/],
  ['{{random:a\\,b,{{char}}}} {{pick::c::d}}', /^(a,b|Wren) [cd]$/],
  ['{{roll:6}} {{roll:d6}} {{roll:1d6}}', /^[1-6] [1-6] [1-6]$/],
  ['{{reverse:ab🌙}} {{unknown}}', /^🌙ba \{\{unknown\}\}$/],
])('expands the macros in %s', (text, expected) => {
  expect(expandMacros(text, 'Wren')).toMatch(expected);
});

it('never reads a name as a macro', () => {
  expect(expandMacros('{{char}}', '{{char}}{{char}}$&')).toBe('{{char}}{{char}}$&');
});

describe('a lorebook', () => {
  const entries = [
    { keys: ['lamp'], content: 'late', insertion_order: 9 },
    { keys: 'reef, 灯台', content: '@@depth 2\nearly', insertion_order: 1 },
    { keys: ['lamp'], secondary_keys: ['oil'], selective: true, content: 'both', insertion_order: 5 },
    { keys: ['lamp'], content: 'disabled', enabled: false },
    { keys: ['Gull'], case_sensitive: true, content: 'boat' },
    { keys: ['ship(wreck|yard)', 'C++'], use_regex: true, content: 'pattern' },
    { keys: [], constant: true, content: 'always', insertion_order: 10 },
  ];
  const found = async (book: object, ...messages: string[]) => {
    const { lore } = await read(json(v2({ character_book: book })));
    return loreFor(lore!, messages)
      .map(({ text }) => text)
      .join(' ');
  };

  it.each([
    ['Lamps on the REEF', 'early late always'],
    ['lamp oil', 'both late always'],
    ['a clamp, oil and a gull', 'always'],
    ['the Gull in the Shipyard', 'boat pattern always'],
    ['あの灯台は c++', 'pattern early always'],
  ])('answers %j', async (message, expected) => {
    expect(await found({ entries }, message)).toBe(expected);
  });

  it('looks back as far as it asks', async () => {
    expect(await found({ entries, scan_depth: 2 }, 'reef', 'lamp', 'yes')).toBe('late always');
  });

  it('gives up on a pattern that would never finish', async () => {
    const book = { entries: [{ keys: ['/(a+)+$/'], content: 'slow' }, ...entries] };
    expect(await found(book, `lamp ${'a'.repeat(80)}!`)).toBe('late always');
  });
});

describe('importing into a folder', () => {
  it('writes a persona that loads, its avatar, and the card as it came', async () => {
    const folder = join(folderOf({}), 'new');
    const card = v2({ name: 'Wren 🌙' });
    const { files } = await add(folder, await png({ chara: card }));
    expect((await loadCast(folder)).personas).toMatchObject([
      { id: 'wren', name: 'Wren 🌙', imported: true, safe: true, avatar: { file: files[1] } },
    ]);
    expect(readFileSync(files[0]!, 'utf8')).not.toContain('UNUSED');
    expect(JSON.parse(readFileSync(files[2]!, 'utf8'))).toEqual(card);
  });

  it('overwrites nothing, and leaves nothing when it refuses', async () => {
    const folder = folderOf({ 'personas/ivo.md': personaFile('Ivo'), 'personas/x.md': personaFile('Una', 'id: sol') });
    await add(folder, json(v2()));
    await expect(add(folder, json(v2()))).rejects.toThrow(/wren-adair\.md exists already/);
    await expect(add(folder, json(v2({ name: 'Ivo Two' })))).rejects.toThrow(/both answer to "Ivo"/);
    await expect(add(folder, json(v2({ name: 'Sol' })))).rejects.toThrow(/both the persona "sol"/);
    expect(readdirSync(join(folder, 'personas'))).toEqual(['ivo.md', 'wren-adair.md', 'x.md']);
    expect(readdirSync(join(folder, 'cards'))).toEqual(['wren-adair.json']);
    expect((await loadCast(folder)).personas[1]).toMatchObject({ name: 'Wren Adair', safe: false });
  });

  it.each(['Maya', 'Notes'])('takes a card called %s for a persona of its own', async (name) => {
    const folder = folderOf({});
    await add(folder, json(v2({ name })));
    expect((await loadCast(folder)).personas).toMatchObject([{ name, topics: [] }]);
  });

  it('loads whatever the card says just as it was read', async () => {
    const hostile = fc.constantFrom(
      '\n---\n',
      '\nsafe: no\n',
      '\n colour: #fff',
      '"',
      '\\',
      '\r',
      '\u2028',
      '\ufeff',
      '\u00a0',
      '\0',
      '\ud800',
      'null',
    );
    const text = fc
      .array(fc.oneof(hostile, fc.string({ unit: 'binary', maxLength: 4 })))
      .map((parts) => `a${parts.join('')}z`);
    const property = fc.asyncProperty(text, text, async (description, content) => {
      const card = await read(json(v2({ description, character_book: { entries: [{ keys: [content], content }] } })));
      const folder = folderOf({});
      await writeCard(card, folder, '--name');
      expect((await loadCast(folder)).personas).toMatchObject([{ voice: card.voice, lore: card.lore, safe: true }]);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 30 });
  });
});
