import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { Script } from '../../src/domain/cast.js';
import { archetypeRows, playbookRows, requireRow } from '../../src/features/learning/admin/describe.js';
import { importPlaybooks } from '../../src/features/learning/admin/import.js';
import { readSteps } from '../../src/features/learning/admin/input.js';
import { requirePlaybook, savePlaybook } from '../../src/features/learning/admin/playbooks.js';
import { exportPlaybooks } from '../../src/features/learning/admin/yaml.js';
import { changeArchetype, revisePlaybook } from '../../src/features/learning/records.js';
import { Archetype, PlaybookContent } from '../../src/features/learning/schemas.js';
import { mergeScripts } from '../../src/features/learning/scripts.js';
import { setDashboard } from '../dashboard/rig.js';
import { DM } from '../support/stage.js';
import { SPACE, scopeOn, setUp } from './support.js';

type Stage = Awaited<ReturnType<typeof setUp>>;
const PROVEN = { maturity: 'proven', uses: 25, successRate: 0.9 } as const;
const scriptOf = (steps: string, more = {}) =>
  Script.parse({ name: 'P', archetype: null, steps: readSteps(steps), ...more });

/** Writes a playbook as learning would. */
async function learn({ core, scope }: Stage, key: string, steps: string, record = {}, more = {}) {
  const from = await requirePlaybook(scope, key).catch(() => undefined);
  const content = PlaybookContent.parse({ ...scriptOf(steps, { name: key, ...more }), origin: 'learned' });
  await revisePlaybook(core, {
    space: SPACE,
    cast: 'friends',
    key,
    from,
    content,
    by: null,
    change: 'learned',
    record,
  });
}

async function found({ core }: Stage, key: string, conversations: number) {
  const row = { id: `${SPACE}/friends/${key}`, space: SPACE, cast: 'friends', key, createdAt: 0, updatedAt: 0 };
  const archetype = Archetype.parse({
    ...row,
    name: `The ${key}`,
    signs: ['jokes'],
    origin: 'learned',
    evidence: { conversations },
  });
  await changeArchetype(core, archetype, {});
  return archetype;
}

it('puts one of two pinned playbooks in force, and says which and why', async () => {
  const { admin, scope, talk } = await setUp();
  await admin('playbook add name:First steps:guru');
  await admin('playbook add name:Second steps:coach');
  await admin('playbook pin second');
  expect(await admin('playbook pin first')).toContain('Always used');
  expect(await requireRow(scope, 'second')).toMatchObject({ status: 'outranked', outrankedBy: 'first', pinned: true });
  expect(await admin('playbook show second')).toContain('Not used, though pinned, because "First" was pinned later.');
  expect(await admin('playbook list')).toContain('Not used, because "First" is pinned.');
  expect((await talk(['Hello there'])).guidance?.playbook?.key).toBe('first');
});

it.each([true, false])('previews what then happens to an overthinker (pinned: %s)', async (on) => {
  const stage = await setDashboard();
  const admin = await stage.signIn();
  const script = scriptOf('guru, guru, guru, guru, guru');
  await admin.post('createPlaybook', { script });
  await admin.post('changePlaybook', { key: 'p', change: 'pin', on });
  const lines = [
    'The data and the research differ',
    'On the other hand, my spreadsheet has criteria',
    'However, the pros and cons depend on factors',
    'Then again, the statistics vary',
  ];
  const { turns } = (await admin.post('preview', { key: 'p', script, text: lines.join('\n') })).body;
  const live = [];
  for (const line of lines) {
    await stage.say(line, { place: DM });
    live.push((await stage.lastTurn(DM)).decision.reason);
  }
  expect(turns.map(({ decision }: any) => decision.reason)).toEqual(live);
  expect(live[3]).toContain(on ? '"P" called for Kofi' : '"Narrow it down"');
});

describe('two edits at once', () => {
  it.each([
    ['a, b, c', 'x, b, c', 'a, y, c', 'x, y, c', false],
    ['a, b, c', 'x, a, b, c', 'a, b, y', 'x, a, b, y', false],
    ['a, b, c', 'b, c', 'a, b, c, y', 'b, c, y', false],
    ['a, b, c', 'x, b, c, z', 'a, y, c', 'x, y, c, z', false],
    ['a, b, c', 'x, b, c', 'y, b, z', 'x, b, z', true],
    ['a, b, c', 'a, c', 'a, y, c', 'a, c', true],
    ['a, b', 'a, b, x', 'a, b, y', 'a, b, x', true],
  ])('of %s, to %s and to %s, give %s', (base, mine, theirs, merged, clash) => {
    expect(mergeScripts(scriptOf(base), scriptOf(mine), scriptOf(theirs))).toEqual({
      script: scriptOf(merged),
      clashes: clash ? ['steps'] : [],
    });
  });

  it('give the one edit where the other is none, or the same', () => {
    const script = fc
      .array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 6 })
      .map((steps) => scriptOf(steps.join()));
    const property = fc.property(script, script, (base, edited) => {
      for (const [mine, theirs] of [
        [edited, base],
        [base, edited],
        [edited, edited],
      ])
        expect(mergeScripts(base, mine!, theirs!)).toEqual({ script: edited, clashes: [] });
    });
    fc.assert(property, { seed: 21, numRuns: 300 });
  });

  it('are both saved, and a true clash is shown', async () => {
    const { scope } = await setUp();
    const seen = await requirePlaybook(scope, 'impulsive-doer');
    const save = (step: number, role: string) =>
      savePlaybook(scope, seen.key, {
        version: 0,
        script: { ...seen, steps: seen.steps.with(step, readSteps(role)[0]!) },
      });
    await Promise.all([save(0, 'guru'), save(1, 'visionary')]);
    expect((await requireRow(scope, seen.key)).order).toEqual(['guru', 'visionary', 'coach']);
    expect(await save(1, 'coach')).toMatchObject({
      result: 'conflict',
      unsaved: {
        clashes: [{ before: expect.stringContaining('visionary'), after: expect.stringMatching(/^guru.*coach/) }],
      },
    });
  });
});

it('imports only what was edited since the export, and lists that first', async () => {
  const stage = await setUp();
  const { scope, core, admin } = stage;
  const joker = await found(stage, 'joker', 9);
  await learn(stage, 'proven', 'guru', PROVEN, { archetype: 'joker' });
  await learn(stage, 'trial', 'guru', {}, { category: 'career' });
  await learn(stage, 'edited', 'guru', {}, { category: 'business' });
  const file = parse(await exportPlaybooks(scope));

  await learn(stage, 'proven', 'coach', {}, { archetype: 'joker' });
  await learn(stage, 'trial', 'coach', {}, { category: 'career' });
  await learn(stage, 'edited', 'coach', {}, { category: 'business' });
  await changeArchetype(core, joker, { name: 'Wry Joker' });
  await admin('playbook pin impulsive-doer');
  file.playbooks.edited.avoid = ['riddles'];
  file.archetypes['anxious-planner'].name = 'Worrier';
  const before = await playbookRows(scope);
  const preview = await importPlaybooks(scope, 'f', stringify(file), { preview: true });
  expect(await playbookRows(scope)).toEqual(before);

  expect(await importPlaybooks(scope, 'f', stringify(file))).toEqual({ ...preview, applied: true });
  expect(preview.entries.slice(0, 3)).toMatchObject([
    { kind: 'archetype', differences: [{ field: 'name', after: 'Worrier' }] },
    { key: 'edited', differences: [{ field: 'avoid', after: 'riddles' }], comesIntoForce: true },
    { effect: 'kept' },
  ]);
  expect(await requireRow(scope, 'edited')).toMatchObject({ order: ['coach'], avoid: ['riddles'], origin: 'admin' });
  expect(await requireRow(scope, 'proven')).toMatchObject({ order: ['coach'], ...PROVEN, origin: 'learned' });
  expect(await requireRow(scope, 'trial')).toMatchObject({ origin: 'learned', version: 2 });
  expect((await requireRow(scope, 'impulsive-doer')).pinned).toBe(true);
  expect((await archetypeRows(scope)).map(({ name }) => name)).toContain('Wry Joker');
});

it('carries an edited starter to another space, though the file itself was not edited', async () => {
  const stage = await setUp();
  await stage.admin('playbook edit impulsive-doer steps:guru');
  const imported = await importPlaybooks(scopeOn(stage, 'test:other'), 'f', await exportPlaybooks(stage.scope));
  expect(imported.changed).toEqual(['impulsive-doer']);
});

it('keeps a record through a new name, and brings it back with a rollback', async () => {
  const stage = await setUp();
  await learn(stage, 'p', 'guru', PROVEN);
  const row = async (line: string) => stage.admin(`playbook ${line}`).then(() => requireRow(stage.scope, 'p'));
  const kept = { ...PROVEN, origin: 'learned', status: 'in force' };
  expect(await row('edit p name:Calm')).toMatchObject({ ...kept, name: 'Calm' });
  expect(await row('rollback p')).toMatchObject({ ...kept, name: 'p' });
  expect(await row('edit p steps:coach')).toMatchObject({ origin: 'admin', uses: 0 });
  expect(await row('rollback p')).toMatchObject({ ...kept, order: ['guru'] });
  await stage.admin('playbook edit impulsive-doer name:Ours');
  expect(await requireRow(stage.scope, 'impulsive-doer')).toMatchObject({ name: 'Ours', origin: 'starter' });
});

it('changes a switch only when asked to', async () => {
  const stage = await setUp();
  await learn(stage, 'p', 'guru');
  const row = async (line: string) => stage.admin(`playbook ${line}`).then(() => requireRow(stage.scope, 'p'));
  expect(await row('canary p 10')).toMatchObject({
    status: 'canary',
    use: expect.stringContaining('rest do without it'),
  });
  expect(await row('canary p 100')).toMatchObject({ status: 'on trial', origin: 'learned' });
  await row('pin p');
  expect(await row('edit p steps:coach canary:25')).toMatchObject({ pinned: true, canary: 0.25 });
  expect(await row('rollback p 1')).toMatchObject({ pinned: true, order: ['guru'] });
  await row('disable p');
  expect(await row('rollback p 5')).toMatchObject({ disabled: true, pinned: false, order: ['coach'] });
  expect(await row('canary p 50')).toMatchObject({ status: 'disabled' });
});

it("marks a merged archetype's learned playbook, serves it once pinned, and counts its conversations", async () => {
  const stage = await setUp();
  const { admin, scope } = stage;
  await Promise.all([found(stage, 'joker', 9), found(stage, 'wit', 6)]);
  await learn(stage, 'p', 'guru', PROVEN, { archetype: 'joker' });
  await admin('archetypes merge joker wit');
  expect(await requireRow(scope, 'p')).toMatchObject({
    status: 'unmatched',
    use: expect.stringContaining('merged into'),
  });
  await admin('playbook pin p');
  expect(await archetypeRows(scope)).toContainEqual(
    expect.objectContaining({ id: 'wit', playbooks: ['p'], evidence: expect.objectContaining({ conversations: 15 }) }),
  );
});

it('says whom a playbook is for, what it does and what it needs, and presents no guess as learned', async () => {
  const stage = await setUp();
  await learn(stage, 'hunch', 'coach', { guess: true });
  expect(await stage.admin('stats')).toContain('Nothing has been learned yet');
  expect(await stage.admin('playbook list')).not.toContain('hunch');
  expect(await exportPlaybooks(stage.scope)).not.toContain('hunch');

  await learn(stage, 'p', 'guru gentle, guru gentle, coach', { uses: 4, successRate: 0.5 }, { category: 'career' });
  const summary =
    'For anyone, in career conversations: their first 2 messages go to Kofi Mensah (gentle), the next to Lena Volkov.';
  expect(await requireRow(stage.scope, 'p')).toMatchObject({
    summary,
    use: expect.stringMatching(/^Used only in trials\. It gives way/),
    needs: expect.stringMatching(/needs 6 more conversations, over 75% of them to go well.*So far 50% of 4/),
  });
  expect(await stage.admin('stats')).toMatch(/Learned so far: .*1 playbook.*go to Kofi Mensah/s);
});
