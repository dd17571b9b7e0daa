import { expect, test } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import type { Cast } from '../../src/domain/cast.js';
import { Relationship } from '../../src/domain/space.js';
import { changeChannel } from '../../src/store/channels.js';
import { changeMember } from '../../src/store/spaces.js';
import type { FakeReply } from '../fakes/model.js';
import { DM, setStage } from '../support/stage.js';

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
  '{"speakers": ["lena"], "tone": "direct"}',
  'Speaker: **lena\\_volkov**',
  'Sure! Not Ben this time: {"speakers": ["Lena Volkov"]} Hope that helps.',
  '```json\n{"speakers": "LENA", "tone": "sassy"}\n```',
  '{"speakers": ["lena", "nobody"]}',
  '{"speakers": ["lena"], "to',
])('the router is understood when it says %j', async (answer) => {
  const { source, posts } = await (await closeCall(() => answer)).ask();
  expect(source).toBe('model');
  expect(posts).toMatchObject([{ persona: 'lena' }]);
});

test.each<string | FakeReply>([
  '{"speakers": ["zed"]}',
  'Either Ben or Lena.',
  '{"speakers": ["le',
  { status: 402, raw: {} },
])('the fallback answers, and the operator is alerted, when the router says %j', async (answer) => {
  const { stage, ask } = await closeCall(() => answer);
  expect(await ask()).toMatchObject({ source: 'fallback', posts: [{ persona: 'maya' }] });
  expect(stage.alerts.map(({ cause }) => cause)).toContain('router');
});

test('a router that never answers does not hold up the reply', async () => {
  expect(await (await closeCall(() => new Promise(() => {}))).ask()).toMatchObject({ source: 'fallback' });
});

test.each([
  [2.9, 'maya'],
  [3, 'ben'],
  [7, 'kofi'],
])('at depth %d the fallback is %s', async (depth, persona) => {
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
