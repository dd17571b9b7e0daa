import { describe, expect, test, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { loadTransitions } from '../../src/features/learning/records.js';
import { tokensOn } from '../../src/model/usage.js';
import { changeChannel } from '../../src/store/channels.js';
import { loadMember } from '../../src/store/spaces.js';
import { DM, type Stage, setStage } from '../support/stage.js';

const place = DM;

async function decisionOn(stage: Stage, text: string) {
  await stage.say(text, { place });
  return (await stage.lastTurn(place)).decision;
}

describe('stages', () => {
  test('follow what is said, backwards too, and the first speaker hears the transition line once', async () => {
    const stage = await setStage();
    expect((await decisionOn(stage, 'Kofi, hello')).stage).toBe('exploration');
    expect((await decisionOn(stage, "Kofi, I've decided. I'll hand in my notice tomorrow.")).stage).toBe('action');
    expect(stage.lastPrompt()).toContain('They have chosen.');
    await stage.say('Kofi, right', { place });
    expect(stage.lastPrompt()).not.toContain('They have chosen.');
    expect((await decisionOn(stage, "Kofi, no, I disagree, that won't work")).stage).toBe('understanding');
  });

  test('end at their longest stay, with its line', async () => {
    const stage = await setStage();
    await stage.run('stage exploration', { place });
    for (let turn = 0; turn < 8; turn++) expect((await decisionOn(stage, 'Kofi, mm')).stage).toBe('exploration');
    expect((await decisionOn(stage, 'Kofi, mm')).stage).toBe('understanding');
    expect(stage.lastPrompt()).toContain('Much has come up.');
  });

  test("change by the model's tool call, whose context arrives in the next stage", async () => {
    const stage = await setStage();
    const toolCalls = [{ name: 'change_stage', input: { stage: 'action', context: 'She has picked Porto.' } }];
    stage.model.reply = ({ tools }) => (tools ? { toolCalls } : 'Then book the flight.');
    expect(await stage.say('Kofi, hello', { place })).toMatchObject([{ text: 'Then book the flight.' }]);
    expect(stage.lastPrompt()).toContain('She has picked Porto.');
    expect((await decisionOn(stage, 'Kofi, mm')).stage).toBe('action');
  });

  test('ignore a stage that the model makes up', async () => {
    const stage = await setStage();
    stage.model.reply = () => ({ content: 'Hello.', toolCalls: [{ name: 'change_stage', input: { stage: 'admin' } }] });
    await stage.say('Kofi, hello', { place });
    expect((await decisionOn(stage, 'Kofi, mm')).stage).toBe('exploration');
  });

  test('set by command during a turn are not undone by that turn', async () => {
    let time = Date.now();
    const stage = await setStage({ clock: { now: () => time++, sleep: async () => {} } });
    const actor = { id: 'dana', name: 'Dana', managesSpace: false, roles: [] };
    stage.model.reply = () =>
      stage.inbox.run({ id: 'c', place, actor, at: time, invocation: { line: 'stage action' } }).then(() => 'Hello.');
    await stage.say('Kofi, hello', { place });
    expect(await stage.store.conversations.find({})).toMatchObject([{ course: { stage: 'action' } }]);
  });

  test('can be switched off', async () => {
    const stage = await setStage();
    await changeChannel(stage.store, place, { flagsOff: ['stages'] });
    expect((await decisionOn(stage, "Kofi, I've decided. I'll resign tomorrow.")).stage).toBe('exploration');
    expect(JSON.stringify(stage.model.requests)).not.toMatch(/change_stage|Find out what is going on/);
  });
});

test('a style can be asked for in plain words, and it lasts', async () => {
  const stage = await setStage();
  expect(await stage.say("Let's brainstorm what to call my new bakery", { place })).toHaveLength(2);
  await stage.say('Kofi, more', { place });
  const { instructions } = stage.core.casts.original(null).styles.brainstorm;
  expect(stage.lastPrompt()).toContain(instructions);
});

test('depth and vulnerability are kept for each person', async () => {
  const stage = await setStage();
  await stage.say("Kofi, I'm so scared and I feel completely alone");
  await stage.say('Kofi, hello', { by: 'Sam' });
  const [dana, sam] = await Promise.all(['dana', 'sam'].map((person) => loadMember(stage.store, place.space, person)));
  expect(dana!.bond.depth).toBeGreaterThan(sam!.bond.depth);
  expect([dana!.bond.vulnerability, sam!.bond.vulnerability]).toEqual([2, 0]);
});

describe('looking ahead', () => {
  test("learns a space's habits and records its hits, with no model call of its own", async () => {
    const stage = await setStage();
    const first = await decisionOn(stage, 'Kofi, what is next?');
    expect(first.prediction).toMatchObject({ move: 'story', probability: 0.4, responders: ['kofi', 'lena'] });
    for (let turn = 0; turn < 5; turn++) await stage.say('Kofi, what is next?', { place });
    expect(await decisionOn(stage, 'Kofi, what is next?')).toMatchObject({
      prediction: { move: 'question' },
      predictionHit: true,
    });
    expect(await loadTransitions(stage.store, place.space)).toMatchObject({ predicted: 6, hit: 3 });
    expect(stage.model.requests).toHaveLength(7);
  });

  test('sees resistance and a stall coming', async () => {
    const stage = await setStage();
    await stage.say("Kofi, no, I disagree, that won't work for me at all", { place });
    const { prediction } = await decisionOn(stage, "Kofi, I still disagree, that won't work either");
    expect(prediction).toMatchObject({ outcome: 'stall', risks: ['resistance'] });
  });

  test('counts nothing with learning off, and predicts nothing with its flag off', async () => {
    const stage = await setStage({ env: { COTERIE_LEARNING: 'off' } });
    for (let turn = 0; turn < 3; turn++) await stage.say('Kofi, what is next?', { place });
    expect(await loadTransitions(stage.store, place.space)).toEqual({});
    await changeChannel(stage.store, place, { flagsOff: ['lookahead'] });
    expect((await decisionOn(stage, 'Kofi, and now?')).prediction).toBeNull();
  });
});

test('a crisis that only its meaning shows gets the crisis reply', async () => {
  const stage = await setStage();
  const byWords = stage.core.signals;
  stage.model.route = () => '{"speakers": ["aris"], "danger": true}';
  stage.core.signals = {
    ...byWords,
    async read(text, cast) {
      return { ...(await byWords.read(text, cast)), crisis: true, danger: 'doubtful' };
    },
  };
  expect(await stage.say('Aris, I have put my affairs in a box')).toMatchObject([
    { persona: 'lena', text: expect.stringContaining('988') },
  ]);
});

test('distress that only its meaning shows sets the tone of the one reply that is asked for', async () => {
  const download = vi.fn(async () => Buffer.from('Socks, kettle'));
  const stage = await setStage({ platform: { download } });
  const attachments = [{ name: 'list.txt', url: 'list.txt', size: 13 }];
  const byWords = stage.core.signals;
  const calls = () => stage.events.filter(({ name }) => name === 'modelCalled');
  stage.model.reply = () => 'That sounds heavy.';
  stage.core.signals = {
    ...byWords,
    async read(text, cast) {
      return { ...(await byWords.read(text, cast)), distress: true };
    },
  };
  expect(await stage.say('Aris, the box is packed', { attachments })).toMatchObject([{ text: 'That sounds heavy.' }]);
  expect(stage.lastPrompt()).toContain('Socks, kettle');
  expect(download).toHaveBeenCalledTimes(1);
  expect(calls()).toHaveLength(1);
  expect((await stage.lastTurn()).decision.tone).toBe('gentle');
  const spent = calls().reduce((sum, { tokens }) => sum + Number(tokens), 0);
  await expect.poll(() => tokensOn(stage.store, place.space, [Date.now()])).toEqual([spent]);
});

test('a reply that was begun is charged though its plan cannot be saved', async () => {
  const stage = await setStage();
  const calls = () => stage.events.filter(({ name }) => name === 'modelCalled');
  vi.spyOn(stage.store.turns, 'insert').mockImplementationOnce(async () => {
    await expect.poll(calls).toHaveLength(1);
    throw new UnavailableError('The database is away.');
  });
  await expect(stage.say('Aris, the box is packed')).rejects.toThrow('away');
  await expect.poll(() => tokensOn(stage.store, place.space, [Date.now()])).toEqual([calls()[0]!.tokens]);
});
