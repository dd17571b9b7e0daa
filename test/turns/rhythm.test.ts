import { describe, expect, test } from 'vitest';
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

  test('a complete question to a persona does not wait, and a fragment does', async () => {
    const stage = await naturalStage({ flagsOff: ['bursts'] });
    expect(await stage.waitFor('Kofi, should I move to Porto?')).toBe(0);
    expect(await stage.waitFor('Kofi, so')).toBe(2500);
  });

  test("nor does it wait for the window of other people's talk", async () => {
    const stage = await naturalStage();
    const askedAt = stage.clock.time;
    await stage.send('lunch in ten', { by: 'Sam' });
    await stage.send('on my way', { by: 'Eli' });
    expect(await stage.say('Kofi, should I move to Porto?')).toMatchObject([{ persona: 'kofi', at: askedAt }]);
  });

  test('the window shrinks for someone who sends whole thoughts, and grows for someone who types slowly', async () => {
    const stage = await naturalStage();
    for (let turn = 0; turn < 4; turn++) await stage.waitFor('Kofi, here is a whole thought');
    expect(await stage.waitFor('Kofi, so')).toBe(1200);
    for (let turn = 0; turn < 6; turn++) {
      const sentAt = stage.clock.time;
      await stage.say('and another piece', { place: DM });
      stage.clock.time = Math.max(stage.clock.time, sentAt + 4000);
    }
    expect(await stage.waitFor('Kofi, so')).toBeGreaterThan(4000);
  });

  test('a brisk exchange of whole questions does not make the window grow', async () => {
    const stage = await naturalStage();
    for (let turn = 0; turn < 6; turn++) {
      await stage.say('Kofi, and what then?', { place: DM });
      stage.clock.time += 5000;
    }
    expect(await stage.waitFor('Kofi, so')).toBe(1200);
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
    const [maya, ben] = await stage.say('Maya and Ben, a bakery?');
    expect(ben!.at - maya!.at).toBe(1500);
    const [again] = await stage.say('Ben, what would it cost?');
    expect(again!.at - ben!.at).toBe(2000);
  });

  test('a slow reply is now and then preceded by a stage action, which is no part of the conversation', async () => {
    const stage = await naturalStage({ random: 0 });
    stage.model.reply = () =>
      expect
        .poll(() => stage.chat.posts.length)
        .toBe(1)
        .then(() => 'Perhaps.');
    expect(await stage.say('Kofi, should I move to Porto?')).toMatchObject([{ kind: 'action' }, { text: 'Perhaps.' }]);
    expect(await stage.store.messages.count({ persona: 'kofi' })).toBe(1);
  });

  test.each<[string, Flag[]]>([
    ['Kofi, should I move to Porto?', ['actions']],
    ['Kofi, I want to kill myself', []],
  ])('%j with %j off has no stage action', async (text, flagsOff) => {
    const stage = await naturalStage({ random: 0, flagsOff });
    expect(await stage.say(text)).toMatchObject([{ kind: 'reply' }]);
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
