import { describe, expect, test, vi } from 'vitest';
import type { Flag } from '../../src/domain/channel.js';
import { changeChannel } from '../../src/store/channels.js';
import { DM, GENERAL, setStage, speakerOf, virtualClock } from '../support/stage.js';

async function naturalStage({ random = 0.99, flagsOff = [] as Flag[] } = {}) {
  const clock = virtualClock();
  const stage = await setStage({ clock, random: () => random, env: { COTERIE_PACING: 'natural' } });
  for (const place of [GENERAL, DM]) await changeChannel(stage.store, place, { flagsOff });
  return {
    ...stage,
    clock,
    /** How long the first reply took, on the virtual clock. */
    async waitFor(text: string) {
      clock.time += 60_000;
      const askedAt = clock.time;
      return (await stage.say(text, { place: DM }))[0]!.at - askedAt;
    },
  };
}

describe('bursts', () => {
  test("quick messages from one person are one turn, and another person's between them is their own", async () => {
    const stage = await naturalStage();
    await stage.send('so I got an offer');
    await stage.send('nice', { by: 'Sam' });
    stage.clock.time += 2000;
    await stage.send('Kofi what do you think');
    expect(await stage.answer()).toMatchObject([{ persona: 'kofi' }]);
    expect(stage.lastPrompt()).toContain('Dana: so I got an offer\n  Kofi what do you think');
    expect(await stage.store.turns.count({})).toBe(2);
  });

  test.each([
    ['Kofi, should I move to Porto?', 0],
    ['Kofi, hello', 0],
    ['thanks ben!', 0],
    ['Kofi, so about the', 0],
    ['i got the flat', 0],
    ['Kofi', 2500],
    ['kofi?', 2500],
    ['Kofi, listen,', 2500],
  ])('%j is held back for %i ms, while the model is asked at once', async (text, ms) => {
    const stage = await naturalStage();
    const askedAt = stage.clock.time + 60_000;
    stage.model.reply = () => `Asked after ${stage.clock.time - askedAt} ms.`;
    expect(await stage.waitFor(text)).toBe(ms);
    expect(stage.chat.posts).toMatchObject([{ text: 'Asked after 0 ms.' }]);
  });

  test('fragments that arrive while the model writes get one answer, without waiting for the one it began', async () => {
    const stage = await naturalStage();
    const rest = ['i got an offer', 'from Porto', 'and it pays less'];
    stage.model.reply = async () => {
      if (rest.length === 0) return 'Take it.';
      stage.clock.time += 800;
      for (const text of rest.splice(0, rest.length === 3 ? 1 : 2)) await stage.send(text);
      return new Promise(() => {});
    };
    expect(await stage.say('Kofi, so')).toMatchObject([{ text: 'Take it.' }]);
    expect(stage.lastPrompt()).toContain('from Porto\n  and it pays less');
    expect(await stage.store.turns.count({})).toBe(1);
  });

  test.each([
    [true, 'Reply 2.', 6000],
    [false, 'Reply 1.', 8000],
  ])('someone who is seen typing is waited for, but not for ever (they go on: %s)', async (goesOn, text, ms) => {
    const stage = await naturalStage();
    const askedAt = stage.clock.time;
    const { sleep } = stage.clock;
    stage.clock.sleep = async (time) => {
      await sleep(time);
      if (goesOn && stage.clock.time === askedAt + 6000) await stage.send('or to Lisbon?');
    };
    stage.model.reply = () => `Reply ${stage.model.requests.length}.`;
    await stage.send('Kofi, should I move to Porto?');
    await stage.inbox.typing(GENERAL, 'dana');
    expect(await stage.answer()).toMatchObject([{ text, at: askedAt + ms }]);
  });

  test("a question does not wait for the window of other people's talk", async () => {
    const stage = await naturalStage();
    const askedAt = stage.clock.time;
    await stage.send('lunch in ten', { by: 'Sam' });
    await stage.send('on my way', { by: 'Eli' });
    expect(await stage.say('Kofi, should I move to Porto?')).toMatchObject([{ persona: 'kofi', at: askedAt }]);
  });

  test.each<[Flag[], number]>([
    [[], 3000],
    [['bursts'], 0],
  ])('with %j off, a habit of bursts holds a reply for %i ms, until it is broken', async (flagsOff, ms) => {
    const stage = await naturalStage({ flagsOff });
    for (let burst = 0; burst < 2; burst++) {
      await stage.send('Kofi, so', { place: DM });
      stage.clock.time += 2000;
      await stage.say('here is the rest', { place: DM });
    }
    expect(await stage.waitFor('Kofi, so')).toBe(ms);
    expect(await stage.waitFor('Kofi, so')).toBe(0);
  });

  test('a brisk exchange is no habit of bursts, and is never kept waiting', async () => {
    const stage = await naturalStage();
    for (let turn = 0; turn < 6; turn++) {
      stage.clock.time += 500;
      const at = stage.clock.time;
      expect(await stage.say('Kofi, go on', { place: DM })).toMatchObject([{ at }]);
    }
  });

  test('with instant pacing each message is its own turn', async () => {
    const stage = await setStage({ clock: virtualClock(), env: { COTERIE_PACING: 'instant' } });
    for (const text of ['Kofi, one?', 'Ben, two?', 'Kofi, three?']) await stage.send(text);
    expect((await stage.answer()).map(({ persona }) => persona)).toEqual(['kofi', 'ben', 'kofi']);
  });
});

describe('stale replies', () => {
  async function interrupted(next: string, flagsOff: Flag[] = []) {
    const stage = await naturalStage({ flagsOff });
    stage.model.reply = async () => {
      stage.clock.time += 5000;
      await stage.send(next, { id: 'next' });
      return `Reply ${stage.model.requests.length}.`;
    };
    return (await stage.say('Kofi, should I move to Porto?')).map(({ text }) => text);
  }

  test('a correction replaces the reply that was being written', async () => {
    expect(await interrupted('wait, I meant Lisbon')).toEqual(['Reply 2.']);
  });

  test('"never mind" gets no reply at all', async () => {
    expect(await interrupted('never mind')).toEqual([]);
  });

  test('a new question leaves the first its answer', async () => {
    expect(await interrupted('Ben, what would it cost?')).toEqual(['Reply 1.', 'Reply 2.']);
  });

  test('with the freshness flag off, every reply is sent', async () => {
    expect(await interrupted('wait, I meant Lisbon', ['freshness'])).toEqual(['Reply 1.', 'Reply 2.']);
  });
});

describe('pacing', () => {
  test('replies come 1 to 2 s apart, and a persona leaves 2 s between its own', async () => {
    const stage = await naturalStage({ random: 0.5 });
    await stage.send('Maya and Ben, a bakery?');
    const [maya, ben, again] = await stage.say('Ben, what would it cost?', { by: 'Sam' });
    expect(ben!.at - maya!.at).toBe(1500);
    expect(again!.at - ben!.at).toBe(2000);
  });

  test('a slow reply is now and then preceded by a stage action, which is no part of the conversation', async () => {
    const stage = await naturalStage({ random: 0 });
    stage.model.reply = async () => {
      stage.clock.time += 2000;
      await expect.poll(() => stage.chat.posts.length).toBe(1);
      return 'Perhaps.';
    };
    expect(await stage.say('Kofi, should I move to Porto?')).toMatchObject([{ kind: 'action' }, { text: 'Perhaps.' }]);
    expect(await stage.store.messages.count({ persona: 'kofi' })).toBe(1);
    expect(stage.chat.posts[1]!.at).toBe(stage.chat.posts[0]!.at);
  });

  test.each<[string, Flag[]]>([
    ['Kofi, should I move to Porto?', ['actions']],
    ['Kofi, I want to kill myself', []],
  ])('%j with %j off has no stage action', async (text, flagsOff) => {
    const stage = await naturalStage({ random: 0, flagsOff });
    await stage.send(text);
    const looks = vi.spyOn(stage.store.messages, 'find');
    stage.model.reply = async () => {
      stage.clock.time += 2000;
      looks.mockClear();
      await expect.poll(() => looks.mock.calls.length).toBeGreaterThan(1);
      return 'Perhaps.';
    };
    expect(await stage.answer()).toMatchObject([{ kind: 'reply' }]);
  });
});

describe('chime-ins', () => {
  const MONEY = 'Kofi, my budget, savings, rent and monthly costs do not add up?';

  async function warmedUp(flagsOff: Flag[] = []) {
    const stage = await naturalStage({ random: 0, flagsOff: ['actions', ...flagsOff] });
    for (let turn = 0; turn < 4; turn++) expect(await stage.say(MONEY)).toHaveLength(1);
    return stage;
  }

  test('are rare, come 3 s or more later, and have read the first reply', async () => {
    const stage = await warmedUp();
    const [kofi, ben] = await stage.say(MONEY);
    expect(ben).toMatchObject({ persona: 'ben', at: kofi!.at + 3000 });
    expect(stage.lastPrompt()).toContain(`Kofi Mensah: ${kofi!.text}`);
    expect(await stage.say(MONEY)).toHaveLength(1);
  });

  test('are dropped when someone has spoken since', async () => {
    const stage = await warmedUp();
    stage.model.reply = async (request) => {
      if (speakerOf(request) === 'Ben') await stage.send('lunch, anyone', { by: 'Sam' });
      return `${speakerOf(request)} has a view.`;
    };
    expect(await stage.say(MONEY)).toMatchObject([{ persona: 'kofi' }]);
  });

  test('do not keep the next message waiting through their pause', async () => {
    const stage = await warmedUp();
    const { sleep } = stage.clock;
    stage.clock.sleep = (ms) => stage.send('Lena, hello', { id: 'next' }).then(() => sleep(ms));
    stage.clock.time += 1;
    const [kofi, lena] = await stage.say(MONEY);
    expect(lena).toMatchObject({ persona: 'lena' });
    expect(lena!.at - kofi!.at).toBeLessThan(500);
  });

  test('can be switched off', async () => {
    expect(await (await warmedUp(['chimes'])).say(MONEY)).toHaveLength(1);
  });
});

describe('open mode', () => {
  const TOPICAL = 'how do I make my budget, savings, rent and monthly costs add up?';

  async function openStage(flagsOff: Flag[] = []) {
    const stage = await setStage();
    await changeChannel(stage.store, GENERAL, { mode: 'open', flagsOff });
    return stage;
  }

  test('a persona with enough to add speaks unasked, to at most one message in five', async () => {
    const stage = await openStage();
    expect(await stage.say('morning')).toEqual([]);
    for (let turn = 0; turn < 30; turn++) await stage.say(TOPICAL);
    expect(stage.chat.posts[0]).toMatchObject({ persona: 'ben' });
    expect(stage.chat.posts.length).toBeLessThanOrEqual(6);
  });

  test.each([
    ['has anyone here gone freelance? not sure if I can afford it', 1],
    ['does anyone know how I should mount this drive?', 0],
    ['what do you think about that?', 0],
  ])('amid talk between people, %j gets %i replies', async (text, replies) => {
    const stage = await openStage();
    await stage.say('morning', { by: 'Sam' });
    expect(await stage.say(text)).toHaveLength(replies);
  });

  test('the person may ask it why', async () => {
    const stage = await openStage();
    await stage.say(TOPICAL);
    expect(await stage.say('why?')).toMatchObject([{ persona: 'ben' }]);
    expect(await stage.say('why?')).toEqual([]);
  });

  test.each<[Flag[], string[]]>([
    [[], ['🎉']],
    [['reactions'], []],
  ])('with %j off, good news gets %j and no reply', async (flagsOff, emoji) => {
    const stage = await openStage(flagsOff);
    expect(await stage.say('I got the job!')).toEqual([]);
    expect(stage.chat.reactions.map((reaction) => reaction.emoji)).toEqual(emoji);
  });
});
