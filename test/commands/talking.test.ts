import { describe, expect, it } from 'vitest';
import { PlatformError } from '../../src/domain/errors.js';
import { MINUTE } from '../../src/domain/time.js';
import { DM, GENERAL, setStage, speakerOf, virtualClock } from '../support/stage.js';

const texts = async (store) =>
  (await store.messages.find({}, { orderBy: ['turn', 'arrival'] })).map(({ text }) => text);

describe('ask', () => {
  it('shows the channel the question as text, and that persona alone answers', async () => {
    const { run, chat, lastPrompt } = await setStage();
    await run('ask Kofi Mensah, is Ben **right**?\n# <@1>', { by: '_Dana_' });
    expect(chat.announcements.map(({ text }) => text)).toEqual([
      '\\_Dana\\_ asked Kofi Mensah:\n> is Ben \\*\\*right\\*\\*? # \\<@1\\>',
    ]);
    expect(chat.posts.map(({ persona }) => persona)).toEqual(['kofi']);
    expect(lastPrompt()).toContain('is Ben **right**?');
  });

  it('announces nothing to someone alone, and no more of a long question than fits a post', async () => {
    const { run, chat } = await setStage();
    await run('ask kofi why?', { place: DM });
    expect(chat.announcements).toEqual([]);
    await run(`ask kofi ${'*'.repeat(30_000)}`);
    expect(chat.announcements[0].text.length).toBeLessThan(2000);
    expect(chat.posts).toHaveLength(2);
  });

  it('refuses a muted persona', async () => {
    const { run, chat } = await setStage();
    await run('persona mute aris', { by: 'Admin' });
    expect((await run('ask aris why?')).text).toContain('muted Aris');
    expect(chat.announcements).toEqual([]);
  });
});

it('roundtable has several personas take turns', async () => {
  const { run, chat } = await setStage();
  await run('roundtable rent or buy?');
  expect(chat.announcements[0].text).toContain('rent or buy?');
  expect(new Set(chat.posts.map(({ persona }) => persona)).size).toBe(3);
});

describe('retry', () => {
  it('replaces the reply in the channel and in memory, as often as asked', async () => {
    const { run, say, chat, store, lastPrompt } = await setStage();
    const [first] = await say('Kofi, should I move?');
    await say('Lunch, anyone?', { by: 'Eli' });
    await run('retry');
    expect(lastPrompt()).not.toContain(first.text);
    await run('retry');
    expect(chat.posts.map(({ persona }) => persona)).toEqual(['kofi', 'kofi', 'kofi']);
    expect(chat.removed).toEqual(['p1', 'p2']);
    expect(await texts(store)).toEqual(['Lunch, anyone?', 'Kofi, should I move?', chat.posts[2].text]);
  });

  it('asks again after the model failed, even an hour later', async () => {
    const clock = virtualClock();
    const { run, say, model, chat } = await setStage({ clock });
    model.failNext({ status: 401 });
    expect(await say('Kofi, should I move?')).toEqual([]);
    expect((await run('why')).text).toContain('the model failed');
    clock.time += 60 * MINUTE;
    await run('retry');
    expect(chat.posts.map(({ persona }) => persona)).toEqual(['kofi']);
    expect((await say('why?')).map(({ persona }) => persona)).toEqual(['kofi']);
  });

  it('is for the person answered and admins, and says when the old reply must stay', async () => {
    const { run, say, chat } = await setStage({ platform: { removePost: async () => false } });
    expect((await run('retry')).text).toContain('no reply here');
    await say('Kofi, should I move?');
    expect((await run('retry', { by: 'Eli' })).text).toContain('Only the person');
    expect(chat.posts).toHaveLength(1);
    await run('retry', { by: 'Admin' });
    expect(chat.notices.at(-1)!.text).toContain('stays visible');
    expect(chat.posts).toHaveLength(2);
  });

  it.each([0, 60])(
    'keeps the reply while the model is down, %i minutes later, until there is a new one',
    async (wait) => {
      const clock = virtualClock();
      const { run, say, model, chat, store, lastPrompt } = await setStage({ clock });
      model.reply = () => 'Move to Zanzibar.';
      await say('Kofi, should I move?');
      clock.time += wait * MINUTE;
      model.failNext({ status: 401 });
      await run('retry');
      expect(chat.removed).toEqual([]);
      expect((await run('export')).files![0]!.content).toMatch(/move\?.*Zanzibar/s);
      expect(await texts(store)).toEqual(['Kofi, should I move?', 'Move to Zanzibar.']);

      model.reply = () => 'Zanzibar can wait.';
      await run('retry');
      expect(lastPrompt()).not.toContain('Zanzibar');
      expect(chat.removed).toEqual(['p1']);
      expect(await texts(store)).toEqual(['Kofi, should I move?', 'Zanzibar can wait.']);
    },
  );

  it('keeps the reply of the one persona who fails', async () => {
    const { run, say, model, store } = await setStage();
    model.reply = (request) => (speakerOf(request) === 'Ben' ? 'Count the rent.' : 'Dream big.');
    await say('Maya and Ben, a bakery?');
    model.reply = (request) => (speakerOf(request) === 'Ben' ? '' : 'Bake tonight.');
    await run('retry');
    expect(await texts(store)).toEqual(['Maya and Ben, a bakery?', 'Bake tonight.', 'Count the rent.']);
  });

  it('erases the old reply with a question that is deleted meanwhile', async () => {
    const { run, say, model, store, inbox } = await setStage();
    await say('Kofi, should I move?', { id: 'question' });
    model.reply = () => inbox.remove(GENERAL, 'question').then(() => 'Stay.');
    await run('retry');
    expect(await texts(store)).toEqual([]);
  });

  it('keeps the reply when it could not be redone', async () => {
    const { run, say, chat, inbox } = await setStage();
    const [reply] = await say('Aris, is this wise?', { id: 'question' });
    await run('persona mute aris', { by: 'Admin' });
    expect((await run('retry')).text).toContain('muted');
    await inbox.remove(reply.place, 'question');
    expect((await run('retry')).text).toContain('deleted');
    expect(chat.removed).toEqual([]);
  });
});

describe('with the budget spent', () => {
  async function spent() {
    const stage = await setStage();
    await stage.say('Kofi, should I move?');
    await stage.run('budget 1', { by: 'Admin' });
    return stage;
  }

  it.each(['retry', 'ask ben and the cost?', 'roundtable rent or buy?'])(
    '/%s says so, and changes nothing',
    async (line) => {
      const { run, chat, store } = await spent();
      const before = await store.messages.find({});
      expect((await run(line)).text).toMatch(/budget here is spent.*resets/);
      expect(await store.messages.find({})).toEqual(before);
      expect([...chat.removed, ...chat.announcements]).toEqual([]);
    },
  );

  it.each([
    ['Ben, what would it cost?', 'ben'],
    ['and what would it cost?', expect.any(String)],
  ])('once it is lifted, /retry answers "%s" and leaves the earlier reply', async (text, persona) => {
    const { say, run, chat, lastPrompt } = await spent();
    expect(await say(text)).toEqual([]);
    await run('budget none', { by: 'Admin' });
    await run('retry');
    expect([chat.posts[1].persona, chat.removed]).toEqual([persona, []]);
    expect(lastPrompt()).toContain(text);
  });

  it('a crisis put by /ask is still answered', async () => {
    const { run, chat } = await spent();
    await run('ask kofi I want to kill myself');
    expect(chat.posts.at(-1)!.text).toContain('emergency');
  });
});

it('tells whoever asks where Coterie cannot post', async () => {
  const announce = () => Promise.reject(new PlatformError('refused', 'Invite the app first.'));
  const { run } = await setStage({ platform: { announce } });
  expect((await run('ask kofi should I move?')).text).toContain('could not post here. Invite the app first.');
});

describe('new', () => {
  it('opens a dedicated thread in a shared channel, and ends the exchange there', async () => {
    const { run, say, chat, store, lastPrompt } = await setStage();
    await say('Kofi, should I sell the boat?');
    expect((await run('new', { by: 'Eli' })).text).toContain('took part');
    await run('new Career');
    expect(await say('why?')).toEqual([]);
    const { place } = chat.threads[0];
    expect(await say('I was offered a job today', { place })).not.toEqual([]);
    expect(lastPrompt()).not.toContain('boat');
    expect(await store.conversations.find({}, { orderBy: ['channel'] })).toMatchObject([
      { state: 'ended' },
      { state: 'open', course: { category: 'career' } },
    ]);
    await run('new', { place });
    expect(chat.threads).toHaveLength(1);
    expect(chat.announcements.at(-1)).toMatchObject({ place, text: 'Dana started a new conversation.' });
  });

  it('stays in the channel when a thread is refused', async () => {
    const openThread = () => Promise.reject(new PlatformError('refused', 'Missing permission.'));
    const { run } = await setStage({ platform: { openThread } });
    expect((await run('new')).text).toBe('You started a new conversation.');
  });

  it('ends nothing for an unknown category, and leaves the ended one to export and rate', async () => {
    const { run, say, store } = await setStage();
    await say('Kofi, should I move?', { place: DM });
    expect((await run('new carrer', { place: DM })).text).toContain('Did you mean "career"');
    expect(await store.conversations.count({ state: 'open' })).toBe(1);
    await run('new', { place: DM });
    expect(await store.conversations.count({ state: 'open' })).toBe(0);
    expect((await run('export', { place: DM })).files[0].content).toContain('should I move?');
    await run('rate 2', { place: DM });
    await run('rate 4', { place: DM });
    expect(await store.feedback.find({})).toMatchObject([{ person: 'dana', rating: 4, message: null }]);
  });
});

describe('stage and style', () => {
  it('carries context into the next prompt, even before anything is said', async () => {
    const { run, say, lastPrompt, lastTurn } = await setStage();
    expect((await run('stage')).text).toContain('**exploration**');
    await run('stage Action I chose the night course');
    await say('Kofi, what now?');
    expect(lastPrompt()).toContain('I chose the night course');
    expect((await lastTurn()).decision.stage).toBe('action');
    expect((await run('stage')).text).toContain('**action**');
  });

  it('lists the stages for an unknown one, and begins nothing', async () => {
    const { run, store } = await setStage();
    expect((await run('stage finale')).text).toContain('exploration, understanding, guidance, action');
    expect(await store.conversations.count({})).toBe(0);
  });

  it('sets, shows and clears the style', async () => {
    const { run, say, lastPrompt } = await setStage();
    await run((await run('style')).buttons[1].line);
    expect((await run('style')).text).toContain('**guided-discovery**');
    await say('Kofi, what now?');
    expect(lastPrompt()).toContain('Give no answers');
    await run('style none');
    await say('Kofi, and then?');
    expect(lastPrompt()).not.toContain('Give no answers');
  });
});

describe('why', () => {
  it('explains silence, a pending message and speech', async () => {
    const { run, say, send, inbox, answer } = await setStage();
    expect((await run('why')).text).toContain('no turn to explain');
    await say('Lunch, anyone?');
    expect((await run('why')).text).toMatch(/Nobody in the cast was addressed[\s\S]*\*\*named\*\*/);
    await send('Kofi, should I move?');
    const [place, actor] = [(await answer())[0].place, { id: 'dana', name: 'Dana', roles: [], managesSpace: false }];
    expect((await run('why')).text).toMatch(
      /Kofi Mensah was spoken to[\s\S]*Tone: [\s\S]*Stage: [\s\S]*Expected next: /,
    );
    await send('Kofi, are you sure?');
    const asked = await inbox.run({ id: 'why', place, actor, at: Date.now(), invocation: { line: 'why' } });
    expect(asked.text).toContain('still waiting');
    await answer();
    expect((await run('why')).text).toMatch(/\d of 1 predictions/);
  });

  it('shows the bids when they settled it', async () => {
    const { run, say } = await setStage();
    await say('My shop has been open for a year and the street outside has changed a lot.', { place: DM });
    expect((await run('why', { place: DM })).text).toMatch(/Bids: \w+ \w+ -?\d\.\d\d, /);
  });

  it('tells a bystander the same whether or not someone is in distress', async () => {
    const told = [];
    for (const text of ['I want to kill myself', 'I feel so lonely and hopeless', 'what is a good first step?']) {
      const { run, say, lastTurn } = await setStage();
      await say(`Lena, ${text}`);
      told.push([(await run('why', { by: 'Admin' })).text.replace(/Stage: \w+/, ''), await lastTurn()]);
    }
    const signals = told.map(([, { decision }]) => [decision.signals.crisis, decision.signals.distress]);
    expect(signals).toEqual([
      [true, true],
      [false, true],
      [false, false],
    ]);
    expect(new Set(told.map(([text]) => text)).size).toBe(1);
  });
});
