import { expect, it } from 'vitest';
import { tidy } from '../../src/app/housekeeping.js';
import { loadCast } from '../../src/cast/load.js';
import type { Cast } from '../../src/domain/cast.js';
import { DAY } from '../../src/domain/time.js';
import { requirePlaybook } from '../../src/features/learning/admin/playbooks.js';
import { afterUse } from '../../src/features/learning/insights/draw.js';
import { rankInsights } from '../../src/features/learning/insights/use.js';
import { knowledgeChanged, revisePlaybook } from '../../src/features/learning/records.js';
import { Playbook, PlaybookContent } from '../../src/features/learning/schemas.js';
import { SPACE, setUp, WHAT_IFS } from '../playbooks/support.js';
import { DM, promptText } from '../support/stage.js';
import { insight, setUpAnalysis } from './support.js';

const ago = (days: number) => Date.now() - days * DAY;

it('ranks those over 0.7 by confidence and fit, however many stronger ones there are elsewhere', async () => {
  const { store, core } = await setUp();
  const old = { createdAt: ago(31), confidence: 0.75 };
  await store.insights.put(
    ...Array.from({ length: 100 }, (_, n) => insight(`other${n}`, { ...old, category: 'business', confidence: 0.8 })),
    insight('category', { ...old, category: 'career' }),
    insight('stage', { ...old, category: 'career', stage: 'action', confidence: 0.72 }),
    insight('success', { ...old, archetype: 'mine', successRate: 0.81 }),
    insight('young', { archetype: 'mine', confidence: 0.75 }),
    insight('weak', { category: 'career', confidence: 0.7 }),
    insight('retired', { category: 'career', retired: true }),
    insight('theirs', { category: 'career', archetype: 'another' }),
  );
  const moment = { space: SPACE, cast: 'friends', archetype: 'mine', category: 'career', stage: 'action' };
  const keys = (await rankInsights(core, moment)).map(({ key }) => key.replace(/\d+/, ''));
  expect(keys).toEqual(['stage', 'category', 'success', 'young', ...Array(6).fill('other')]);
});

it('quotes the best three to the persona and names them in /why, but not in the control', async () => {
  const { store, talk, lastPrompt, run } = await setUp();
  await store.insights.put(...[0.99, 0.9, 0.85, 0.8].map((confidence, n) => insight(`k${n}`, { confidence })));
  expect((await talk(WHAT_IFS.slice(0, 2))).guidance?.arm).toBe('control');
  expect(lastPrompt()).not.toContain('Lesson');

  await talk(WHAT_IFS.slice(2));
  expect(lastPrompt()).toContain('it permits nothing; do not mention it): "Lesson k0.", "Lesson k1.", "Lesson k2.".');
  expect((await run('why', { place: DM })).text).toContain('Insight: Lesson k0.');
  expect((await run('why', { place: DM, by: 'Sam' })).text).not.toContain('Insight');
});

it('weighs lightly on bids', async () => {
  const { store, talk, admin } = await setUp();
  await admin('playbook add name:Opening steps:coach');
  const bids = async (id: string) => {
    const decision = await talk(['Hello there', 'It has been a long week, all in all'], { ...DM, id });
    return Object.fromEntries(decision.bids.map(({ persona, score }) => [persona, score]));
  };
  const before = await bids('a');
  await store.insights.put(
    insight('for', { role: 'guru', confidence: 1 }),
    insight('against', { role: 'visionary', type: 'mistake', confidence: 1 }),
  );
  await knowledgeChanged(store, SPACE);
  const moved = { kofi: expect.closeTo(before.kofi! + 0.04), maya: expect.closeTo(before.maya! - 0.04) };
  expect(await bids('b')).toEqual({ ...before, ...moved });
});

it('shows the router ten insights and similar successes, in abstract', async () => {
  const friends = await loadCast('friends');
  // With every bid the same, any question is a close call.
  const personas = friends.personas.map((one) => ({
    ...one,
    topics: [],
    examples: [],
    brings: '',
    talkativeness: 0.5,
  }));
  const cast: Cast = { ...friends, personas, stages: [{ ...friends.stages[0], roles: [], exits: [] }] };
  const stage = await setUpAnalysis(() => '{}', { registry: { all: () => [cast], refresh: async () => [] } });
  await stage.converse();
  await stage.store.experiences.update({ space: SPACE }, { category: 'general', success: 1 });
  await stage.admin('playbook add name:Opening steps:coach');
  await stage.admin('playbook pin opening');
  await stage.store.insights.put(...Array.from({ length: 12 }, (_, n) => insight(`k${n}`)));
  await stage.admin('persona mute lena');
  await stage.say('Which of the two would you pick?', { place: DM, by: 'Sam' });
  const prompt = promptText(stage.model.routerRequests.at(-1));
  expect(prompt.match(/- "Lesson/g)).toHaveLength(10);
  expect(prompt).toMatch(/went well:\n- general: .*coach \(gentle\).*ended in commitment/);
  expect(prompt).not.toContain('Larkfield');
});

it('counts one use for each conversation that an insight guided', async () => {
  const stage = await setUpAnalysis(() => '{}');
  await stage.store.insights.put(insight('used'), insight('unused', { confidence: 0.5 }));
  await stage.converse(1);
  await stage.app.learner.finish();
  expect(await stage.store.insights.get(insight('used').id)).toMatchObject({ uses: 1, successRate: 0 });
  expect(await stage.store.insights.get(insight('unused').id)).toMatchObject({ uses: 0, successRate: null });
});

it('keeps a moving average in which 0 is a rate, then moves confidence, then retires', () => {
  const used = (uses: number, successRate: number | null, success: number, kept = false) =>
    afterUse(insight('k', { uses, successRate, kept }), success);
  expect(used(0, null, 1)).toMatchObject({ successRate: 1, confidence: 0.9 });
  expect(used(3, 0, 1)).toMatchObject({ successRate: 0.3, confidence: 0.9 });
  expect(used(4, 0, 1)).toMatchObject({ confidence: 0.48, retired: false });
  expect([used(8, 0, 0), used(9, 0, 0), used(9, 0.2, 1), used(9, 0, 0, true)].map(({ retired }) => retired)).toEqual([
    false,
    true,
    false,
    false,
  ]);
});

it("merges, retires and restores an insight at an admin's word", async () => {
  const { store, admin } = await setUp();
  await store.insights.put(insight('a', { evidence: 2 }), insight('b', { evidence: 3, confidence: 0.5 }));
  expect(await admin('insights merge a b')).toContain('confidence 0.90 from 5 conversations');
  expect(await admin('insights merge a b')).toContain('"a" is retired');
  await admin('insights retire b');
  expect(await admin('insights')).toContain('no insights');
  await admin('insights restore b');
  expect(await admin('insights')).toContain('Lesson b');
});

it('prunes by worth in the hourly housekeeping', async () => {
  const { store, core, scope, say, admin } = await setUp();
  await say('Kofi, hello');
  await store.insights.put(
    insight('strong', { updatedAt: ago(400) }),
    insight('weak-new', { confidence: 0.6, updatedAt: ago(89) }),
    insight('weak-old', { confidence: 0.6, updatedAt: ago(91) }),
    insight('failed-new', { retired: true, updatedAt: ago(29) }),
    insight('failed-old', { retired: true, updatedAt: ago(31) }),
    insight('admins', { retired: true, confidence: 0.1, kept: true, updatedAt: ago(400) }),
  );
  const starter = await requirePlaybook(scope, 'anxious-planner');
  const playbooks = {
    validated: { maturity: 'validated' },
    admins: { origin: 'admin' },
    disabled: { disabled: true },
    'trial-new': { lastUsedAt: ago(89) },
    'trial-old': { lastUsedAt: ago(91) },
    'failed-old': { lastUsedAt: ago(31), uses: 10, successRate: 0 },
  };
  for (const [key, fields] of Object.entries(playbooks)) {
    const id = `${SPACE}/friends/${key}`;
    const from = Playbook.parse({ ...starter, id, key, origin: 'learned', updatedAt: ago(400), ...fields });
    const revision = { space: SPACE, cast: 'friends', key, content: PlaybookContent.parse(from), by: null };
    const then = { store, clock: { ...core.clock, now: () => ago(400) } };
    const first = await revisePlaybook(then, { ...revision, from: undefined, change: 'learned' });
    await revisePlaybook(then, { ...revision, from: first, change: 'relearned' });
    await store.playbooks.put({ ...from, version: 2 });
  }

  await tidy(core);
  const keysOf = (rows: { key: string }[]) => rows.map(({ key }) => key).sort();
  expect(keysOf(await store.insights.find({ space: SPACE }))).toEqual(['admins', 'failed-new', 'strong', 'weak-new']);
  expect(keysOf(await store.playbooks.find({ space: SPACE }))).toEqual([
    'admins',
    'disabled',
    'trial-new',
    'validated',
  ]);
  expect(await store.playbookVersions.count({ space: SPACE })).toBe(5);
  expect(await admin('playbook history validated')).not.toContain('Version 1');
});
