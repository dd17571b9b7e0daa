import { describe, expect, test } from 'vitest';
import { PlatformError } from '../../src/domain/errors.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/domain/time.js';
import type { Incoming } from '../../src/ports/inbox.js';
import type { HistoryRange } from '../../src/ports/platform.js';
import { estimateTokens } from '../../src/text/tokens.js';
import { lookBack } from '../../src/turn/look-back.js';
import { DM, GENERAL, promptText, setStage, virtualClock } from '../support/stage.js';

const TUESDAY_NOON = Date.parse('2026-03-03T12:00:00Z');
const ADMIN = { by: 'Admin' };

/** A stage whose platform keeps what is said, also where Coterie did not hear it. */
async function setRoom(env = {}) {
  const clock = virtualClock(TUESDAY_NOON);
  const onPlatform: Incoming[] = [];
  const platform = {
    reads: 0,
    fails: false,
    async history(_place, { least, since, most }: HistoryRange) {
      platform.reads++;
      if (platform.fails) throw new PlatformError('refused', 'No.');
      const count = Math.min(most, Math.max(least, onPlatform.filter(({ at }) => at >= since).length + 1));
      return { messages: onPlatform.slice(-count), more: onPlatform.length > count };
    },
  };
  const stage = await setStage({ clock, env: { COTERIE_CONTEXT_TOKENS: '128000', ...env }, platform });
  /** Without Coterie hearing it. */
  function earlier(text: string, by = 'Sam', fields = {}) {
    clock.time += 10 * SECOND;
    const author = { id: by.toLowerCase(), name: by };
    const message = { place: GENERAL, id: `h${onPlatform.length}`, author, text, at: clock.time, ...fields };
    onPlatform.push(message);
    return message;
  }
  async function talk(text: string, by = 'Sam', fields = {}) {
    const message = earlier(text, by, fields);
    await stage.inbox.receive(message);
    await stage.answer();
    clock.time += SECOND;
    return message;
  }
  const ask = (text = 'Ben, what do you make of all that?', by = 'Dana') => talk(text, by).then(stage.lastPrompt);
  return { ...stage, clock, platform, onPlatform, earlier, talk, ask };
}

describe('a prompt', () => {
  test('has the last 100 messages, with who spoke and when, and says that there are more', async () => {
    const { earlier, ask, store } = await setRoom();
    for (let n = 1; n <= 300; n++) earlier(`line ${n}.`);
    const prompt = await ask();
    expect(prompt).toContain('[Tuesday 3 Mar 2026, 12:33]\nSam: line 201.');
    expect(prompt).toContain('[12:38]\nSam: line 231.');
    expect(prompt).not.toContain('line 200.');
    expect(prompt).toContain('Older messages are left out.');
    expect(await store.messages.count({ person: 'sam' })).toBe(0);
  });

  test('keeps to about 8,000 tokens of long messages, but has a paste whole', async () => {
    const { earlier, ask } = await setRoom();
    for (let n = 0; n < 150; n++) earlier('and that is what they said about it '.repeat(30));
    expect(estimateTokens(await ask())).toBeLessThan(10_000);

    const pasted = await setRoom();
    await pasted.talk(Array.from({ length: 900 }, (_, n) => `const value${n} = compute(${n});`).join('\n'));
    expect(await pasted.ask('Ben, what about line 451?')).toContain('const value450 =');
  });

  test('reaches further when asked about a stretch of time, for that turn only', async () => {
    const { earlier, ask, clock } = await setRoom();
    earlier('before the hour.');
    clock.time += HOUR;
    for (let n = 1; n <= 300; n++) earlier(`line ${n}.`);
    expect(await ask()).not.toContain('line 1.');
    const prompt = await ask('Maya, tldr of the last hour?');
    expect(prompt).toContain('line 1.');
    expect(prompt).not.toContain('before the hour');
    expect(await ask()).not.toContain('line 1.');
  });

  test("has yesterday's talk and replies, until someone starts anew", async () => {
    const { say, run, model, clock, lastPrompt } = await setRoom();
    model.reply = () => 'Saturday suits everyone.';
    await say('We meet on Saturday at 19:30.', { place: DM });
    clock.time += DAY;
    await say('What time was it again?', { place: DM });
    expect(lastPrompt()).toMatch(/Tuesday 3 Mar.*Dana: We meet.*Saturday suits everyone.*\[Wednesday 4 Mar/s);
    await run('new', { place: DM });
    await say('Hello again', { place: DM });
    expect(lastPrompt()).not.toContain('Saturday suits');
  });

  test('begins as the last one did, while the window moves in steps', async () => {
    const { earlier, talk, ask, model } = await setRoom();
    for (let n = 0; n < 250; n++) earlier(`this is what I think about the plan, part ${n}`);
    for (let n = 0; n < 40; n++) {
      await talk(`@Raj and that is more of it, part ${n}`, 'Sam', { mentionsPeople: true });
      await ask(`Ben, what about part ${n}?`);
    }
    const prompts = model.requests.filter(({ messages }) => /^You are Ben/.test(messages[0].content)).map(promptText);
    const shares = prompts
      .slice(1)
      .map((prompt, at) => [...prompt].findIndex((c, i) => c !== prompts[at]![i]) / prompt.length);
    expect(shares.filter((share) => share < 0.85)).toHaveLength(1);
  });
});

describe('the platform', () => {
  test('is read once, and followed from then on', async () => {
    const { talk, ask, platform, inbox } = await setRoom();
    await talk('nobody asked the cast');
    expect(platform.reads).toBe(0);
    await ask();
    const edited = await talk('the truck is red');
    for (let n = 0; n < 45; n++) await talk(`line ${n}.`, 'Raj');
    await inbox.edit(GENERAL, edited.id, { text: 'the truck is green' });
    await talk('23', 'Dice', { byBot: true });
    const prompt = await ask();
    expect(prompt).toMatch(/Sam: the truck is green\n.*Raj: line 0\..*Dice \(bot\): 23/s);
    expect(platform.reads).toBe(1);
  });

  test('is read again after another process has heard a change', async () => {
    const first = await setRoom();
    const second = await setRoom({ COTERIE_DATA_DIR: first.folder });
    const message = first.earlier('the truck is red');
    await first.ask();
    message.text = 'the truck is green';
    await second.inbox.edit(GENERAL, message.id, { text: message.text });
    expect(await first.ask()).not.toContain('truck is red');
  });

  test('may refuse: the reply goes on with what is stored, and the model is told', async () => {
    const { talk, ask, platform } = await setRoom();
    platform.fails = true;
    await talk('I bought a food truck');
    expect(await ask()).toMatch(/Sam: I bought a food truck.*could not be read in full/s);
    await ask();
    expect(platform.reads).toBe(1);
  });
});

describe.each([
  ['cold', false],
  ['warm', true],
])('in a %s channel, a prompt leaves out', (_, warm) => {
  /** Sam's secret has left the store, and only the platform has it. */
  async function afterSecret() {
    const room = await setRoom();
    const secret = room.earlier('my locker code is secret4711');
    room.earlier('lunch is at noon', 'Raj');
    if (warm) expect(await room.ask()).toContain('secret4711');
    room.clock.time += MINUTE;
    return { ...room, secret };
  }

  test.each([
    ['who has been forgotten', 'forget confirm', 'Sam'],
    ['who has opted out', 'privacy opt-out', 'Sam'],
    ['who is ignored', 'budget ignore sam', 'Admin'],
  ])('someone %s', async (_, line, by) => {
    const { run, ask } = await afterSecret();
    await run(line, { by });
    const prompt = await ask();
    expect(prompt).not.toContain('secret4711');
    expect(prompt).toContain('lunch is at noon');
  });

  test('all from before a reset', async () => {
    const { run, ask, talk } = await afterSecret();
    await run('reset', ADMIN);
    await talk('a fresh start');
    expect((await ask()).match(/secret4711|lunch is|a fresh start/g)).toEqual(['a fresh start']);
  });

  test('what was said while it was off', async () => {
    const { run, ask, talk } = await afterSecret();
    await run('channel off', ADMIN);
    await talk('said while off');
    await talk('posted while off', 'Dice', { byBot: true });
    await run('channel named', ADMIN);
    expect(await ask()).not.toContain('while off');
  });

  test('a deleted message, and one that is past retention', async () => {
    const { inbox, ask, secret, clock } = await afterSecret();
    await inbox.remove(GENERAL, secret.id);
    expect(await ask()).not.toContain('secret4711');
    clock.time += 91 * DAY;
    expect(await ask()).not.toContain('lunch is at noon');
  });
});

test("a proxy's reposts are never taken for a bot's posts", async () => {
  const { talk, ask, run, onPlatform } = await setRoom();
  const repost = await talk('my code is secret4711', 'Sam', { author: { id: 'sam', name: 'Rook' }, reposts: 'gone' });
  await run('privacy opt-out', { by: 'Sam' });
  onPlatform[0] = { ...repost, id: 'older', author: { id: 'webhook', name: 'Rook' }, byBot: true };
  expect(await ask()).not.toContain('secret4711');
});

test('where members cannot scroll up, a persona cannot either', async () => {
  const { earlier, say, lastPrompt } = await setRoom();
  earlier('my code is secret4711');
  await say('Ben, what is the code?', { place: { ...GENERAL, sealed: true } });
  expect(lastPrompt()).not.toContain('secret4711');
});

test.each([
  ['deleted', (room, id) => room.inbox.remove(GENERAL, id)],
  ['edited', (room, id) => room.inbox.edit(GENERAL, id, { text: 'never mind' })],
  ['forgotten', (room) => room.run('forget confirm', { by: 'Sam' })],
])('a reply that repeats a message of the platform is withdrawn when that is %s', async (_, erase) => {
  const room = await setRoom();
  const { id } = room.earlier('my locker code is secret4711');
  room.model.reply = () => 'Sam gave it as secret4711.';
  await room.ask('Ben, what was the code?');
  expect(await room.store.messages.count({ persona: 'ben' })).toBe(1);
  await erase(room, id);
  expect(await room.ask()).not.toContain('secret4711');
});

test.each([
  ['tldr of the last hour?', HOUR],
  ['recap the past 3 hours', 3 * HOUR],
  ['what did I miss in the last 45 min', 45 * MINUTE],
  ['sum up the last 2h', 2 * HOUR],
  ['what happened in the last few hours', 6 * HOUR],
  ['catch me up on today', 12 * HOUR],
  ['anything new since yesterday?', 36 * HOUR],
  ['what did we decide on Sunday', 60 * HOUR],
  ['what did Sam say this morning', DAY],
  ['what should I eat today?', undefined],
  ['I work 9 hours a day', undefined],
  ['what do you think of what sam said', undefined],
])('"%s" reaches back %s ms', (text, ms) => {
  expect(lookBack(text, TUESDAY_NOON, 'UTC')).toBe(ms && TUESDAY_NOON - ms);
});
