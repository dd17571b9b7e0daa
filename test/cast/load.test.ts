import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { findPersona } from '../../src/cast/names.js';
import type { Cast } from '../../src/domain/cast.js';
import { folderOf, personaFile } from './folders.js';

const friends = await loadCast('friends');
const load = (files: Parameters<typeof folderOf>[0]) => loadCast(folderOf(files));
const ids = (cast: Cast) => cast.personas.map(({ id }) => id);

describe('the friends cast', () => {
  it('has five complete personas, of whom only the skeptic is unsafe', () => {
    expect(ids(friends)).toEqual(['aris', 'ben', 'kofi', 'lena', 'maya']);
    expect(friends.personas.filter(({ safe }) => !safe).map(({ role }) => role)).toEqual(['skeptic']);
    for (const { actions, avatar, source } of friends.personas) {
      expect([actions.length, source]).toEqual([5, 'built-in']);
      expect(statSync((avatar as { file: string }).file).size).toBeLessThan(100_000);
    }
  });

  it('gives each topic to one persona', () => {
    const topics = friends.personas.flatMap((persona) => persona.topics);
    expect(new Set(topics).size).toBe(topics.length);
  });

  it('names only roles that it has', () => {
    const { expected, fallback, ...rules } = friends.rules;
    const named = [
      ...[rules, expected, fallback].flatMap((group) => Object.values(group).flat()),
      ...[...friends.stages, ...Object.values(friends.styles)].flatMap(({ roles }) => roles),
    ];
    expect(new Set(named)).toEqual(new Set(friends.personas.map(({ role }) => role)));
  });

  it('has its stages and categories in order, and help for a crisis', () => {
    expect(friends.stages.map(({ id }) => id)).toEqual(['exploration', 'understanding', 'guidance', 'action']);
    expect(friends.categories.map(({ id }) => id).join()).toBe(
      'business,career,relationships,wellbeing,creativity,general',
    );
    expect(friends.crisis.resources).toContain('988');
    expect(friends.welcome).toContain('{{privacy}}');
  });
});

describe("an operator's folder", () => {
  it('is the whole cast when it holds only new personas', async () => {
    const cast = await load({
      'ivo.md': personaFile('Ivo'),
      'Old Tom.MD': personaFile('Tom Reed'),
      'Personas/una.md': personaFile('Una'),
      'README.md': 'About this cast.',
      '._ivo.md': Buffer.from([0, 5]),
    });
    expect(ids(cast).sort()).toEqual(['ivo', 'old-tom', 'una']);
    expect(cast.stages).toMatchObject([{ id: 'conversation', limit: { next: 'conversation' } }]);
    expect(cast.crisis).toEqual(friends.crisis);
    expect(cast.welcome).toContain('{{cast}}');
  });

  it('changes the friends when a file is named after one of them', async () => {
    const cast = await load({ 'aris.md': 'You rhyme.', 'ivo.md': personaFile('Ivo') });
    expect(ids(cast)).toEqual([...ids(friends), 'ivo']);
    expect(findPersona(cast, 'aris')).toEqual({
      ...findPersona(friends, 'aris'),
      voice: 'You rhyme.',
      samples: [],
      source: 'folder',
    });
    expect(findPersona(cast, 'ben')?.source).toBe('built-in');
  });

  it('can replace just a picture or the welcome', async () => {
    const folder = folderOf({ 'avatars/Ben.JPG': 'image', 'welcome.md': 'Hello.\r\n' });
    const cast = await loadCast(folder);
    expect(findPersona(cast, 'ben')?.avatar).toEqual({ file: join(folder, 'avatars', 'Ben.JPG') });
    expect(cast.welcome).toBe('Hello.');
  });

  it('extends a cast setting by setting', async () => {
    const cast = await load({
      'cast.yaml': `extends: Friends
without: Aris Thorne, maya
stages:
  guidance: { limit: { turns: 3 } }
categories:
  travel: flights, visas
crisis:
  resources: Call 112.`,
    });
    const guidance = friends.stages[2]!;
    expect(ids(cast)).toEqual(['ben', 'kofi', 'lena']);
    expect(cast.stages[2]).toEqual({ ...guidance, limit: { ...guidance.limit, turns: 3 } });
    expect(cast.categories.slice(-2)).toEqual([
      { id: 'travel', topics: ['flights', 'visas'] },
      { id: 'general', topics: [] },
    ]);
    expect(cast.crisis).toEqual({ reply: friends.crisis.reply, resources: 'Call 112.' });
  });

  it('inherits a playbook that only keeps out a persona who has left, and none that needs them', async () => {
    const cast = await load({ 'cast.yaml': 'extends: friends\nwithout: aris' });
    expect(cast.starters.playbooks).toMatchObject([{ key: 'anxious-planner', avoidRoles: [] }]);
  });

  it('stands alone with a cast.yaml of its own', async () => {
    const cast = await load({
      'cast.yml': 'Stages:\n  Warm Up:\n    tools: Change-Stage\n    exits:\n      Question: drill\n  drill:\n',
      'ben.md': personaFile('Ben Ito'),
    });
    expect(cast.personas).toMatchObject([{ name: 'Ben Ito', role: 'companion', safe: true, avatar: null }]);
    expect(cast.stages).toMatchObject([
      { id: 'warm-up', tools: ['change_stage'], exits: [{ on: 'question', to: 'drill' }], limit: { next: 'drill' } },
      { id: 'drill', instructions: expect.stringMatching(/\w/), limit: { turns: 20, next: 'drill' } },
    ]);
  });
});

describe('front matter as people type it', () => {
  const tidy = personaFile(
    'Ivo Lind',
    'aliases: [Doc, "007"]',
    'colour: "#aabbcc"',
    'safe: true',
    'talkativeness: 0.7',
  );

  it.each([
    ['a BOM and CRLF', `\ufeff${tidy.replaceAll('\n', '\r\n')}`],
    ['blank lines and trailing spaces', `\n \n${tidy.replaceAll('\n', ' \n\n')}`],
    ['capitals and American spelling', tidy.replace('name', 'Name').replace('colour', 'COLOR')],
    ['a list with commas', tidy.replace('[Doc, "007"]', 'Doc, 007,')],
    ['a list with dashes', tidy.replace('[Doc, "007"]', '\n- Doc\n- 007\n-')],
    ['a bare colour', tidy.replace('"#aabbcc"', '#ABC # grey')],
    ['a code fence from a chat', `\`\`\`markdown\n${tidy}\n\`\`\`\n`],
    ['colours from a terminal', tidy.replace('name', '\x1b[32mname\x1b[0m')],
    ['yes', tidy.replace('true', 'Yes')],
    ['a decimal comma', tidy.replace('0.7', '0,7')],
    ['a percentage', tidy.replace('0.7', '70%')],
    ['curly quotes', tidy.replace('Ivo Lind', '“Ivo  Lind”')],
    ['no space after a colon', tidy.replace('name: ', 'name:')],
    ['empty values', tidy.replace('safe', 'model:\ntemperature: null\nsafe')],
  ])('reads %s', async (_, typed) => {
    const { personas } = await load({ 'ivo.md': typed });
    expect(personas).toEqual((await load({ 'ivo.md': tidy })).personas);
    expect(personas).toMatchObject([
      { name: 'Ivo Lind', aliases: ['Doc', '007'], colour: '#aabbcc', talkativeness: 0.7 },
    ]);
  });

  it.each(['art/ivo.png', '../art/ivo.png', 'art\\ivo.png'])('finds the avatar %s', async (path) => {
    const folder = folderOf({ 'personas/ivo.md': personaFile('Ivo', `avatar: ${path}`), 'art/ivo.png': 'image' });
    expect((await loadCast(folder)).personas[0]?.avatar).toEqual({ file: join(folder, 'art', 'ivo.png') });
  });
});

describe('findPersona', () => {
  it('goes by id, name, first name or alias, in any case', async () => {
    const cast = await load({ 'a.md': personaFile('Dr. Una Ito', 'aliases: Уна'), 'b.md': personaFile('Dr. Ruiz') });
    for (const typed of ['A', 'dr. una  ito', ' @UNA ', 'уна']) expect(findPersona(cast, typed)?.id).toBe('a');
    for (const typed of ['', 'Dr.', 'Un']) expect(findPersona(cast, typed)).toBeUndefined();
  });
});
