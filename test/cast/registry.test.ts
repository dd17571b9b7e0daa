import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { openCastRegistry } from '../../src/cast/registry.js';
import type { Place } from '../../src/domain/place.js';
import { GENERAL, setStage, speakerOf } from '../support/stage.js';
import { folderOf, personaFile } from './folders.js';

const OTHER: Place = { ...GENERAL, id: 'other' };
const THREAD: Place = { ...GENERAL, id: 'thread', thread: { parent: GENERAL.id, root: 'root' } };
const ADMIN = { by: 'Admin' };

describe('reloading', () => {
  async function watched() {
    const folder = folderOf({ 'own/ivo.md': personaFile('Ivo'), 'own/una.md': personaFile('Una') });
    const registry = await openCastRegistry(join(folder, 'own'), folder);
    const stage = await setStage({ registry });
    const look = () => registry.refresh(stage.core.monitor);
    const names = () => registry.all()[0].personas.map(({ name }) => name);
    return {
      ...stage,
      folder,
      ivo: join(folder, 'own', 'ivo.md'),
      registry,
      look,
      names,
      reload: () => look().then(look),
    };
  }

  it("follows an editor's save, and never the moment when the file is away", async () => {
    const { ivo, look, names } = await watched();
    renameSync(ivo, `${ivo}~`);
    await look();
    expect(names()).toEqual(['Ivo', 'Una']);
    writeFileSync(ivo, personaFile('Ivo Lind'));
    await look();
    expect(await look()).toHaveLength(1);
    expect(names()).toEqual(['Ivo Lind', 'Una']);
    expect(await look()).toEqual([]);
  });

  it('keeps the last good cast, and alerts, while a file is broken or the folder is gone', async () => {
    const { folder, ivo, reload, names, alerts } = await watched();
    writeFileSync(ivo, personaFile('Ivo Lind', 'topcs: tea'));
    await reload();
    await reload();
    expect(alerts).toMatchObject([{ text: expect.stringMatching(/last good.*ivo\.md, line 3/s) }]);
    rmSync(join(folder, 'own'), { recursive: true });
    mkdirSync(join(folder, 'own'));
    await reload();
    expect(names()).toEqual(['Ivo', 'Una']);
    writeFileSync(ivo, personaFile('Ivo Lind'));
    await reload();
    expect(names()).toEqual(['Ivo Lind']);
  });

  it('offers a folder that is added later', async () => {
    const { folder, registry, reload } = await watched();
    mkdirSync(join(folder, 'Late One'));
    writeFileSync(join(folder, 'Late One', 'sol.md'), personaFile('Sol'));
    await reload();
    expect(registry.all().map(({ id }) => id)).toEqual([
      'own',
      'late-one',
      'academy',
      'friends',
      'hangout',
      'review',
      'tavern',
    ]);
  });

  it("reaches a space's edited cast, but not a turn that has begun", async () => {
    const { ivo, reload, run, say, model, lastPrompt } = await watched();
    await run('persona aliases ivo Chef', ADMIN);
    model.reply = async () => {
      writeFileSync(ivo, '---\nname: Ivo Lind\n---\nYou talk in rhyme.');
      await reload();
      // Nothing but another speaker's line, so the same turn asks again.
      return model.requests.length === 1 ? 'Una: Hello.' : `Thought number ${model.requests.length}.`;
    };
    await say('Chef, what now?');
    expect(model.requests).toHaveLength(2);
    expect(lastPrompt()).toContain('You are brief.');
    await say('Chef, and then?');
    expect(lastPrompt()).toContain('You talk in rhyme.');
  });
});

describe('a cast per channel', () => {
  it('answers there and in its threads, and ends their conversations', async () => {
    const { run, say, store, model, inbox } = await setStage();
    for (const place of [GENERAL, THREAD, OTHER]) await say('Kofi, what now?', { place });
    expect((await run('channel cast academy')).text).toContain('for admins');
    expect((await run('channel cast Academy', ADMIN)).text).toContain('Imani Okoro');
    expect(await store.conversations.find({ state: 'open' })).toMatchObject([
      { channel: expect.stringContaining('other') },
    ]);

    expect(await say('Kofi, still there?')).toEqual([]);
    await say('Imani, what is an ion?', { place: THREAD });
    expect(speakerOf(model.requests.at(-1)!)).toBe('Imani');
    expect((await run('cast', { place: THREAD })).text).toContain('Hugo Brandt');
    expect((await run('cast', { place: OTHER })).text).toContain('Kofi Mensah');
    expect((await run('stage practise')).text).toContain('practise');

    const actor = { id: 'admin', name: 'Admin', managesSpace: true, roles: [] };
    const call = { id: 's', place: GENERAL, actor, at: 0, invocation: { name: 'channel', args: {} } };
    expect(await inbox.suggest(call, 'cast', 'aca')).toEqual([{ label: 'academy', value: 'academy' }]);
    await run('channel cast default', ADMIN);
    expect((await run('cast')).text).toContain('Kofi Mensah');
  });

  it('takes no path', async () => {
    const { run } = await setStage();
    const folder = folderOf({ 'ivo.md': personaFile('Ivo') });
    expect((await run(`channel cast ${folder}`, ADMIN)).text).toMatch(
      /no such cast.*friends, academy, hangout, review, tavern, default/,
    );
  });

  it("keeps a space's edits to the cast that they were made for", async () => {
    const casts = folderOf({ 'band/cast.yaml': 'purpose: Play.', 'band/kofi.md': personaFile('Kofi Drums') });
    const { run, say, lastPrompt } = await setStage({ env: { COTERIE_CASTS_DIR: casts } });
    await run('persona edit kofi voice:Speaks of the sea.', ADMIN);
    await run('channel cast band', { ...ADMIN, place: OTHER });
    await say('Kofi, what now?', { place: OTHER });
    expect(lastPrompt()).toMatch(/^You are Kofi Drums.*You are brief\./s);
    await run('persona edit kofi voice:Counts to four.', { ...ADMIN, place: OTHER });
    await run('persona undo kofi', { ...ADMIN, place: OTHER });
    await say('Kofi, what now?');
    expect(lastPrompt()).toContain('Speaks of the sea.');
  });
});

describe('starter playbooks', () => {
  it('are inherited as far as they still fit', async () => {
    const { starters } = await loadCast(folderOf({ 'cast.yaml': 'extends: academy\nwithout: theo' }));
    expect(starters.playbooks.map(({ key }) => key)).toEqual(['confident-skimmer']);
  });

  it.each([
    ['playbooks:', /line 1: this file has no version/],
    ['version: 2', /line 1: .*version 2.*upgrade/],
    [
      'version: 1\nplaybooks:\n  a:\n    steps:\n      - roles: tutor\n        tone: gentle',
      /line 5: there is no role "tutor"/,
    ],
    [
      'version: 1\nplaybooks:\n  a:\n    stage: b\n    archetype: c',
      /line 5: .*archetype "c".*\n.*line 4: .*stage "b".*\n.*no steps/,
    ],
  ])('are held to the cast: %j', async (yaml, message) => {
    await expect(loadCast(folderOf({ 'ivo.md': personaFile('Ivo'), 'playbooks.yaml': yaml }))).rejects.toThrow(message);
  });
});
