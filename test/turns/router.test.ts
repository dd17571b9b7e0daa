import { describe, expect, test } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import type { Cast } from '../../src/domain/cast.js';
import { Relationship } from '../../src/domain/space.js';
import { changeChannel } from '../../src/store/channels.js';
import { changeMember } from '../../src/store/spaces.js';
import type { FakeReply } from '../fakes/model.js';
import { DM, promptText, setStage, speakerOf } from '../support/stage.js';

/** Every bid is the same, so any question is a close call. */
async function evenCast(): Promise<Cast> {
  const cast = await loadCast('friends');
  const personas = cast.personas.map((persona) => ({
    ...persona,
    topics: [],
    examples: [],
    brings: '',
    talkativeness: 0.5,
  }));
  return { ...cast, personas, stages: [{ ...cast.stages[0], roles: [], exits: [] }] };
}

async function closeCall(answer: () => string | FakeReply | Promise<string>) {
  const cast = await evenCast();
  const stage = await setStage({ registry: { all: () => [cast], refresh: async () => [] } });
  stage.model.route = answer;
  return {
    stage,
    async ask() {
      const posts = await stage.say('Which of the two would you pick?', { place: DM });
      return { ...(await stage.lastTurn(DM)).decision, posts };
    },
  };
}

test.each([
  '{"speakers": ["lena"], "danger": false}',
  'Sure! Not Ben this time: {"speakers": ["Lena Volkov"]} Hope that helps.',
  '```json\n{"speakers": "LENA", "danger": "false", "format": "sassy", "language": null}\n```',
  '{"speakers": ["lena", "nobody"]}',
])('the router is understood when it says %j', async (answer) => {
  const { source, posts } = await (await closeCall(() => answer)).ask();
  expect(source).toBe('model');
  expect(posts).toMatchObject([{ persona: 'lena' }]);
});

test.each<string | FakeReply>(['{"speakers": ["zed"]}', 'Lena.', '{"tone": "direct"}', { status: 402, raw: {} }])(
  'the best guess stands, and the operator is alerted, when the router says %j',
  async (answer) => {
    const { stage, ask } = await closeCall(() => answer);
    expect(await ask()).toMatchObject({ source: 'fallback', posts: [{ persona: 'maya' }] });
    expect(stage.model.requests).toHaveLength(1);
    expect(stage.alerts.map(({ cause }) => cause)).toContain('router');
  },
);

test('a router that never answers does not hold up the reply', async () => {
  expect(await (await closeCall(() => new Promise(() => {}))).ask()).toMatchObject({ source: 'fallback' });
});

test.each([
  [2.9, 'maya'],
  [3, 'ben'],
  [7, 'kofi'],
])('at depth %d the guess in a close call is %s', async (depth, persona) => {
  const { stage, ask } = await closeCall(() => 'no idea');
  await changeMember(stage.store, DM.space, 'dana', { bond: Relationship.parse({ depth }) });
  expect((await ask()).posts).toMatchObject([{ persona }]);
});

test('with the router flag off, the best bid answers with one model call', async () => {
  const { stage, ask } = await closeCall(() => 'lena');
  await changeChannel(stage.store, DM, { flagsOff: ['router'] });
  expect(await ask()).toMatchObject({ source: 'bid', needsModel: false });
  expect(stage.model.routerRequests).toEqual([]);
});

describe('beside the draft', () => {
  /** The router answers only once the likely speaker has written a reply, with a tool call. */
  async function draftFirst(verdict: object) {
    const stage = await setStage();
    const toolCalls = [{ name: 'change_stage', input: { stage: 'action' } }];
    stage.model.reply = (request) =>
      speakerOf(request) === 'Ben' && stage.model.requests.length === 1
        ? { content: 'Ben here.', toolCalls }
        : `${speakerOf(request)} here.`;
    stage.model.route = async () => {
      await expect.poll(() => stage.events.some(({ name }) => name === 'modelCalled')).toBe(true);
      expect(stage.chat.posts).toEqual([]);
      return JSON.stringify(verdict);
    };
    const posts = await stage.say('ben is a hotdog a sandwich');
    expect(stage.alerts).toEqual([]);
    return { stage, posts, conversations: await stage.store.conversations.find({}) };
  }

  test('a draft that the router confirms is posted, and its tool runs', async () => {
    const { posts, conversations } = await draftFirst({ speakers: ['ben'], danger: false });
    expect(posts).toMatchObject([{ persona: 'ben', text: 'Ben here.' }]);
    expect(conversations).toMatchObject([{ course: { stage: 'action' } }]);
  });

  test('one that it overturns leaves nothing behind', async () => {
    const { posts, conversations } = await draftFirst({ speakers: ['maya'], danger: false });
    expect(posts).toMatchObject([{ persona: 'maya', text: 'Maya here.' }]);
    expect(conversations).toMatchObject([{ course: { stage: 'exploration' } }]);
  });

  test('nor does silence begin a conversation', async () => {
    const { stage, posts, conversations } = await draftFirst({ speakers: [], danger: false });
    expect([posts, conversations, stage.chat.notices]).toEqual([[], [], []]);
  });
});

test('the router sees the whole cast and the recent talk, and cannot take away a certain address', async () => {
  const stage = await setStage();
  await stage.say('i am quitting to run a food truck', { by: 'Sam' });
  stage.model.route = () => '{"speakers": [], "danger": false}';
  expect(await stage.say('Kofi, was hältst du davon?')).toMatchObject([{ persona: 'kofi' }]);
  const prompt = promptText(stage.model.routerRequests[0]);
  for (const part of ['- maya:', '- aris:', 'Sam: i am quitting', 'Dana: Kofi, was']) expect(prompt).toContain(part);
  expect(stage.model.requests.map(({ response_format }) => response_format)).toEqual([undefined]);
});

test('talk that names no persona and follows no reply costs no call', async () => {
  const stage = await setStage();
  for (const text of ['anyone up for lunch?', 'ich habe Hunger', 'this build is killing me', '!roll 1d20 ben'])
    await stage.say(text);
  expect([stage.model.requests, stage.model.routerRequests]).toEqual([[], []]);
});

test('calls that end in silence count toward the rate limit', async () => {
  const stage = await setStage({ env: { COTERIE_TURNS_PER_MINUTE: '2' } });
  for (let line = 0; line < 6; line++) await stage.say('someone should tell ben');
  expect(stage.model.routerRequests.length).toBeLessThanOrEqual(4);
  expect(stage.model.routerRequests.length).toBeGreaterThan(0);
});
