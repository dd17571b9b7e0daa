import { expect, it } from 'vitest';
import { Script } from '../../src/domain/cast.js';
import { playbookRows } from '../../src/features/learning/admin/describe.js';
import { readSteps } from '../../src/features/learning/admin/input.js';
import { recentEdits } from '../../src/features/learning/admin/knowledge.js';
import {
  playbookHistory,
  requirePlaybook,
  rollBack,
  savePlaybook,
  setCanary,
  setDisabled,
  setPinned,
} from '../../src/features/learning/admin/playbooks.js';
import { revisePlaybook } from '../../src/features/learning/records.js';
import { PlaybookContent } from '../../src/features/learning/schemas.js';
import { actor, DM, GENERAL } from '../support/stage.js';
import { SPACE, scopeOn, setUp, WHAT_IFS } from './support.js';

const KEY = 'anxious-planner';
const led = (script: Script, role: string): Script => ({
  ...Script.parse(script),
  steps: [{ roles: [role], tone: 'direct' }],
});

it('follows an edit from the next turn, and the starter again after a rollback', async () => {
  const { admin, talk } = await setUp();
  await admin(`playbook edit ${KEY} steps:guru direct`);
  expect(await talk(WHAT_IFS)).toMatchObject({ source: 'playbook', speakers: [{ persona: 'kofi' }], tone: 'direct' });
  expect(await admin(`playbook rollback ${KEY}`)).toContain('version 2');
  expect((await talk(WHAT_IFS, { ...DM, id: 'again' })).speakers).toMatchObject([{ persona: 'lena' }]);
  expect(await admin(`playbook show ${KEY}`)).toContain('Version 2: starter');

  await admin(`playbook disable ${KEY}`);
  expect((await talk(WHAT_IFS, { ...DM, id: 'third' })).guidance?.playbook).toBeNull();
});

it('saves one of two edits made at once, and tells the other admin', async () => {
  const stage = await setUp();
  const seen = await requirePlaybook(stage.scope, KEY);
  const results = await Promise.all(
    ['guru', 'coach'].map((role) =>
      savePlaybook(scopeOn(stage, SPACE, role), KEY, { script: led(seen, role), version: seen.version }),
    ),
  );
  expect(results.map(({ result }) => result).sort()).toEqual(['conflict', 'saved']);
  const history = await playbookHistory(stage.scope, await requirePlaybook(stage.scope, KEY));
  expect(history.map(({ version }) => version)).toEqual([1, 0]);
  expect(history[0]!.content.steps[0]!.roles).toEqual([history[0]!.author]);
});

it('keeps both a pin and an edit made at once', async () => {
  const { scope } = await setUp();
  const script = led(await requirePlaybook(scope, KEY), 'guru');
  await Promise.all([savePlaybook(scope, KEY, { script, version: 0 }), setPinned(scope, KEY, true)]);
  expect(await requirePlaybook(scope, KEY)).toMatchObject({ ...script, pinned: true, version: 2 });
});

it('saves a form unchanged as no change, and hands back one that clashes', async () => {
  const { run, admin, inbox } = await setUp();
  const form = (await run(`playbook edit ${KEY}`, { by: 'Admin' })).form!;
  const submit = async (changes: object) => {
    const args = { ...form.args, ...Object.fromEntries(form.fields.map((f) => [f.name, f.value])), ...changes };
    const invocation = { name: form.command, args };
    return (await inbox.run({ id: 'form', place: GENERAL, actor: actor('Admin'), at: 0, invocation })).text;
  };
  expect(await submit({})).toContain('Nothing to change');
  expect(await submit({ 'avoid-roles': '' })).toContain('version 1');
  expect(await submit({ avoid: 'riddles' })).toContain('version 2');
  expect(await submit({ avoid: 'puns' })).toMatch(/Not saved.*avoid: puns/s);
  expect(await admin(`playbook history ${KEY}`)).toMatch(/edited, by Admin.*\n- avoid-roles: skeptic → none/);
});

it('tries an edit on a share of conversations, against the steps that were in force', async () => {
  const { admin, scope } = await setUp();
  const starter = Script.parse(await requirePlaybook(scope, KEY));
  await admin(`playbook edit ${KEY} steps:guru gentle canary:20`);
  await admin(`playbook edit ${KEY} steps:visionary gentle`);
  await admin(`playbook canary ${KEY} 50`);
  expect((await requirePlaybook(scope, KEY)).canary).toEqual({ share: 0.5, previous: starter });
  expect(await admin(`playbook canary ${KEY} 100`)).toContain('The canary is over');
});

it("makes a learned playbook the admin's when they change its steps or bring back a draft, and only then", async () => {
  const { scope, core } = await setUp();
  const script = led(await requirePlaybook(scope, KEY), 'guru');
  async function learn(key: string, role: string) {
    const from = await requirePlaybook(scope, key).catch(() => undefined);
    const content = PlaybookContent.parse({ ...led(script, role), origin: 'learned' });
    await revisePlaybook(core, { space: SPACE, cast: 'friends', key, from, content, by: null, change: 'learned' });
  }
  for (const key of ['a', 'b', 'c', 'd']) for (const role of ['guru', 'coach']) await learn(key, role);
  const saved = [
    await savePlaybook(scope, 'a', { script, version: 2 }),
    await setCanary(scope, 'b', 0.1),
    await rollBack(scope, 'c'),
    await setDisabled(scope, 'd', true),
  ];
  expect(saved.map(({ playbook }) => playbook.origin)).toEqual(['admin', 'learned', 'admin', 'learned']);
});

it.each([
  [`playbook edit ${KEY} steps:coahc gentle`, 'In step 1: there is no role "coahc". Did you mean "coach"?'],
  [`playbook edit ${KEY} steps:skeptic`, 'is also in "avoid-roles"'],
  [`playbook edit ${KEY} steps:coach + guru + visionary + pragmatist`, 'at most 3 roles'],
  [`playbook edit ${KEY} stage:finale`, 'there is no stage "finale"'],
  ['playbook add name:Anxious Planner steps:coach', 'There is already a playbook'],
  ['playbook add name:Empty', 'has no steps'],
  [`playbook rollback ${KEY}`, 'no earlier version'],
  [`playbook rollback ${KEY} 7`, 'no version 7'],
  ['playbook pin anxous-planner', `Did you mean "${KEY}"?`],
  [`archetypes merge ${KEY} ${KEY}`, 'into itself'],
])('refuses %s, and changes nothing', async (line, message) => {
  const { admin, store } = await setUp();
  expect(await admin(line)).toContain(message);
  expect(await store.playbooks.count({ space: SPACE })).toBe(0);
});

it('describes a run of one role once', async () => {
  const { admin } = await setUp();
  await admin(`playbook edit ${KEY} steps:coach, coach, coach, guru, coach`);
  expect(await admin('playbook list')).toContain(
    'their first 3 messages go to Lena Volkov, the next to Kofi Mensah, the next',
  );
});

it('reads steps however they are typed', () => {
  const steps = [
    { roles: ['study-partner', 'tutor'], tone: 'gentle' },
    { roles: ['examiner'], tone: 'balanced' },
  ];
  for (const typed of [
    'Study Partner + tutor (Gentle)\r\n\r\nexaminer',
    '1. study_partner and tutor: gentle\n2. examiner: balanced',
    'study-partner+tutor gentle -> examiner',
    'study partner & tutor gentle, then examiner',
  ]) {
    expect(readSteps(typed)).toEqual(steps);
  }
});

it('renames, merges and retires archetypes, and records who did', async () => {
  const { admin, scope, talk } = await setUp();
  await admin('archetypes rename impulsive-doer Fast *Mover*');
  expect(await admin('archetypes')).toContain('Fast \\*Mover\\*');
  await admin(`archetypes merge ${KEY} impulsive-doer`);
  expect(await admin(`archetypes merge impulsive-doer ${KEY}`)).toContain('is merged');
  expect((await talk(WHAT_IFS)).guidance?.archetype).toBe('impulsive-doer');
  await admin('archetypes retire impulsive-doer');
  expect((await playbookRows(scope)).map(({ status }) => status)).toEqual(['in force', 'unmatched', 'unmatched']);
  expect((await recentEdits(scope)).map(({ personName }) => personName)).toEqual(['Admin', 'Admin', 'Admin']);
});

it("keeps a forgotten admin's changes without their name", async () => {
  const { admin, scope } = await setUp();
  await admin(`playbook edit ${KEY} name:Slowly`);
  await admin(`archetypes retire ${KEY}`);
  await admin('forget confirm');
  expect(await admin(`playbook history ${KEY}`)).toContain('renamed, by an admin');
  expect(await recentEdits(scope)).toMatchObject([{ person: null, personName: null }]);
});

it("is for admins, who are offered their own space's playbooks", async () => {
  const stage = await setUp();
  await stage.admin('playbook add name:Plain talk steps:pragmatist direct');
  const offered = (name: string, place = GENERAL) =>
    stage.inbox.suggest(
      { id: 's', place, actor: actor(name), at: 0, invocation: { line: 'playbook pin' } },
      'id',
      'plain',
    );
  expect(await offered('Admin')).toEqual([{ label: 'plain-talk: Plain talk', value: 'plain-talk' }]);
  expect(await offered('Dana')).toEqual([]);
  expect(await offered('Admin', { ...GENERAL, space: 'test:other' })).toEqual([]);
  for (const line of ['playbook list', 'playbook export', 'archetypes', 'insights', 'stats']) {
    expect((await stage.run(line)).text).toContain('is for admins');
  }
});
