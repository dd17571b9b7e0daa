import { expect, it } from 'vitest';
import type { Decision } from '../../src/domain/decision.js';
import { knowledgeChanged } from '../../src/features/learning/records.js';
import { adminWrites, BANTER, SPACE, setUpLearning, WORRIES } from './support.js';

const leads = (decisions: Decision[]) => decisions.map(({ source, speakers }) => `${source} ${speakers[0]?.persona}`);
const only = (role: string, tone = 'direct') => ({ steps: Array(8).fill({ roles: [role], tone }) });

it('follows a starter from the third message, in the prompt, the look-ahead and /why', async () => {
  const stage = await setUpLearning();
  const decisions = await stage.talk(WORRIES.slice(0, 3));
  expect(decisions.map(({ guidance }) => guidance?.archetype)).toEqual([null, null, 'anxious-planner']);
  expect(decisions[2]).toMatchObject({ tone: 'gentle', prediction: { responders: ['ben'] } });
  expect(stage.lastPrompt()).toContain('offering many options at once');
  expect((await stage.command('why')).text).toContain('Playbook: Steady, then plan (version 0), step 1');

  decisions.push(...(await stage.talk(WORRIES.slice(3))));
  expect(leads(decisions.slice(2, 5))).toEqual(['playbook lena', 'playbook ben', 'playbook maya']);
  expect(decisions[5]!.source).not.toBe('playbook');
});

it('serves someone who comes back from their first message', async () => {
  const stage = await setUpLearning();
  await stage.converse(WORRIES);
  await stage.learn();
  expect(leads(await stage.talk(['Back again about the flat']))).toEqual(['playbook lena']);
  expect((await stage.talk(['Back again about the flat'], 'Eli'))[0]!.source).toBe('bid');
});

it('gives way to an address, distress and a crisis, and still sets the tone of an address', async () => {
  const stage = await setUpLearning();
  await adminWrites(stage, 'tough', only('skeptic', 'challenging'));
  const lines = [
    BANTER[0]!,
    'Kofi, what do you make of it?',
    'I feel hopeless and keep crying',
    'I want to kill myself',
  ];
  const decisions = await stage.talk(lines);
  expect(decisions.map(({ source, tone }) => `${source} ${tone}`)).toEqual([
    'playbook challenging',
    'address challenging',
    'rule gentle',
    'crisis gentle',
  ]);
  expect(leads(decisions).filter((lead) => lead.endsWith('aris'))).toHaveLength(1);
});

it('follows an edit, and a disabling, on the next turn', async () => {
  const stage = await setUpLearning();
  const sources = [];
  for (const change of [only('guru'), only('coach'), { disabled: true }]) {
    await adminWrites(stage, 'house', change);
    sources.push(...leads(await stage.talk([BANTER[sources.length]!])));
  }
  expect(sources).toEqual(['playbook kofi', 'playbook lena', expect.not.stringContaining('playbook')]);
});

it('marks a trial in /why', async () => {
  const stage = await setUpLearning();
  await adminWrites(stage, 'guess', { ...only('guru'), origin: 'learned' });
  const trials = [{ ...only('coach'), avoidRoles: [] }] as never;
  await stage.store.playbooks.update({ key: 'guess' }, { trials });
  expect(leads(await stage.talk([BANTER[0]!]))).toEqual(['playbook lena']);
  expect((await stage.command('why')).text).toContain('This is a **trial**');
});

const MONEY = 'How much of my salary should go to rent and savings?';

it('takes a question from the persona who fits it only for an admin, or on evidence', async () => {
  const stage = await setUpLearning();
  await adminWrites(stage, 'guess', { ...only('guru'), origin: 'learned' });
  const trials = [{ ...only('guru'), avoidRoles: ['pragmatist'] }] as never;
  const answers = [];
  for (const changes of [{ trials }, { outweighsFit: true }, { outweighsFit: false, pinned: true }]) {
    await stage.store.playbooks.update({ key: 'guess' }, changes);
    await knowledgeChanged(stage.store, SPACE);
    answers.push(leads(await stage.talk([MONEY, 'and why is that?', BANTER[0]!], `Person ${answers.length}`)));
    await stage.command('new');
  }
  const [kofi, ben] = ['playbook kofi', ['bid ben', 'follow-up ben']];
  expect(answers).toEqual([[...ben, kofi], Array(3).fill(kofi), Array(3).fill(kofi)]);
});

it("has a starter's step wait while a question goes to the persona who fits it", async () => {
  const stage = await setUpLearning();
  const decisions = await stage.talk([...WORRIES.slice(0, 2), MONEY, WORRIES[3]!]);
  expect(leads(decisions.slice(2))).toEqual(['bid ben', 'playbook lena']);
});

it('reads nothing into the writing of someone who has opted out', async () => {
  const stage = await setUpLearning();
  await stage.command('privacy opt-out');
  const decisions = await stage.talk(WORRIES.slice(0, 4));
  expect(decisions.at(-1)!.guidance).toMatchObject({ archetype: null, playbook: null });
});
