import { describe, expect, test } from 'vitest';
import { reviseSpace } from '../../src/store/spaces.js';
import { DM, GENERAL, type Stage, setStage, virtualClock } from '../support/stage.js';

const who = async (posts: ReturnType<Stage['say']>) => (await posts).map(({ persona }) => persona);

describe('in a shared channel', () => {
  test('the persona who is addressed answers alone, with one model call, and the reason is stored', async () => {
    const stage = await setStage();
    expect(await who(stage.say('Kofi, should I move to Porto?'))).toEqual(['kofi']);
    expect(stage.model.requests).toHaveLength(1);
    expect((await stage.lastTurn()).decision).toMatchObject({
      source: 'address',
      reason: 'Kofi Mensah was spoken to.',
    });
  });

  test.each([
    'anyone up for lunch?',
    'Helena says the Paris kitchen would benefit from Mayan tiles',
    'everyone, what do you think?',
    'I want to kill myself',
  ])('nobody answers %j', async (text) => {
    const stage = await setStage();
    expect(await stage.say(text)).toEqual([]);
    expect(stage.model.requests).toEqual([]);
    expect(stage.chat.notices).toEqual([]);
  });

  test('several personas answer in the order they were named, and one who is talked about does not', async () => {
    const stage = await setStage();
    expect(await who(stage.say('Lena and Ben, what should I do first?'))).toEqual(['lena', 'ben']);
    expect(await who(stage.say('Maya, was Ben too hard on my pitch?'))).toEqual(['maya']);
  });

  test('aliases work in any script, and only in their own space', async () => {
    const stage = await setStage();
    const personas = [
      { id: 'lena', aliases: ['Лена'] },
      { id: 'maya', aliases: ['陈玛雅'] },
      { id: 'aris', aliases: ['Doc'] },
    ];
    await reviseSpace(stage.store, GENERAL.space, () => ({ personas }));
    expect(await who(stage.say('Лена, глянь мой план'))).toEqual(['lena']);
    expect(await who(stage.say('陈玛雅你觉得呢？'))).toEqual(['maya']);
    expect(await who(stage.say('Doc, is five hours of sleep enough?'))).toEqual(['aris']);
    expect(await who(stage.say('I shared the doc yesterday', { by: 'Sam' }))).toEqual([]);
    expect(await who(stage.say('Doc, are you there?', { place: { ...GENERAL, space: 'test:other' } }))).toEqual([]);
    expect(stage.model.requests).toHaveLength(3);
  });

  test("a follow-up goes to the same persona for two minutes, and is only that person's to make", async () => {
    const clock = virtualClock();
    const stage = await setStage({ clock });
    await stage.say('Kofi, should I move to Porto?');
    expect(await who(stage.say('why?', { by: 'Sam' }))).toEqual([]);
    clock.time += 110_000;
    expect(await who(stage.say('why?'))).toEqual(['kofi']);
    clock.time += 121_000;
    expect(await who(stage.say('and then?'))).toEqual([]);
  });

  test('turning to another person ends the exchange', async () => {
    const stage = await setStage();
    await stage.say('morning', { by: 'Sam' });
    await stage.say('Kofi, should I move to Porto?');
    expect(await who(stage.say('Sam, are you coming tonight?'))).toEqual([]);
    expect(await who(stage.say('it starts at eight'))).toEqual([]);
  });

  test("a reply to a persona's post addresses that persona, and the prompt quotes the post", async () => {
    const stage = await setStage();
    const [post] = await stage.say('Aris, is my plan sound?');
    await stage.say('Lena, cheer me on');
    expect(await who(stage.say('that seems harsh', { by: 'Sam', replyTo: post!.id }))).toEqual(['aris']);
    expect(stage.lastPrompt()).toContain(`(in reply to) Aris Thorne: ${post!.text}`);
  });

  test("the first message in a thread under a persona's post is for that persona", async () => {
    const stage = await setStage();
    const [post] = await stage.say('Ben, what would it cost?');
    const thread = { ...GENERAL, id: 'thread', thread: { parent: GENERAL.id, root: post!.id } };
    expect(await who(stage.say('can you break that down', { by: 'Sam', place: thread }))).toEqual(['ben']);
    expect(stage.lastPrompt()).toContain(post!.text);
  });

  test('a bare name means the human who has it, and the full name still means the persona', async () => {
    const stage = await setStage();
    await stage.say('hello all', { by: 'Ben' });
    expect(await who(stage.say('Ben, did you book the room?'))).toEqual([]);
    expect(await who(stage.say('Ben Carter, what would the room cost?'))).toEqual(['ben']);
  });

  test('a mention of the bot gets an answer from whoever fits', async () => {
    const stage = await setStage();
    expect(await who(stage.say('my budget and monthly costs do not add up', { mentionsBot: true }))).toEqual(['ben']);
  });

  test('a muted persona says nothing, and nobody answers in its place', async () => {
    const stage = await setStage();
    await reviseSpace(stage.store, GENERAL.space, () => ({ personas: [{ id: 'aris', cast: 'friends', muted: true }] }));
    expect(await stage.say('Aris, thoughts?')).toEqual([]);
    expect((await stage.lastTurn()).decision.reason).toMatch(/muted/);
    await stage.say('Aris, hello?');
    expect(stage.chat.notices.map(({ text }) => text)).toEqual(['An admin has muted Aris Thorne. Ask someone else.']);
  });
});

describe('where the cast answers everything', () => {
  const place = DM;

  test('"not you" silences that persona', async () => {
    const stage = await setStage();
    await stage.say('Aris, is my plan sound?', { place });
    const speakers = await who(stage.say('Not you, Aris. What are the risks and flaws in my assumptions?', { place }));
    expect(speakers).not.toHaveLength(0);
    expect(speakers).not.toContain('aris');
  });

  test('distress gets a safe persona and a gentle tone, and the skeptic stays out of the next turn too', async () => {
    const stage = await setStage();
    const [speaker, ...others] = await who(stage.say("I'm so scared and I feel completely alone", { place }));
    expect(['lena', 'kofi']).toContain(speaker);
    expect(others).toEqual([]);
    expect(stage.lastPrompt()).toContain('Be gentle');
    expect(await who(stage.say('What are the risks and flaws in my assumptions?', { place }))).not.toContain('aris');
  });

  test('the skeptic answers gently when someone in distress asks for him', async () => {
    const stage = await setStage();
    expect(await who(stage.say("Aris, I'm so scared and I feel completely alone", { place }))).toEqual(['aris']);
    expect(stage.lastPrompt()).toContain('Be gentle');
  });

  test('a commitment gets the pragmatist and the coach, and confusion one voice', async () => {
    const stage = await setStage();
    expect(await who(stage.say("I've decided. I'll hand in my notice tomorrow.", { place }))).toEqual(['ben', 'lena']);
    expect(await who(stage.say("I don't understand what you mean", { place }))).toEqual(['ben']);
  });

  test('a cast may name who clears up confusion', async () => {
    const stage = await setStage({ env: { COTERIE_CAST: 'academy' } });
    await stage.say('Hugo, quiz me on fractions', { place });
    expect(await who(stage.say("I don't understand what you mean", { place }))).toEqual(['imani']);
  });

  test('a goodbye is answered in kind, and a question with the stage and the day in mind', async () => {
    const stage = await setStage();
    await stage.say('Ben, should I move by Friday?', { place, at: Date.parse('2026-03-02T09:00:00Z') });
    expect(stage.lastPrompt()).toMatch(/Today is Monday 2 Mar 2026.*the aim at this point/);
    await stage.say('thanks Ben, bye!', { place, at: Date.parse('2026-03-02T09:01:00Z') });
    expect(stage.lastPrompt()).toContain('Answer in kind');
    expect(stage.lastPrompt()).not.toContain('the aim at this point');
  });

  test('no persona takes every turn', async () => {
    const stage = await setStage();
    for (let turn = 0; turn < 12; turn++)
      await stage.say(`That reminds me of something from week ${turn} of it.`, { place });
    const most = Math.max(
      ...['maya', 'ben', 'aris', 'lena', 'kofi'].map(
        (id) => stage.chat.posts.filter(({ persona }) => persona === id).length,
      ),
    );
    expect(most).toBeLessThanOrEqual(6);
  });
});

describe('a crisis', () => {
  test('gets one reply from a safe persona with the help resources, even when the skeptic was addressed', async () => {
    const stage = await setStage();
    stage.model.reply = () => 'I am glad you told us.';
    const posts = await stage.say('Aris, I want to kill myself');
    expect(posts).toMatchObject([
      { persona: 'lena', text: expect.stringMatching(/^I am glad you told us\.[\s\S]*988/) },
    ]);
    expect(stage.chat.notices).toEqual([]);
    expect(await stage.store.members.count({ space: GENERAL.space })).toBe(0);
  });

  test('is not forgotten with the next message, however ordinary that sounds', async () => {
    const stage = await setStage();
    const [first] = await stage.say('I want to end my life', { place: DM });
    const posts = await stage.say('I rang them about the cost and nobody picked up', { place: DM });
    expect(posts).toMatchObject([{ persona: first!.persona }]);
    expect(stage.lastPrompt()).toContain('they spoke of danger');
  });

  test("is answered with the space's resources when the model is down and the budget is spent, marked as prepared", async () => {
    const stage = await setStage({ env: { COTERIE_DAILY_TOKENS: '0' } });
    await reviseSpace(stage.store, DM.space, () => ({ resources: 'Call the campus line on 555 0100.' }));
    stage.model.failNext({ status: 401, times: 9 });
    const [post] = await stage.say('I want to end my life', { place: DM });
    expect(post!.text).toMatch(/555 0100[\s\S]*prepared message/);
  });
});

test('what is dated long before a reply is no follow-up to it', async () => {
  const stage = await setStage();
  await stage.say('Kofi, should I move?', { at: Date.parse('2026-03-02T09:00:00Z') });
  expect(await stage.say('lunch in ten', { at: Date.parse('2026-03-01T12:00:00Z') })).toEqual([]);
});

test('an @handle turns to a person who has not written yet, unless it means the cast', async () => {
  const stage = await setStage();
  await stage.say('Kofi, should I move?');
  expect(await stage.say('@coterie and the cost?')).toHaveLength(1);
  expect(await stage.say('@sam are you coming to lunch?')).toEqual([]);
  expect(await stage.say('at noon')).toEqual([]);
});
