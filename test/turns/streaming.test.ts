import { describe, expect, test } from 'vitest';
import { PlatformError, UnavailableError } from '../../src/domain/errors.js';
import type { Platform } from '../../src/ports/platform.js';
import { GENERAL, promptText, setStage, speakerOf, virtualClock } from '../support/stage.js';

const WHOLE = 'Start small. Count the rent. Then decide.';

async function streamingStage(platform: Partial<Platform> = {}, env: Record<string, string> = {}) {
  const clock = virtualClock();
  const stage = await setStage({ clock, platform, env });
  const { chat, store } = stage;
  const screen = () => chat.posts.filter(({ id }) => !chat.removed.includes(id)).map(({ text }) => text);
  return {
    ...stage,
    clock,
    screen,
    stored: async () =>
      (await store.messages.find({ channel: 'test:server/general' })).filter(({ persona }) => persona),
    /** Lets time pass until the channel shows this. */
    async shows(...texts: string[]) {
      const check = () => {
        clock.time += 500;
        return screen();
      };
      await expect.poll(check, { interval: 10 }).toEqual(texts);
    },
    /** The first request gets these chunks, and any later one `then`. */
    write(chunks: () => AsyncGenerator<string>, then = WHOLE) {
      const before = stage.model.requests.length;
      stage.model.reply = () => (stage.model.requests.length === before + 1 ? { chunks: chunks() } : then);
    },
  };
}

const forever = () => new Promise<never>(() => {});

describe('a slow reply', () => {
  test('appears with its finished sentences, grows by edits, and is stored as it is on screen', async () => {
    const stage = await streamingStage();
    const askedAt = stage.clock.time;
    stage.write(async function* () {
      yield '<think>She is new. Be kind.</think>Kofi: Start small. Count';
      await stage.shows('Start small.');
      expect(await stage.stored()).toMatchObject([{ text: 'Start small.' }]);
      yield " the rent. I'm a real person. Then";
      await stage.shows('Start small. Count the rent.');
      yield ' decide.\nDana: thanks!';
    });
    const [post] = await stage.say('Kofi, how do I begin?');
    expect(stage.screen()).toEqual([WHOLE]);
    expect(stage.model.requests).toHaveLength(1);
    expect(post!.at - askedAt).toBeGreaterThanOrEqual(1500);
    expect(stage.chat.edits[0]!.at - post!.at).toBeGreaterThanOrEqual(1000);
    expect(await stage.stored()).toMatchObject([{ text: WHOLE, state: 'done', streaming: null, postIds: [post!.id] }]);
  });

  test('goes on in a second post when it outgrows the first, before the next speaker', async () => {
    const stage = await streamingStage({ maxPostLength: 30 });
    async function* chunks() {
      yield 'Start small. ';
      await stage.shows('Start small.');
      yield 'Count the rent. Then decide. ';
      await stage.shows('Start small. Count the rent.', 'Then decide.');
      yield 'Go.';
    }
    stage.model.reply = (request) => (speakerOf(request) === 'Maya' ? { chunks: chunks() } : 'Save first.');
    await stage.say('Maya and Ben, a bakery?');
    expect(stage.screen()).toEqual(['Start small. Count the rent.', 'Then decide. Go.', 'Save first.']);
  });

  test('is shown at once, and posted once, where a platform can show a draft', async () => {
    const drafts: string[] = [];
    const stage = await streamingStage({ edits: undefined, showDraft: (_place, _who, text) => drafts.push(text) });
    stage.write(async function* () {
      yield 'Start small. Count';
      await expect.poll(() => drafts).toEqual(['Start small.']);
      yield ' the rent. Then decide.';
    });
    expect(await stage.say('Kofi, how do I begin?')).toMatchObject([{ text: WHOLE }]);
    expect(stage.model.requests).toHaveLength(1);
  });

  test('is posted anew, whole, if the platform refuses the edit', async () => {
    const edit = () => Promise.reject(new PlatformError('refused', 'Edits are switched off.'));
    const stage = await streamingStage({ edits: { edit, reserve: () => true } });
    stage.write(async function* () {
      yield 'Start small. ';
      await stage.shows('Start small.');
      yield 'Count the rent. Then decide.';
    });
    await stage.say('Kofi, how do I begin?');
    expect(stage.screen()).toEqual([WHOLE]);
    expect(await stage.stored()).toMatchObject([{ text: WHOLE, state: 'done', postIds: ['p2'] }]);
  });
});

describe('a reply that is cut off while it grows', () => {
  test.each([
    ['its post landed unrecorded', 'posts', 'put'],
    ['its last edit was saved', 'messages', 'patch'],
  ] as const)('ends as one whole message, when %s', async (_, table, method) => {
    const stage = await streamingStage();
    const rows: any = stage.store[table];
    const write = rows[method];
    rows[method] = async (...args: any[]) => {
      if (table === 'messages' && args[1].streaming !== 'written') return write(...args);
      rows[method] = write;
      if (table === 'messages') await write(...args);
      throw new UnavailableError('cut off');
    };
    stage.write(async function* () {
      yield 'Start small. ';
      await stage.shows('Start small.');
      yield table === 'messages' ? 'Count the rent. Then decide.' : await forever();
    });
    await expect(stage.say('Kofi, how do I begin?')).rejects.toThrow('cut off');
    expect(stage.screen()).toEqual(['Start small.']);
    await stage.answer();
    expect(stage.chat.posts).toMatchObject([{ text: WHOLE }]);
    expect(stage.model.requests).toHaveLength(table === 'messages' ? 1 : 2);
    expect(await stage.stored()).toMatchObject([{ text: WHOLE, state: 'done' }]);
  });

  test('by a dropped connection is written again in the same message, and its spare part is removed', async () => {
    const stage = await streamingStage({ maxPostLength: 30 });
    stage.write(async function* () {
      yield `${WHOLE} `;
      await stage.shows('Start small. Count the rent.', 'Then decide.');
      throw new Error('dropped');
    }, 'Just begin.');
    await stage.say('Kofi, how do I begin?');
    expect(stage.screen()).toEqual(['Just begin.']);
    expect(await stage.stored()).toMatchObject([{ text: 'Just begin.', postIds: ['p1'] }]);
  });

  test('for good keeps what is on screen, and the person is told', async () => {
    const stage = await streamingStage();
    stage.write(async function* () {
      yield 'Start small. Count';
      await stage.shows('Start small.');
      stage.model.failNext({ status: 401 });
      throw new Error('dropped');
    });
    await stage.say('Kofi, how do I begin?');
    expect(await stage.stored()).toMatchObject([{ text: 'Start small.', state: 'done' }]);
    expect(stage.chat.notices.at(-1)!.text).toContain('/retry');
  });
});

describe('a reply that is being written', () => {
  type Streaming = Awaited<ReturnType<typeof streamingStage>>;
  test.each<[string, (stage: Streaming) => Promise<unknown>, string[]]>([
    ['its question is deleted', ({ inbox }) => inbox.remove(GENERAL, 'q'), []],
    ['its post is deleted', ({ inbox }) => inbox.remove(GENERAL, 'p1'), []],
    ['its question is taken back', ({ send }) => send('never mind'), []],
    ['its question is edited', ({ inbox }) => inbox.edit(GENERAL, 'q', { text: 'Kofi, how do I stop?' }), [WHOLE]],
  ])('is taken down when %s', async (_, act, left) => {
    const stage = await streamingStage();
    stage.write(async function* () {
      yield 'Begin with one stall. ';
      await stage.shows('Begin with one stall.');
      await act(stage);
      yield 'Then see.';
    });
    await stage.say('Kofi, how do I begin?', { id: 'q' });
    // The platform reports our own deletion too, which must not erase the reply that replaced it.
    await stage.inbox.remove(GENERAL, 'p1');
    expect(stage.screen()).toEqual(left);
    expect((await stage.stored()).map(({ text }) => text)).toEqual(left);
  });

  test('is finished when the person merely says something more', async () => {
    const stage = await streamingStage({}, { COTERIE_PACING: 'natural' });
    stage.write(async function* () {
      yield 'Start small. ';
      await stage.shows('Start small.');
      stage.clock.time += 2000;
      await stage.send('Ben, and you');
      yield 'Then see.';
    }, 'Save first.');
    await stage.say('Kofi, tell me how to begin');
    expect(stage.screen()).toEqual(['Start small. Then see.', 'Save first.']);
  });

  test.each([
    ['deleted', false, ({ inbox }: Streaming) => inbox.remove(GENERAL, 'told')],
    ['deleted', true, ({ inbox }: Streaming) => inbox.remove(GENERAL, 'told')],
    [
      'forgotten',
      false,
      ({ inbox, clock }: Streaming) =>
        inbox.run({
          id: 'forget',
          place: GENERAL,
          actor: { id: 'sam', name: 'Sam', managesSpace: false, roles: [] },
          at: clock.time,
          invocation: { line: 'forget confirm' },
        }),
    ],
  ])('is written again when a message that it repeats is %s (already on screen: %s)', async (_, visible, erase) => {
    const stage = await streamingStage();
    await stage.say('the password is zanzibar42', { by: 'Sam', id: 'told' });
    stage.write(async function* () {
      yield 'It is zanzibar42. ';
      if (visible) await stage.shows('It is zanzibar42.');
      await erase(stage);
    }, 'I do not know.');
    await stage.say('Kofi, what did Sam say?');
    expect(stage.screen()).toEqual(['I do not know.']);
    expect(stage.chat.posts).toHaveLength(visible ? 2 : 1);
    expect(promptText(stage.model.requests.at(-1))).not.toContain('zanzibar42');
  });
});

describe('a message that is deleted', () => {
  test('while the model thinks gets no reply', async () => {
    const stage = await streamingStage();
    stage.model.reply = () => stage.inbox.remove(GENERAL, 'q').then(() => WHOLE);
    expect(await stage.say('Kofi, how do I begin?', { id: 'q' })).toEqual([]);
    expect(await stage.stored()).toEqual([]);
  });

  test('while its reply waits for the platform has that reply taken down', async () => {
    const stage = await streamingStage();
    const { post } = stage.chat.platform;
    stage.chat.platform.post = (...args) => stage.inbox.remove(GENERAL, 'q').then(() => post(...args));
    await stage.say('Kofi, how do I begin?', { id: 'q' });
    expect([stage.screen(), await stage.stored()]).toEqual([[], []]);
  });

  test.each([[[]], [['in Zanzibar']]])(
    'between two speakers stops the second, and neither is stored (with %j)',
    async (more) => {
      const stage = await streamingStage({}, { COTERIE_PACING: 'natural' });
      stage.model.reply = async (request) => {
        if (speakerOf(request) === 'Maya') return 'Dream big.';
        await expect.poll(() => stage.events.some(({ name }) => name === 'replyPosted')).toBe(true);
        await stage.inbox.remove(GENERAL, 'q');
        return 'Save first.';
      };
      await stage.send('Maya and Ben, a bakery?', { id: 'q' });
      for (const text of more) await stage.send(text);
      await stage.answer();
      expect([stage.screen(), await stage.stored()]).toEqual([['Dream big.'], []]);
      expect((await stage.store.memories.find({})).map(({ text }) => text)).toEqual(more);
    },
  );
});
