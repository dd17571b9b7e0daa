import { describe, expect, test } from 'vitest';
import { PlatformError, UnavailableError } from '../../src/domain/errors.js';
import { channelKey } from '../../src/domain/place.js';
import { recordFailure, retrySetAside } from '../../src/jobs/runner.js';
import { withLease } from '../../src/turn/lease.js';
import { takeTurn } from '../../src/turn/take-turn.js';
import { GENERAL, type Stage, setStage, speakerOf, virtualClock } from '../support/stage.js';

const channel = channelKey(GENERAL);
const unsure = new PlatformError('unsure', 'Bad gateway');

describe('an unsure post', () => {
  test.each([true, false])('arrives once, with one model call, when it had landed: %s', async (landed) => {
    const stage = await setStage({ clock: virtualClock() });
    stage.chat.failures.push({ error: unsure, landed });
    expect(await stage.say('Kofi, hello?')).toHaveLength(1);
    expect(stage.model.requests).toHaveLength(1);
  });

  test('is not mistaken for an earlier reply in the same words', async () => {
    const stage = await setStage({ clock: virtualClock() });
    stage.model.reply = () => 'Yes.';
    await stage.say('Kofi, one?');
    stage.chat.failures.push({ error: unsure });
    expect(await stage.say('Kofi, two?')).toHaveLength(1);
  });
});

test('a refused post is reported and leaves no trace in history, and the channel goes on', async () => {
  const stage = await setStage();
  stage.chat.failures.push({ error: new PlatformError('refused', 'Blocked by AutoMod.') });
  expect(await stage.say('Maya and Ben, a bakery?')).toMatchObject([{ persona: 'ben' }]);
  expect(stage.alerts).toMatchObject([{ text: expect.stringContaining('AutoMod') }]);
  expect(await stage.store.messages.count({ persona: 'maya' })).toBe(0);
});

/** Fails the nth write to the store, before or after it takes effect. */
function cutAt(stage: Stage, nth: number, lands: boolean) {
  const cut = { writes: 0, happened: false };
  for (const table of Object.values<any>(stage.store)) {
    for (const method of ['insert', 'put', 'patch', 'update', 'delete'].filter((name) => name in table)) {
      const write = table[method];
      table[method] = async (...args: any[]) => {
        // Giving up the lease stands for its running out.
        if (args[1]?.leaseOwner !== undefined || ++cut.writes !== nth) return write(...args);
        cut.happened = true;
        if (lands) await write(...args);
        throw new UnavailableError('cut off');
      };
    }
  }
  return cut;
}

test.each([false, true])(
  'a turn cut off at any write (which landed: %s) posts each part once, in order',
  async (lands) => {
    for (let nth = 1; ; nth++) {
      const stage = await setStage({ clock: virtualClock(), platform: { maxPostLength: 30 } });
      stage.model.reply = (request) =>
        speakerOf(request) === 'Maya'
          ? 'Picture it in five years. Then work backwards.'
          : `${speakerOf(request)} says go.`;
      await stage.send('Maya and Ben, a bakery?');
      await stage.send('Kofi, and you?');
      const cut = cutAt(stage, nth, lands);
      await stage.answer().catch(() => stage.answer());
      expect(
        stage.chat.posts.map(({ text }) => text),
        `write ${nth}`,
      ).toEqual(['Picture it in five years.', 'Then work backwards.', 'Ben says go.', 'Kofi says go.']);
      expect(await stage.store.messages.count({ state: 'done' }), `write ${nth}`).toBe(5);
      await stage.close();
      if (!cut.happened) return expect(nth).toBeGreaterThan(20);
    }
  },
);

describe('the lease', () => {
  const turn = (stage: Stage) =>
    withLease(stage.core, { channel }, (lease) => takeTurn(stage.core, lease, { waitForBursts: false }));

  test('lets one of two workers take the turn', async () => {
    const stage = await setStage();
    await stage.send('Kofi, hello?');
    expect(await Promise.all([turn(stage), turn(stage)])).toEqual([undefined, 'taken']);
    expect(stage.chat.posts).toHaveLength(1);
  });

  test('once lost, keeps its old holder from posting or moving the cursor', async () => {
    const clock = virtualClock();
    const stage = await setStage({ clock });
    await stage.send('Kofi, hello?');
    stage.model.reply = async () => {
      if (stage.model.requests.length > 1) return 'From the second worker.';
      clock.time += 11_000;
      await turn(stage);
      return 'From the first worker.';
    };
    await turn(stage).catch(() => {});
    expect(stage.chat.posts).toMatchObject([{ text: 'From the second worker.' }]);
    expect(await stage.store.messages.distinct('text', { persona: 'kofi' })).toEqual(['From the second worker.']);
    expect(await stage.store.turns.count({})).toBe(1);
    expect(await stage.store.channels.get(channel)).toMatchObject({ turns: 1 });
  });

  test('of a dead worker is waited for by its job, which so keeps its place in the queue', async () => {
    const stage = await setStage();
    await stage.send('Kofi, hello?');
    await stage.store.channels.patch({ id: channel }, { leaseOwner: 'dead', leaseUntil: Date.now() + 400 });
    await stage.app.jobKinds[0]!.run(channel);
    expect(stage.chat.posts).toHaveLength(1);
  });

  test('of a dead worker is not honoured for hours because the clock was put back', async () => {
    const stage = await setStage();
    await stage.send('Kofi, hello?');
    await stage.store.channels.patch({ id: channel }, { leaseOwner: 'dead', leaseUntil: Date.now() + 3_600_000 });
    expect(await stage.answer()).toHaveLength(1);
  });
});

describe('queued work', () => {
  test('a message that was saved and never queued is answered by the next process', async () => {
    const first = await setStage();
    first.core.jobs.add = () => Promise.reject(new UnavailableError('The queue is down.'));
    await first.send('Kofi, hello?');
    await first.close();
    const second = await setStage({ env: { COTERIE_DATA_DIR: first.folder } });
    second.app.work();
    await expect.poll(() => second.chat.posts).toMatchObject([{ persona: 'kofi' }]);
  });

  test('messages that arrive while the store is down are saved in order once it is back', async () => {
    const stage = await setStage({ clock: virtualClock() });
    cutAt(stage, 2, false);
    await Promise.all(['Kofi, one?', 'Ben, two?', 'Lena, three?'].map((text) => stage.send(text)));
    expect((await stage.answer()).map(({ persona }) => persona)).toEqual(['kofi', 'ben', 'lena']);
  });

  test("a busy space does not hold up a quiet one's turn", async () => {
    const stage = await setStage({ env: { COTERIE_MODEL_CONCURRENCY: '1' } });
    for (let n = 0; n < 40; n++) await stage.send('Kofi, hello?', { place: { ...GENERAL, id: `busy${n}` } });
    await stage.send('Lena, hello?', { place: { ...GENERAL, space: 'test:quiet' } });
    await expect.poll(() => stage.core.jobs.depth('turns-test')).toBe(41);
    stage.app.work();
    await expect.poll(() => stage.chat.posts.length).toBe(41);
    expect(stage.chat.posts.findIndex(({ persona }) => persona === 'lena')).toBeLessThan(12);
  });

  test('a turn that keeps failing is set aside, frees its channel, and is answered when retried', async () => {
    const clock = virtualClock();
    const stage = await setStage({ clock });
    const kind = stage.app.jobKinds[0]!;
    await stage.send('Kofi, one?');
    for (let attempt = 0; attempt < 6; attempt++) {
      expect(await kind.due()).toEqual([channel]);
      stage.chat.failures.push({ error: new TypeError('choked on "Kofi, one?"') });
      await kind.run(channel).catch((error) => recordFailure(stage.core, kind, channel, error));
      clock.time += 30_000;
    }
    expect(await kind.due()).toEqual([]);
    expect(await stage.store.failures.find({})).toMatchObject([{ setAside: true, attempts: 6 }]);
    expect(JSON.stringify([stage.alerts, stage.events])).toMatch(/set aside/);
    expect(JSON.stringify([stage.alerts, stage.events])).not.toContain('Kofi, one?');
    expect(await stage.say('Ben, two?')).toMatchObject([{ persona: 'ben' }]);

    expect(await retrySetAside(stage.core, stage.app.jobKinds)).toBe(1);
    expect(await stage.answer()).toMatchObject([{ persona: 'kofi' }]);
  });
});
