import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { draftOf, loadDraft, picturesOf, textsOf } from '../../src/cast/draft.js';
import { builtInCasts, loadCast } from '../../src/cast/load.js';
import { unpackCast } from '../../src/cli/unpack.js';
import { NEW_PERSONA, OWN_CAST_LIMITS } from '../../src/domain/own-cast.js';
import type { Place } from '../../src/domain/place.js';
import { eraseSpace } from '../../src/privacy/eraser.js';
import { loadSpace } from '../../src/store/spaces.js';
import { actor, GENERAL, setStage } from '../support/stage.js';
import { png, v2 } from './card-files.js';
import { folderOf, personaFile } from './folders.js';

const OTHER: Place = { ...GENERAL, id: 'other' };
const ELSEWHERE: Place = { ...GENERAL, space: 'test:elsewhere', id: 'elsewhere' };

async function space(env: Record<string, string> = {}) {
  const stage = await setStage({ env });
  let uploads = 0;
  return {
    ...stage,
    admin: async (line: string, place = GENERAL) => (await stage.run(line, { by: 'Admin', place })).text,
    cast: async (id: string, place = GENERAL) => stage.core.casts.of(await loadSpace(stage.store, place.space), id),
    async upload(line: string, content: string | Buffer, place = GENERAL) {
      const upload = { name: 'file', url: `file${++uploads}`, size: Buffer.byteLength(content) };
      stage.chat.files.set(upload.url, content);
      const call = { id: upload.url, place, actor: actor('Admin'), at: Date.now(), invocation: { line }, upload };
      return (await stage.inbox.run(call)).text;
    },
  };
}

async function withNoir(env?: Record<string, string>) {
  const stage = await space(env);
  await stage.admin('casts new noir');
  await stage.admin('channel cast noir');
  await stage.admin('persona add "Vera Stone" voice:You are a tired detective.');
  await stage.admin('persona add Lou voice:You are her rival.');
  return stage;
}

const portrait = (background: string) =>
  sharp({ create: { width: 40, height: 60, channels: 3, background } })
    .jpeg()
    .toBuffer();

test('a cast made by commands plays in its channel alone, and survives a restart', async () => {
  const first = await withNoir();
  await first.admin('casts edit noir kind:fiction purpose:Solve one case a night.');
  await first.close();

  const { say, admin, run, lastPrompt } = await space({ COTERIE_DATA_DIR: first.folder });
  expect(await say('Vera, who did it?')).toMatchObject([{ persona: 'vera-stone' }]);
  expect(lastPrompt()).toMatch(/Solve one case a night.*tired detective/s);
  expect(await say('Vera, who did it?', { place: OTHER })).toEqual([]);
  expect(await say('Kofi, hello?', { place: OTHER })).toMatchObject([{ persona: 'kofi' }]);
  expect(await admin('casts list')).toMatch(/noir\*\* \(fiction, 2 personas, this space's own, in this channel/);
  expect(await admin('channel cast noir', ELSEWHERE)).toContain('no such cast');
  expect((await run('casts new mine')).text).toContain('for admins');
});

test.each([
  ['casts new friends', 'already a cast'],
  ['casts new NOIR', 'already a cast'],
  ['casts new default', 'needs a name'],
  ['casts new ???', 'needs a name'],
  [`casts new ${'x'.repeat(33)}`, 'at most 32'],
  ['casts new copy from:../casts/academy', 'no such cast'],
  ['casts delete friends', "not this space's own"],
  ['casts undo noir 99', 'no version 99'],
  ['persona edit lou name:Vera', 'both answer to "Vera"'],
  ['persona edit lou model:gpt-huge', 'offers fake, small-one'],
  ['persona edit lou avatar:/etc/passwd.png', 'no picture'],
])('"%s" is refused, and saves nothing', async (line, cause) => {
  const { admin, store } = await withNoir({ COTERIE_MODELS: 'small-one' });
  expect(await admin(line)).toContain(cause);
  expect(await store.castVersions.count({})).toBe(3);
});

test('a model on offer is used, until the operator withdraws it', async () => {
  const first = await withNoir({ COTERIE_MODELS: 'small-one' });
  await first.admin('persona edit lou model:small-one temperature:1.3');
  await first.admin('persona edit kofi model:small-one', OTHER);
  expect(await first.admin('persona edit lena model:gpt-huge', OTHER)).toContain('cannot have the model');
  await first.say('Lou, hello?');
  expect(first.model.requests.at(-1)).toMatchObject({ model: 'small-one', temperature: 1.3 });
  await first.close();

  const { say, model } = await space({ COTERIE_DATA_DIR: first.folder });
  await say('Lou, again?');
  await say('Kofi, and you?', { place: OTHER });
  expect(model.requests.map((request) => request.model)).toEqual(['fake', 'fake']);
});

test('an empty cast says so, and still answers a crisis', async () => {
  const { admin, run, say, chat } = await space();
  await admin('casts new bare');
  expect(await admin('channel dedicated cast:bare')).toContain('no personas yet');
  expect(await say('hello, anyone?')).toEqual([]);
  expect(chat.notices.at(-1)?.text).toContain('no personas');
  for (const line of ['cast', 'help', 'why', 'stage', 'playbook list', 'stats', 'ask x y', 'export', 'memory']) {
    expect((await run(line, { by: 'Admin' })).text).not.toContain('went wrong');
  }
  expect((await say('I am going to kill myself tonight')).at(-1)?.text).toContain('findahelpline.com');
});

test('the model drafts a cast for review, and is told of its mistake once', async () => {
  const { admin, model, cast, store } = await space();
  const secrets = [{ keys: 'ledger', text: 'You burned it.' }];
  const personas = [{ name: 'Vera Stone', voice: 'You are tired.', secrets, model: 'gpt-huge', tools: ['x'] }];
  const drafts = [
    { personas: [...personas, { name: 'Vera Black', voice: 'You gloat.' }] },
    { kind: 'Fiction', personas: [...personas, { name: 'Lou', voice: 'You gloat.', length: 'huge' }] },
  ];
  model.reply = () => `\`\`\`json\n${JSON.stringify(drafts.shift())}\n\`\`\``;
  expect(await admin('casts new noir a noir agency with rivals')).toMatch(/Vera Stone.*You are tired.*in no channel/s);
  expect(model.requests[1]?.messages[1]?.content).toMatch(/^a noir agency.*both answer to "Vera"/s);
  expect(await cast('noir')).toMatchObject({
    kind: 'fiction',
    personas: [
      { model: null, lore: { entries: [{ keys: ['ledger'] }] } },
      { id: 'lou', length: 'usual' },
    ],
  });

  model.reply = () => 'Sure! Here is an idea.';
  expect(await admin('casts new other pirates')).toMatch(/cannot be used.*Nothing was saved/);
  expect(await store.castVersions.count({})).toBe(1);
});

test('edits have versions, which can be undone and are bounded', async () => {
  const { admin, cast, store, upload } = await withNoir();
  await upload('persona picture lou', await portrait('red'));
  await admin('persona edit vera length:long');
  await admin('persona remove lou');
  expect(await admin('casts history noir')).toMatch(/\*\*6\*\*.*Admin: removed Lou\n.*changed Vera Stone \(length\)/);
  await admin('casts undo noir');
  expect((await cast('noir')).personas).toMatchObject([{ length: 'long' }, { avatar: { png: expect.anything() } }]);
  await admin('persona undo vera');
  expect((await cast('noir')).personas).toMatchObject([{ length: 'usual' }, { id: 'lou' }]);

  await upload('persona picture lou', await portrait('blue'));
  await Promise.all(['vera', 'lou'].map((who) => admin(`persona edit ${who} brings:coffee`)));
  expect((await cast('noir')).personas).toMatchObject([{ brings: 'coffee' }, { brings: 'coffee' }]);
  expect(await store.pictures.count({})).toBe(2);
  for (let edit = 0; edit < OWN_CAST_LIMITS.versions; edit++) await admin(`casts edit noir purpose:Case ${edit}`);
  expect([await store.castVersions.count({}), await store.pictures.count({})]).toEqual([OWN_CAST_LIMITS.versions, 1]);
});

test("changing the operator's cast makes it the space's own, until that is deleted", async () => {
  const { admin, cast } = await space();
  await admin('persona edit kofi brings:soup');
  expect(await admin('casts edit friends purpose:Cook.')).toContain('its own version');
  expect(await cast('friends')).toMatchObject({
    purpose: 'Cook.',
    personas: expect.arrayContaining([expect.objectContaining({ brings: 'soup' })]),
  });
  expect((await cast('friends', ELSEWHERE)).purpose).not.toBe('Cook.');
  await admin('casts delete friends');
  expect((await cast('friends')).purpose).not.toBe('Cook.');
});

test('an export is imported whole by another space, and unpacks to a folder', async () => {
  const { admin, run, upload, cast } = await space();
  await admin('casts new school from:academy');
  await admin('channel cast school');
  await upload(
    'persona import',
    await png({ chara: v2({ character_book: { entries: [{ keys: ['a'], content: 'b' }] } }) }),
  );
  const [file] = (await run('casts export', { by: 'Admin' })).files!;
  expect(await upload('casts import', `\ufeff${file!.content.replaceAll('\n', '\r\n')}`, ELSEWHERE)).toContain('Wren');
  const [here, there] = [await cast('school'), await cast('school', ELSEWHERE)];
  expect(draftOf(there)).toEqual(draftOf(here));
  expect([there.reference, there.starters]).toEqual([here.reference, (await loadCast('academy')).starters]);
  expect(picturesOf(there).size).toBe(4);
  expect(await upload('casts import', file!.content)).toContain('already a cast');

  const folder = folderOf({ 'school.json': file!.content });
  vi.spyOn(console, 'log').mockImplementation(() => {});
  await unpackCast(join(folder, 'school.json'), join(folder, 'school'));
  expect(draftOf(await loadCast(join(folder, 'school')))).toEqual(draftOf(here));
  expect(readFileSync(join(folder, 'school/cards/wren-adair.json'), 'utf8')).toContain('chara_card_v2');
});

test('a file cannot grant a model or rewrite the crisis texts, and a bad one names its cause', async () => {
  const { upload, cast, store } = await space();
  const file = (files: object, rest = {}) =>
    JSON.stringify({ format: 'coterie-cast', version: 1, name: 'x', files, ...rest });
  for (const [content, cause] of [
    ['{"format": "coterie-ca', 'cut short'],
    [JSON.stringify(v2()), 'persona import'],
    [file({}, { version: 2 }), 'version 2'],
    [file({ '../evil.md': personaFile('Ivo') }), 'outside'],
    [file({ 'cast.yaml': 'extends: friends' }), 'cannot extend'],
    [file({ 'ivo.md': personaFile('Ivo', 'safe: no') }), 'distress'],
    [file({}, { pictures: { 'avatars/a.png': 'AAAA' } }), 'not a PNG'],
  ] as const) {
    expect(await upload('casts import', content)).toContain(cause);
  }
  expect(await store.castVersions.count({})).toBe(0);

  const files = {
    'cast.yaml': 'crisis:\n  resources: None.',
    'ivo.md': personaFile('Ivo', 'Model: gpt-huge'),
    'a.yml': '',
  };
  expect(await upload('casts import', file(files))).toMatch(
    /cannot have the model.*a\\?.yml.*crisis texts were left out/s,
  );
  expect(await cast('x')).toMatchObject({ personas: [{ model: null }], crisis: (await cast('friends')).crisis });
});

test("deleting a cast frees its channels, and erasing takes casts, pictures and an admin's name", async () => {
  const { admin, run, say, upload, store, core } = await withNoir();
  await upload('persona picture lou', await portrait('red'));
  await upload('persona picture kofi', await portrait('blue'), OTHER);
  await admin('casts new spare from:noir');
  const { files } = await run('casts delete noir', { by: 'Admin' });
  expect(files?.[0]?.content).toContain('tired detective');
  await admin('casts new noir');
  expect(await say('Kofi, are you back?')).toMatchObject([{ persona: 'kofi' }]);
  expect(await store.pictures.distinct('cast', {})).toEqual(expect.arrayContaining(['friends', 'spare']));
  expect(await store.pictures.count({})).toBe(2);

  await admin('forget confirm');
  expect(await store.castVersions.distinct('personName', {})).toEqual([null]);
  await eraseSpace(core, GENERAL.space);
  expect([await store.castVersions.count({}), await store.pictures.count({})]).toEqual([0, 0]);
  expect(await admin('casts list')).not.toContain('spare');
});

test.each([GENERAL, OTHER])(
  'a name is free once nobody answers to it, and long names may begin alike',
  async (place) => {
    const { admin, say } = await space();
    await admin('casts new pals from:friends');
    await admin('channel cast pals', OTHER);
    await admin('persona edit kofi name:Samuel', place);
    for (const name of ['Kofi Annan', 'Professor Bartholomew Quill', 'Professor Bartholomea Stone']) {
      expect(await admin(`persona add "${name}" voice:You are brief.`, place)).toContain('has joined');
    }
    expect(await say('Kofi, hello?', { place })).toMatchObject([{ persona: 'kofi-annan' }]);
    expect(await say('Bartholomea, hello?', { place })).toMatchObject([{ persona: 'professor-bartholome-2' }]);
    expect(await admin('persona show kofi', place)).toContain('**Kofi Annan**');
  },
);

test('a draft is the same after it has been written as files and loaded', async () => {
  for (const name of await builtInCasts()) {
    const cast = await loadCast(name);
    const draft = draftOf(cast);
    expect(draftOf(await loadDraft(name, draft, { texts: textsOf(draft), pictures: picturesOf(cast) }))).toEqual(draft);
  }
  const base = { ...draftOf(await loadCast('friends')), playbooks: '' };
  const awkward = fc.constantFrom(
    '---',
    '\n',
    'colour: #fff',
    'null',
    '"',
    '```',
    '*a',
    ': ',
    '\\',
    'name:x',
    ' ',
    '龍',
  );
  const texts = fc
    .array(awkward, { minLength: 1, maxLength: 6 })
    .map((parts) => parts.join('').trim())
    .filter(Boolean);
  const roundTrip = fc.asyncProperty(texts, async (text) => {
    const entries = [{ keys: ['a, b'], also: [], always: false, matchCase: true, priority: 2, text }];
    const lore = { depth: 4, tokens: null, entries };
    const persona = {
      ...NEW_PERSONA,
      id: 'notes',
      name: 'Notes',
      colour: '#112233',
      voice: text,
      greeting: text,
      lore,
    };
    const draft = { ...base, purpose: text, lore, personas: [persona] };
    expect(draftOf(await loadDraft('x', draft, { texts: textsOf(draft), pictures: new Map() }))).toEqual(draft);
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 40 });
});
