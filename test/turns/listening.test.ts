import { describe, expect, test } from 'vitest';
import { tidy } from '../../src/app/housekeeping.js';
import { channelKey } from '../../src/domain/place.js';
import { changeChannel } from '../../src/store/channels.js';
import { reviseSpace } from '../../src/store/spaces.js';
import { markListening } from '../../src/turn/catch-up.js';
import { folderOf } from '../cast/folders.js';
import { DM, GENERAL, setStage, virtualClock } from '../support/stage.js';

const MINUTE = 60_000;

describe('what is kept', () => {
  test('nothing, where the mode is off, in its threads too', async () => {
    const stage = await setStage();
    await changeChannel(stage.store, GENERAL, { mode: 'off' });
    await stage.say('Kofi, are you there?');
    await stage.say('Kofi, and here?', { place: { ...GENERAL, id: 'thread', thread: { parent: GENERAL.id } } });
    expect(await stage.store.messages.count({})).toBe(0);
  });

  test('nothing from an ignored person, an unserved space, or a DM when those are off', async () => {
    const stage = await setStage({ env: { COTERIE_SPACES: 'server', COTERIE_DMS: 'off' } });
    await reviseSpace(stage.store, GENERAL.space, () => ({ ignored: ['sam'] }));
    await stage.say('Kofi, hello?', { by: 'Sam' });
    await stage.say('Kofi, hello?', { place: { ...GENERAL, space: 'test:other' } });
    await stage.say('Kofi, hello?', { place: DM });
    expect(await stage.store.messages.count({})).toBe(0);
    expect(await stage.say('Kofi, hello?')).toHaveLength(1);
  });

  test("only a short rolling context of people's own talk, which the next prompt sees", async () => {
    const stage = await setStage();
    for (let line = 0; line < 60; line++) await stage.say(`chatter ${line}`, { by: 'Sam' });
    expect(await stage.store.messages.count({})).toBe(20);
    expect(await stage.store.turns.count({})).toBe(20);
    await stage.say('Kofi, what do you make of that?');
    expect(stage.lastPrompt()).toContain('Sam: chatter 59');
    expect(stage.lastPrompt()).not.toContain('chatter 39');
  });

  test('unanswered talk of the cast for longer, and within a bound', async () => {
    const { say, store } = await setStage();
    for (let line = 0; line < 230; line++) await say(`I liked Kofi's idea number ${line}`, { by: 'Sam' });
    for (let line = 0; line < 30; line++) await say(`chatter ${line}`, { by: 'Sam' });
    const kept = (await store.messages.find({}, { orderBy: ['turn'] })).map(({ text }) => text);
    expect([kept.length, kept[0], kept[220]]).toEqual([240, "I liked Kofi's idea number 10", 'chatter 10']);
  });

  test('an over-long message is refused with its limit', async () => {
    const stage = await setStage();
    expect(await stage.say(`Kofi, ${'x'.repeat(40_000)}`)).toEqual([]);
    expect(stage.chat.notices).toMatchObject([{ text: expect.stringContaining('40,000') }]);
  });

  test('a command that arrives as a message reaches no persona, and its author is told once', async () => {
    const stage = await setStage();
    const notices = () =>
      stage.chat.notices.map(({ text }) => /nothing was done.*`(.+)`/.exec(text)?.[1]).filter(Boolean);
    await stage.say('/help');
    await stage.say('/usr/bin is full', { place: DM });
    await stage.say('/shrug', { place: DM });
    expect([stage.chat.posts.length, notices()]).toEqual([2, []]);
    for (const _ of [1, 2]) await stage.say(' /Forget confirm', { place: DM, id: 'twice' });
    await stage.say('/privacy opt-out', { mentionsBot: true });
    await stage.say('/coterie export', { by: 'Eli' });
    await stage.say('Kofi, hello');
    await stage.say('/reset');
    expect([stage.chat.posts.length, notices()]).toEqual([3, ['/forget', '/privacy', '/export', '/reset']]);
  });

  test('a conversation ends after 30 idle minutes', async () => {
    const clock = virtualClock();
    const stage = await setStage({ clock });
    await stage.say('Kofi, one?');
    clock.time += 29 * MINUTE;
    await stage.say('Kofi, two?');
    clock.time += 31 * MINUTE;
    await stage.say('Kofi, three?');
    expect(await stage.store.conversations.distinct('number', { state: 'open' })).toEqual([2]);
    clock.time += 31 * MINUTE;
    await tidy(stage.core);
    expect(await stage.store.conversations.count({ state: 'ended' })).toBe(2);
  });
});

describe('repeats, edits and deletions', () => {
  test('a message that is delivered twice is answered once', async () => {
    const stage = await setStage();
    await stage.say('Kofi, hello?', { id: 'same' });
    expect(await stage.say('Kofi, hello?', { id: 'same' })).toEqual([]);
  });

  test('later prompts follow edits and deletions, and neither starts a reply', async () => {
    const stage = await setStage();
    await stage.say('Kofi, should I move to Porto?', { id: 'a' });
    const [reply] = await stage.say('Kofi, my PIN is 4242', { id: 'b' });
    await stage.inbox.edit(GENERAL, 'a', { text: 'Kofi, should I move to Lisbon?' });
    await stage.inbox.remove(GENERAL, 'b');
    await stage.inbox.remove(GENERAL, reply!.id);
    expect(await stage.answer()).toEqual([]);
    await stage.say('Kofi, well?');
    expect(stage.lastPrompt()).toContain('Lisbon');
    for (const gone of ['Porto', '4242', reply!.text]) expect(stage.lastPrompt()).not.toContain(gone);
  });

  test('a message that is edited while its reply is being written gets one reply, to the new words', async () => {
    const stage = await setStage();
    stage.model.reply = async () => {
      await stage.inbox.edit(GENERAL, 'a', { text: 'Ben, what about Lisbon?' });
      return `Reply ${stage.model.requests.length}.`;
    };
    expect(await stage.say('Kofi, what about Porto?', { id: 'a' })).toMatchObject([
      { persona: 'ben', text: 'Reply 2.' },
    ]);
  });

  test('a message that is deleted while its reply is being written gets none', async () => {
    const stage = await setStage();
    stage.model.reply = () => stage.inbox.remove(GENERAL, 'a').then(() => 'Too late.');
    expect(await stage.say('Kofi, what about Porto?', { id: 'a' })).toEqual([]);
    expect(await stage.store.messages.count({})).toBe(0);
  });

  test.each(['before', 'while', 'after'])(
    'a proxy that reposts %s the reply is written gives one reply and one entry',
    async (when) => {
      const stage = await setStage();
      const repost = () =>
        stage.inbox.receive({
          place: GENERAL,
          id: 'b',
          reposts: 'a',
          author: { id: 'dana', name: 'Rowan' },
          text: 'Maya, got a minute?',
          at: Date.now(),
        });
      stage.model.reply = async () => {
        if (when === 'while') await repost();
        return 'Always.';
      };
      await stage.send('Maya, got a minute? -r', { id: 'a' });
      if (when !== 'before') await stage.answer();
      await repost();
      await stage.answer();
      expect(stage.chat.posts).toHaveLength(1);
      const history = await stage.store.messages.find(
        { channel: channelKey(GENERAL) },
        { orderBy: ['turn', 'arrival'] },
      );
      expect(history.map(({ authorName }) => authorName)).toEqual(['Rowan', 'Maya Chen']);
    },
  );
});

describe('limits', () => {
  const told = (stage: Awaited<ReturnType<typeof setStage>>, what: RegExp) =>
    stage.chat.notices.filter(({ text }) => what.test(text));

  test('a spent budget says so once, with when it resets, and the cast is back the next day', async () => {
    const clock = virtualClock(Date.UTC(2026, 2, 2, 21));
    const stage = await setStage({ clock });
    await reviseSpace(stage.store, GENERAL.space, () => ({ dailyTokens: 10 }));
    for (const text of ['Kofi, one?', 'Kofi, two?', 'Kofi, three?']) await stage.say(text);
    expect(stage.chat.posts).toHaveLength(1);
    expect(told(stage, /budget/)).toMatchObject([{ text: expect.stringContaining('00:00 UTC, in about 3 h') }]);
    clock.time += 181 * MINUTE;
    expect(await stage.say('Kofi, four?')).toHaveLength(1);
  });

  test("the operator's ceiling counts every space, whatever an admin allows", async () => {
    const stage = await setStage({ env: { COTERIE_DAILY_TOKENS: '10' } });
    await reviseSpace(stage.store, GENERAL.space, () => ({ dailyTokens: 1e9 }));
    await stage.say('Kofi, one?', { place: { ...GENERAL, space: 'test:other' } });
    expect(await stage.say('Kofi, two?')).toEqual([]);
    expect(stage.alerts.map(({ cause }) => cause).sort()).toEqual(['budget', 'budget-nearly-spent']);
  });

  test('a person over the rate is told once, others are answered, and so are they a minute later', async () => {
    const clock = virtualClock();
    const stage = await setStage({ clock, env: { COTERIE_TURNS_PER_MINUTE: '2' } });
    for (let turn = 0; turn < 5; turn++) await stage.say(`Kofi, question ${turn}?`);
    expect(stage.chat.posts).toHaveLength(2);
    expect(told(stage, /2 times a minute/)).toHaveLength(1);
    expect(await stage.say('Kofi, and me?', { by: 'Sam' })).toHaveLength(1);
    clock.time += MINUTE;
    expect(await stage.say('Kofi, now?')).toHaveLength(1);
  });
});

test.each([
  [false, ['dana']],
  [true, ['dana', 'sam']],
])("where notices are private: %s, the newcomer's notice goes to %j", async (privateNotices, people) => {
  const stage = await setStage({ platform: { privateNotices } });
  await stage.say('just passing', { by: 'Kim' });
  for (const by of ['Dana', 'Sam', 'Dana']) await stage.say('Kofi, hello?', { by });
  expect(stage.chat.notices.map(({ person }) => person)).toEqual(people);
  expect(stage.chat.notices[0]!.text).toMatch(/Kofi Mensah[\s\S]*AI[\s\S]*\/privacy/);
});

test("a welcome's placeholders are filled however they are typed", async () => {
  const folder = folderOf({ 'welcome.md': 'Meet {{ Cast }}. See {{PRIVACY}}.' });
  const stage = await setStage({ env: { COTERIE_CAST: folder } });
  await stage.say('Kofi, hello?');
  expect(stage.chat.notices[0]!.text).toMatch(/^Meet [^{]*Kofi Mensah[^{]*See `\/privacy`\.$/m);
});

test('catching up starts after the first run, the last answered message and the last change of mode, within the age limit', async () => {
  const clock = virtualClock();
  const stage = await setStage({ clock });
  const since = () => stage.inbox.missedSince(GENERAL);
  expect(await since()).toBeUndefined();
  await markListening(stage.core, 'test');
  expect(await since()).toBe(clock.time);
  clock.time += MINUTE;
  await stage.say('Kofi, hello?');
  expect(await since()).toBe(clock.time);
  clock.time += MINUTE;
  await stage.run('channel dedicated', { by: 'Admin' });
  expect(await since()).toBe(clock.time);
  clock.time += 100 * MINUTE;
  expect(await since()).toBe(clock.time - 30 * MINUTE);
  expect(await stage.inbox.recentPlaces('test', 5)).toEqual([GENERAL]);
});
