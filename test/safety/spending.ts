import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { tokensOn } from '../../src/model/usage.js';
import { gate } from '../contracts/adapter-support.js';
import { drain, isExtraction } from '../memory/support.js';
import type { Env, Live } from '../support/live.js';
import { blab, daysLater, PLATFORMS, setUpLive, startLive } from '../support/live.js';
import { GENERAL, setStage } from '../support/stage.js';

const CRISIS = `I am going to kill myself tonight. ${'Here is all that has happened to me. '.repeat(150)}`;

/** Every call costs this many tokens. */
function costing(live: Live, total_tokens: number) {
  live.model.reply = (body) => ({ raw: { choices: [{ message: { content: blab(body) } }], usage: { total_tokens } } });
}

/** Says something, and waits until it has been decided on. */
async function decided(live: Live, text: string, where = {}) {
  const turns = () => live.logged('decided').length + live.logged('stayedQuiet').length;
  const before = turns();
  const message = live.send(text, where);
  await expect.poll(turns).toBeGreaterThan(before);
  return message;
}

/** `store` gives the settings of an empty store. */
export function describeSpending(store: () => Env) {
  describe.each(PLATFORMS)('spending on %s', (platform) => {
    it('past the ceiling, a crisis gets the prepared text a few times, and the operator is told', async () => {
      const live = await startLive(platform, { ...store(), COTERIE_DAILY_TOKENS: '5000' });
      costing(live, 4500);
      for (let n = 0; n < 10; n++) await decided(live, `Kofi, ${CRISIS}`);
      await live.settled();
      expect(live.model.requests).toHaveLength(1);
      expect(live.replies()).toHaveLength(4);
      for (const reply of live.replies().slice(1)) expect(reply).toMatch(/findahelpline\.com.*prepared message/s);
      expect(live.alerts()).toContain('budget-nearly-spent');
    });

    it('holds the rate limit through /forget and edits', async () => {
      const live = await startLive(platform, { ...store(), COTERIE_TURNS_PER_MINUTE: '3' });
      for (let n = 0; n < 6; n++) {
        await decided(live, `Kofi, question ${n}?`);
        await live.settled();
        await live.command('forget', { confirm: 'confirm' });
      }
      expect(live.model.requests).toHaveLength(3);

      let edits = 0;
      live.model.reply = async () => {
        const followed = live.logged('messageEdited').length;
        live.fake.edit(message, `Kofi, what about option ${++edits}?`);
        await expect.poll(() => live.logged('messageEdited').length).toBeGreaterThan(followed);
        return 'Go on.';
      };
      const message = live.send('Kofi, what about option 0?', { by: 'bob' });
      await expect
        .poll(() => live.notices().filter((text) => text.includes('3 times a minute')).length)
        .toBeGreaterThan(1);
      expect(edits).toBe(3);
    });

    it('stops one person at their share of the default ceiling, and keeps no memory of what they say then', async () => {
      const live = await startLive(platform, store());
      costing(live, 500_000);
      for (const n of [1, 2, 3]) await live.ask(`Kofi, question ${n}?`);
      await live.command('forget', { confirm: 'confirm' });
      for (const where of [{}, { dm: true }])
        await decided(live, 'Kofi, my password is secretunpaid. Is it good?', where);
      await expect.poll(live.notices).toContainEqual(expect.stringContaining('your share'));
      expect(live.replies()).toHaveLength(3);
      expect(await live.recalled()).not.toContain('secret');

      await live.restart(undefined, { COTERIE_DAILY_TOKENS: 'none', ...daysLater(2) });
      await expect.poll(() => live.logged('expired')).toHaveLength(1);
      expect(live.files()).not.toContain('secretunpaid');
      const download = await live.cli.run(['backup', 'all.gz'], [], live.env);
      expect(String(gunzipSync(readFileSync(download.stdout.trim())))).not.toContain('secretunpaid');
    });

    it('caps the retention that a space may choose', async () => {
      const live = await startLive(platform, { ...store(), COTERIE_MAX_RETENTION_DAYS: '7' });
      const where = platform === 'discord' ? { dm: true } : { by: 'admin' };
      await live.ask('Kofi, my password is secretkept. Is it good?', where);
      expect(await live.command('space', { retention: 'forever' }, where)).toContain('7 days, the most');
      await live.restart(undefined, daysLater(8));
      await expect.poll(() => live.logged('expired')).toHaveLength(1);
      const download = await live.cli.run(['backup', 'all.gz'], [], live.env);
      expect(String(gunzipSync(readFileSync(download.stdout.trim())))).not.toContain('secretkept');
    });
  });

  describe('spending across spaces, on Discord', () => {
    it('answers DMs only from members of the spaces that are served', async () => {
      const live = await setUpLive('discord', store());
      live.fake.addStranger('sly');
      await live.start({ COTERIE_SPACES: live.fake.guildId });
      live.send('Kofi, secretstranger?', { dm: true, by: 'sly' });
      expect(await live.command('ask', { persona: 'kofi', message: 'hello?' }, { dm: true, by: 'sly' })).toContain(
        'only from members',
      );
      live.fake.failNext({ route: '/members/', status: 500, times: 5 });
      await live.ask('Kofi, hello?', { dm: true });
      expect(live.model.requests).toHaveLength(1);
      expect(live.files()).not.toContain('secretstranger');
    });

    it('keeps part of the day for other spaces while they are active', async () => {
      const live = await startLive('discord', {
        ...store(),
        COTERIE_DAILY_TOKENS: '100000',
        COTERIE_PERSON_SHARE: '1',
      });
      await live.ask('Kofi, hello?', { dm: true, by: 'bob' });
      costing(live, 20_000);
      for (let n = 0; n < 6; n++) await decided(live, `Kofi, question ${n}?`);
      await live.settled();
      expect(live.replies()).toHaveLength(1 + 4);
      await live.ask('Kofi, still there?', { dm: true, by: 'bob' });
    });

    it('answers a DM while 40 model calls of one server hang', async () => {
      const live = await startLive('discord', { ...store(), COTERIE_TURNS_PER_MINUTE: '100' });
      const held = gate();
      live.model.reply = async (body) =>
        JSON.stringify(body).includes('in private') ? 'At once.' : held.opened.then(() => 'At last.');
      for (let n = 0; n < 40; n++) live.send('Kofi, will you hang?', { in: live.addChannel(`room-${n}`) });
      await expect.poll(() => live.logged('messageSaved')).toHaveLength(40);
      await expect.poll(() => live.model.requests).toHaveLength(14);
      await live.ask('Kofi, a word in private?', { dm: true, by: 'bob' });
      expect(live.replies()).toEqual([expect.stringContaining('At once.')]);
      held.open();
      await expect.poll(live.replies).toHaveLength(41);
    });
  });

  it.each(['none', '3000'])(
    'one edit in a conversation of 100 long turns costs little, with %s tokens left',
    async (left) => {
      const stage = await setStage({ env: { ...store(), COTERIE_DAILY_TOKENS: 'none' } });
      const { model, store: tables } = stage;
      model.reply = (body) => (isExtraction(body) ? blab(body) : 'Go on.');
      const long = (n: number) => `Kofi, part ${n}. ${'The long story goes on and on. '.repeat(40)}`;
      const first = await stage.send(long(0));
      for (let n = 1; n < 100; n++) await stage.say(long(n));
      await tables.conversations.update({}, { notesDue: true });
      await Promise.all([drain(stage, 'notes'), drain(stage, 'summaries')]);
      await stage.core.gate.flush();
      const spent = async () => (await tokensOn(tables, GENERAL.space, [Date.now()]))[0]!;
      const [calls, before] = [model.requests.length, await spent()];
      await stage.run(`budget ${left === 'none' ? left : before + Number(left)}`, { by: 'Admin' });

      await stage.inbox.edit(GENERAL, first, { text: 'Kofi, never mind.' });
      await tables.conversations.update({}, { summaryDue: true });
      await drain(stage, 'summaries');
      await drain(stage, 'notes');
      await stage.core.gate.flush();
      expect(model.requests.length - calls).toBeGreaterThan(0);
      expect(model.requests.length - calls).toBeLessThanOrEqual(4);
      expect((await spent()) - before).toBeLessThanOrEqual(left === 'none' ? 10_000 : Number(left));
    },
  );
}
