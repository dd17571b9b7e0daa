import { describe, expect, it } from 'vitest';
import { PlatformError } from '../../src/domain/errors.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { GENERAL, scratchFolder, setStage, virtualClock } from '../support/stage.js';
import { willCall } from './support.js';

const NOW = Date.parse('2027-03-27T12:00:00Z');

/** `store` gives the settings of an empty store. */
export function describeReminders(store: () => Record<string, string>) {
  async function setUp(env = store(), clock = virtualClock(NOW)) {
    const stage = await setStage({ env, clock });
    const jobs = stage.app.jobKinds.find(({ queue }) => queue === 'reminders-test')!;
    return {
      ...stage,
      clock,
      async remind(at: string, text = 'Call the bank!', said = {}) {
        const results = willCall(stage.model, ['remind', { at, text }]);
        await stage.say('Lena, remind me to call the bank', said);
        return results()[0]!;
      },
      /** Lets time pass, has two workers race for what is due, and returns what they posted. */
      async after(ms: number) {
        clock.time += ms;
        const before = stage.chat.posts.length;
        await Promise.all((await jobs.due()).flatMap((id) => [jobs.run(id), jobs.run(id)]));
        return stage.chat.posts.slice(before);
      },
    };
  }

  describe('a reminder', () => {
    it('arrives once, from that persona, pinging the asker, with the model down, and can be answered', async () => {
      const { remind, after, model, chat, say, lastPrompt } = await setUp();
      await remind('2027-03-27T14:00:00+01:00');
      expect(chat.announcements.at(-1)!.text).toContain('27 Mar 2027, 13:00 UTC');
      const requests = model.requests.length;
      expect(await after(59 * MINUTE)).toEqual([]);
      const posted = { persona: 'lena', place: GENERAL, text: 'Call the bank!', ping: { id: 'dana', name: 'Dana' } };
      expect(await after(MINUTE)).toMatchObject([posted]);
      expect(await after(MINUTE)).toEqual([]);
      expect(model.requests).toHaveLength(requests);

      model.reply = () => 'Well done.';
      expect(await say('done, they approved the loan')).toMatchObject([{ persona: 'lena' }]);
      expect(lastPrompt()).toContain('Call the bank!');
    });

    it("is on the space's clock, also across a change of the clocks", async () => {
      const { remind, run, store } = await setUp();
      await run('space timezone:Europe/Lisbon', { by: 'Admin' });
      expect(await remind('2027-03-28T09:00')).toContain('28 Mar 2027, 09:00');
      expect(await store.reminders.distinct('dueAt', {})).toEqual([Date.parse('2027-03-28T08:00:00Z')]);
    });

    it('survives a restart, and says so if it is late', async () => {
      const env = { COTERIE_DATA_DIR: scratchFolder(), ...store() };
      const first = await setUp(env);
      await first.remind('2027-03-27T13:00:00Z');
      await first.close();
      const { after } = await setUp(env);
      expect(await after(3 * DAY)).toMatchObject([{ text: expect.stringMatching(/^Call the bank! .*27 Mar/) }]);
    });

    it.each([true, false])('is posted once when a post fails, whether it landed: %s', async (landed) => {
      const { remind, after, chat, store } = await setUp();
      await remind('2027-03-27T13:00:00Z');
      chat.failures.push({ error: new PlatformError('unsure', 'Timed out.'), landed });
      expect([...(await after(HOUR)), ...(await after(MINUTE)), ...(await after(MINUTE))]).toHaveLength(1);
      expect(await store.reminders.count({})).toBe(0);
    });

    it('waits while the cast is off there', async () => {
      const { remind, after, run } = await setUp();
      await remind('2027-03-27T13:00:00Z');
      await run('channel off', { by: 'Admin' });
      expect(await after(HOUR)).toEqual([]);
      await run('channel named', { by: 'Admin' });
      expect(await after(HOUR)).toHaveLength(1);
    });

    it('is refused for a time that has passed or is none, and is not set twice', async () => {
      const { remind, run, store } = await setUp();
      expect(await remind('2027-03-26T09:00:00Z')).toContain('has passed');
      expect(await remind('tomorrow')).toContain('Invalid');
      expect(await remind('2027-04-31T09:00:00Z')).toContain('not a time');
      expect(await remind('2031-01-01T09:00:00Z')).toContain('days ahead');
      await remind('2027-03-28T09:00:00Z');
      expect(await remind('2027-03-28T09:00:00Z')).toContain('set already');
      await run('retry');
      expect(await store.reminders.count({})).toBe(1);
    });

    it('is listed and cancelled by its person alone', async () => {
      const { remind, run, after } = await setUp();
      await remind('2027-03-29T09:00:00Z', 'Second');
      await remind('2027-03-28T09:00:00Z', 'First');
      expect((await run('reminders cancel all', { by: 'Admin' })).text).toContain('no reminders');
      const { text, buttons } = await run('reminders');
      expect(text).toMatch(/1\. Sun.*First\n2\. Mon.*Second/);
      expect((await run('reminders cancel 3')).text).toContain('no such reminder');
      expect((await run(buttons![0]!.line)).text).toContain('First');
      expect((await run(buttons![0]!.line)).text).toContain('no such reminder');
      expect(await after(2 * DAY)).toMatchObject([{ text: expect.stringContaining('Second') }]);
    });

    it('is in a download, and is erased with its person or its message', async () => {
      const { remind, run, after, inbox } = await setUp();
      await remind('2027-03-28T09:00:00Z', 'For Dana');
      await remind('2027-03-28T09:00:00Z', 'For Sam', { by: 'Sam', id: 'sams' });
      await remind('2027-03-28T09:00:00Z', 'For Raj', { by: 'Raj' });
      expect((await run('privacy download')).files![0]!.content).toContain('For Dana');
      await run('forget confirm');
      await inbox.remove(GENERAL, 'sams');
      expect(await after(DAY)).toMatchObject([{ ping: { id: 'raj' } }]);
    });
  });
}
