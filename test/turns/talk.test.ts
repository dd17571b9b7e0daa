import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND } from '../../src/domain/time.js';
import { DM, promptText, type Stage, setStage, speakerOf, virtualClock } from '../support/stage.js';

const who = async (posts: ReturnType<Stage['say']>) => (await posts).map(({ persona }) => persona);
const verdict = (answer: object) => () => JSON.stringify({ danger: false, ...answer });

/** The router gives no usable answer, so each result is the rules' best guess. */
async function byRules() {
  const clock = virtualClock();
  const stage = await setStage({ clock });
  stage.model.route = () => 'no idea';
  return { stage, clock };
}

test.each([
  ['maya tldr', ['maya']],
  ['ben roast sam', ['ben']],
  ['ben kms i forgot my charger', ['ben']],
  ['ben is a hotdog a sandwich', ['ben']],
  ['y tú maya?', ['maya']],
  ['ben was meinst du dazu', ['ben']],
  ['Maya これどう思う', ['maya']],
  ['ben maya aris read this thread and give us a verdict', ['ben', 'maya', 'aris']],
])('%j is put to the router, and without its answer goes to %j', async (text, personas) => {
  const { stage } = await byRules();
  expect(await who(stage.say(text))).toEqual(personas);
  expect(stage.model.routerRequests).toHaveLength(1);
});

test('the router brings in a persona who is called for, and keeps out one who is talked about', async () => {
  const stage = await setStage();
  stage.model.route = verdict({ speakers: ['kofi'] });
  expect(await who(stage.say('someone get kofi in here'))).toEqual(['kofi']);
  stage.model.route = verdict({ speakers: [] });
  expect(await who(stage.say('ben was so harsh yesterday lol', { by: 'Sam' }))).toEqual([]);
});

describe("a persona's question", () => {
  async function asked() {
    const { stage, clock } = await byRules();
    stage.model.reply = () => `What is your budget, take ${stage.model.requests.length}?`;
    await stage.say('Ben, could I move out this year?');
    return { stage, clock };
  }

  test('is answered minutes later, but not an hour later', async () => {
    const { stage, clock } = await asked();
    clock.time += 150 * SECOND;
    expect(await who(stage.say('like 600 a month'))).toEqual(['ben']);
    expect(promptText(stage.model.routerRequests[0])).toMatch(/2 min ago, persona\] Ben Carter: What is your budget/);
    clock.time += 60 * MINUTE;
    expect(await who(stage.say('or 700'))).toEqual([]);
    expect(stage.model.routerRequests).toHaveLength(1);
  });

  test('outlasts one "hang on"', async () => {
    const { stage, clock } = await asked();
    stage.model.route = verdict({ speakers: [] });
    expect(await who(stage.say('hang on, the door'))).toEqual([]);
    clock.time += 5 * MINUTE;
    stage.model.route = verdict({ speakers: ['ben'] });
    expect(await who(stage.say('600ish'))).toEqual(['ben']);
  });

  test('may be answered by someone else', async () => {
    const { stage } = await asked();
    stage.model.route = verdict({ speakers: ['ben'] });
    expect(await who(stage.say('she has about 600', { by: 'Sam' }))).toEqual(['ben']);
  });
});

describe('after a reply', () => {
  test.each(['brb dinner', 'anyway anyone up for valorant tonight'])('%j ends the follow-up', async (text) => {
    const { stage, clock } = await byRules();
    await stage.say('Ben, should I buy the truck?');
    expect(await who(stage.say(text))).toEqual([]);
    clock.time += 20 * SECOND;
    expect(await who(stage.say('eight would suit me'))).toEqual([]);
    expect(stage.model.routerRequests).toHaveLength(1);
  });

  test.each([undefined, DM])('a retort goes to whoever spoke', async (place) => {
    const { stage } = await byRules();
    await stage.say('Ben, should I buy the truck?', { place });
    expect(await who(stage.say('ur such a buzzkill lol', { place }))).toEqual(['ben']);
  });
});

describe('a persona who is told to be quiet', () => {
  const MONEY = 'How do I budget for the monthly costs and the loan?';

  test('keeps out for a while', async () => {
    const { stage, clock } = await byRules();
    expect(await who(stage.say(MONEY, { place: DM }))).toEqual(['ben']);
    expect(await who(stage.say('shut up ben', { place: DM }))).toEqual([]);
    stage.model.route = verdict({ speakers: ['ben'] });
    for (const by of ['Dana', 'Sam']) {
      clock.time += 5 * MINUTE;
      expect(await who(stage.say(MONEY, { place: DM, by }))).toEqual([expect.not.stringMatching('ben')]);
    }
    clock.time += 6 * MINUTE;
    expect(await who(stage.say(MONEY, { place: DM }))).toEqual(['ben']);
  });

  test('in any language, until called again', async () => {
    const stage = await setStage();
    stage.model.route = verdict({ speakers: [], hushed: ['ben'] });
    expect(await who(stage.say('cállate ben', { place: DM }))).toEqual([]);
    stage.model.route = () => 'no idea';
    expect(await who(stage.say(MONEY, { place: DM }))).not.toContain('ben');
    expect(await who(stage.say('Ben, what would you do?', { place: DM }))).toEqual(['ben']);
  });
});

describe('personas who are asked to talk to each other', () => {
  const DEBATE = 'Maya and Aris, debate whether cats beat dogs';

  test('take turns, each having read the last, and go on only when asked to at once', async () => {
    const { stage } = await byRules();
    const posts = [...(await stage.say(DEBATE)), ...(await stage.say('keep going you two', { by: 'Sam' }))];
    expect(posts.map(({ persona }) => persona).join(' ')).toBe('maya aris maya aris maya aris maya aris');
    const prompts = stage.model.requests.map(promptText);
    for (const [index, { text }] of posts.slice(0, -1).entries()) expect(prompts[index + 1]).toContain(text);
    expect(prompts.map((prompt) => prompt.includes('You open'))).toEqual([true, ...Array(7).fill(false)]);
    expect(prompts.join()).not.toContain('the aim at this point');

    expect(await who(stage.say('ok who wants pizza', { by: 'Priya' }))).toEqual([]);
    expect(await who(stage.say('keep going', { by: 'Priya' }))).toEqual([]);
  });

  test('stop when anyone speaks', async () => {
    const { stage } = await byRules();
    const { reply } = stage.model;
    stage.model.reply = async (request) => {
      if (stage.model.requests.length === 3) await stage.send('lunch is here', { by: 'Sam' });
      return reply(request);
    };
    expect(await who(stage.say(DEBATE))).toEqual(['maya', 'aris']);
  });

  test('do so in a language that the rules cannot read', async () => {
    const stage = await setStage();
    stage.model.route = verdict({ speakers: ['maya', 'aris'], format: 'debate' });
    expect(await who(stage.say('Maya und Aris, streitet über Katzen'))).toHaveLength(4);
    expect(await who(stage.say('weiter!'))).toHaveLength(4);
  });

  test('pass a question on, and it is not taken for one to the person', async () => {
    const { stage, clock } = await byRules();
    stage.model.reply = (request) => (speakerOf(request) === 'Maya' ? 'Ben, would you put money in?' : 'Not a cent.');
    expect(await who(stage.say('maya ask ben if he would invest'))).toEqual(['maya', 'ben']);
    expect(stage.lastPrompt()).toMatch(/Maya Chen: Ben, would you put money in\?.*bring you in/s);
    clock.time += 5 * MINUTE;
    expect(await who(stage.say('the patch is out'))).toEqual([]);
  });

  test('are named to /roundtable', async () => {
    const { stage } = await byRules();
    await stage.run('roundtable Kofi and Lena: rent or buy?');
    expect(stage.chat.posts.map(({ persona }) => persona)).toEqual(['kofi', 'lena', 'kofi', 'lena']);
  });
});

test.each([{ place: DM }, { mentionsBot: true }])('everyone who is asked for a word gives one', async (said) => {
  const { stage } = await byRules();
  const speakers = await who(stage.say('everyone say one word about sam', said));
  expect(speakers.toSorted()).toEqual(['aris', 'ben', 'kofi', 'lena', 'maya']);
  expect(stage.lastPrompt()).toContain('one short sentence or less');
});

test('the stages wait for a matter to work through, and stand aside for a plain question', async () => {
  const { stage } = await byRules();
  const isCoached = async (text: string) => {
    await stage.say(text, { place: DM });
    return stage.lastPrompt().includes('the aim at this point');
  };
  expect(await isCoached('settle this, is a hotdog a sandwich')).toBe(false);
  expect(await isCoached('Should I quit my job to run a food truck?')).toBe(true);
  expect(await isCoached('why?')).toBe(true);
  expect(await isCoached('What is the capital of Australia, by the way?')).toBe(false);
});
