import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { importPlaybooks } from '../../src/features/learning/admin/import.js';
import { createPlaybook, requirePlaybook, savePlaybook } from '../../src/features/learning/admin/playbooks.js';
import { exportPlaybooks } from '../../src/features/learning/admin/yaml.js';
import { Archetype } from '../../src/features/learning/schemas.js';
import { packagePath } from '../../src/util/package.js';
import { setUpCli } from '../support/cli.js';
import { actor, GENERAL } from '../support/stage.js';
import { SPACE, scopeOn, setUp } from './support.js';

const FILE = `version: 1
archetypes:
  gardener:
    name: Patient Grower
    cues: slowly, season, little by little
playbooks:
  slow:
    archetype: gardener
    steps:
      - roles: guru
        tone: gentle
`;

it("takes its own export, and the cast's file, as no change", async () => {
  const { scope, store } = await setUp();
  for (const text of [await exportPlaybooks(scope), readFileSync(packagePath('casts/friends/playbooks.yaml'))]) {
    expect(await importPlaybooks(scope, 'f', text)).toMatchObject({ created: [], changed: [], archetypes: [] });
  }
  expect(await store.playbooks.count({ space: SPACE })).toBe(0);
});

it('lets admins write 200 playbooks in a space, and no more', async () => {
  const { scope, admin, store } = await setUp();
  const file = (count: number) =>
    `version: 1\nplaybooks:\n${Array.from({ length: count }, (_, n) => `  p${n}: {steps: [{roles: guru, tone: gentle}]}\n`).join('')}`;
  await expect(importPlaybooks(scope, 'f', file(201))).rejects.toThrow('at most 200 playbooks');
  expect(await store.playbooks.count({ space: SPACE })).toBe(0);
  await importPlaybooks(scope, 'f', file(200));
  expect((await importPlaybooks(scope, 'f', file(1))).unchanged).toEqual(['p0']);
  expect(await admin('playbook add name:One more steps:coach')).toContain('at most 200 playbooks');
});

it('round-trips any name and any words', async () => {
  const { scope } = await setUp();
  const starter = await requirePlaybook(scope, 'anxious-planner');
  const awkward = fc.constantFrom(
    'null',
    'no',
    '~',
    '007',
    'a: b',
    '# c',
    '*d',
    '- e',
    'f, g',
    'colour: #fff',
    'ünï 🙂',
  );
  const line = fc.oneof(awkward, fc.string({ minLength: 1, maxLength: 70 })).filter((text) => text.trim() !== '');
  const property = fc.asyncProperty(line, fc.array(line, { maxLength: 3 }), async (name, avoid) => {
    const { version } = await requirePlaybook(scope, starter.key);
    await savePlaybook(scope, starter.key, { script: { ...starter, name, avoid }, version });
    expect((await importPlaybooks(scope, 'f', await exportPlaybooks(scope, starter.key))).changed).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

it('moves a playbook to another space, with its discovered archetype and its switches', async () => {
  const stage = await setUp();
  const profile = { features: Array.from({ length: 250 }, (_, n) => 60_000 * n), weights: Array(250).fill(1.25) };
  const found = { id: `${SPACE}/friends/kind-1`, space: SPACE, cast: 'friends', key: 'kind-1', profile };
  await stage.store.archetypes.put(
    Archetype.parse({ ...found, name: 'Wry Joker', signs: ['jokes'], origin: 'learned', createdAt: 0, updatedAt: 0 }),
  );
  const starter = await requirePlaybook(stage.scope, 'impulsive-doer');
  await createPlaybook(stage.scope, { ...starter, name: 'Banter', archetype: 'kind-1', category: 'career' });
  await stage.admin('playbook disable banter');

  const other = scopeOn(stage, 'test:other');
  const text = await exportPlaybooks(stage.scope, 'banter');
  expect(await importPlaybooks(other, 'f', text)).toMatchObject({ created: ['banter'], archetypes: ['kind-1'] });
  expect(await exportPlaybooks(other, 'banter')).toBe(text);
  expect(await stage.store.archetypes.get('test:other/friends/kind-1')).toMatchObject({ profile, origin: 'admin' });
});

it('takes an upload, and matches people by the cues in it', async () => {
  const { chat, inbox, talk } = await setUp();
  chat.files.set('url', `\ufeff${FILE.replaceAll('\n', ' \r\n').replace('guru', 'Guru')}`);
  const call = { id: 'u', place: GENERAL, actor: actor('Admin'), at: 0, invocation: { line: 'playbook import' } };
  const upload = { name: 'mine.yaml', url: 'url', size: 200 };
  expect((await inbox.run({ ...call, upload })).text).toMatch(/New playbooks.*: slow\./);
  const decision = await talk(['I like to go slowly', 'One season at a time', 'Little by little, and slowly']);
  expect(decision).toMatchObject({ source: 'playbook', speakers: [{ persona: 'kofi' }] });
  expect((await inbox.run({ ...call, upload: { ...upload, url: 'never', size: 300_000 } })).text).toContain('256 KB');
});

const BOMB = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n');

it.each([
  ['an unknown role', FILE.replace('guru', 'gury'), 'line 10: there is no role "gury". Did you mean "guru"?'],
  ['an unknown archetype', FILE.replace('type: gardener', 'type: cook'), 'line 8: there is no archetype "cook"'],
  ['a misspelt key', FILE.replace('tone:', 'tones:'), 'line 11: "tones" is not a known key'],
  ['a tab', FILE.replace('    steps', '\tsteps'), 'line 9'],
  ['a repeated id', `${FILE}  Slow:\n    name: Again\n`, 'line 12: "slow" is set twice'],
  ['a bad playbook after a good one', `${FILE}  other:\n    name: Other\n`, 'line 12: this playbook has no steps'],
  ['no cues', FILE.replace(/ {4}cues.*\n/, ''), 'line 3: "gardener" has no cues'],
  ['a damaged profile', FILE.replace('cues:', 'profile:'), 'line 5: "profile" is damaged'],
  ['both switches', `${FILE}    pinned: yes\n    disabled: true\n`, 'line 12: this playbook is pinned and disabled'],
  ['no version', FILE.replace('version: 1\n', ''), 'has no version'],
  ['a later version', `${FILE.replace('version: 1', 'version: 2')}novel: key\n`, 'line 1: this file has version 2'],
  ['no playbooks', 'version: 1\n', 'has no playbooks'],
  ['an alias bomb', `version: 1\nk0: &a0 [x]\n${BOMB}`, 'line 3: Excessive alias count'],
  ['an alias of itself', `${FILE}    avoid: &a [x, *a]\n`, 'line 12'],
  ['too many bytes', `${FILE}#${'é'.repeat(132_000)}`, 'larger than the limit of 256 KB'],
])('refuses a file with %s, and changes nothing', async (_, text, message) => {
  const { scope, store } = await setUp();
  await expect(importPlaybooks(scope, 'f.yaml', text)).rejects.toThrow(message);
  expect([await store.playbooks.count({ space: SPACE }), await store.archetypes.count({ space: SPACE })]).toEqual([
    0, 0,
  ]);
});

it('lists, exports and imports on the command line, one space at a time', async () => {
  const { run, cwd } = await setUpCli();
  const json = async (...args: string[]) => JSON.parse((await run([...args, '--json'])).stdout);
  writeFileSync(join(cwd, 'p.yaml'), FILE);
  expect((await run(['playbooks', 'import', 'p.yaml', '--space', 'T1'])).status).toBe(2);
  expect(await run(['playbooks', 'import', 'p.yaml', '--space', 'slack:T1'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Nothing has been said in slack:T1'),
  });
  const starters = await json('playbooks', 'list');
  expect(starters).toHaveLength(3);
  expect(starters[0]).toMatchObject({
    id: 'anxious-planner',
    archetype: 'anxious-planner',
    order: ['coach', 'pragmatist', 'visionary'],
    maturity: 'experimental',
    uses: 0,
    successRate: null,
    origin: 'starter',
  });

  const { stdout } = await run(['playbooks', 'export', '--space', 'slack:T1']);
  expect(await run(['playbooks', 'import'], [stdout.replace('guru]', 'gury]')])).toMatchObject({
    status: 2,
    stdout: '',
  });
  await run(['playbooks', 'import'], [stdout]);
  expect(await json('archetypes', 'list')).toContainEqual(
    expect.objectContaining({ id: 'gardener', playbooks: ['slow'] }),
  );
}, 60_000);
