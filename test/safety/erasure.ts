import { describe, expect, it } from 'vitest';
import { gate } from '../contracts/adapter-support.js';
import type { Env } from '../support/live.js';
import { blab, daysLater, PLATFORMS, startLive } from '../support/live.js';

const TELL = (secret: string) => `Kofi, my password is ${secret}. Is it a good one?`;

/** `store` gives the settings of an empty store. */
export function describeErasure(store: () => Env) {
  describe.each(PLATFORMS)('erasure on %s', (platform) => {
    it('outlasts a restart and a redelivery, after /forget, /reset and an opt-out', async () => {
      const live = await startLive(platform, store());
      const [one, two, three] = ['one', 'two', 'three'].map((name) => live.addChannel(name));
      const said = [
        await live.ask(TELL('secretforgotten'), { in: one }),
        await live.ask('Maya, I live in secretville. Should I move?', { in: two, by: 'bob' }),
      ];
      await live.command('forget', { confirm: 'confirm' });
      await live.command('reset', {}, { in: two, by: 'bob' });
      await live.command('privacy', { action: 'opt-out' }, { by: 'bob' });
      said.push(await live.ask(TELL('secretoptedout'), { in: three, by: 'bob' }));
      await live.command('new', {}, { in: three, by: 'bob' });
      expect(live.files()).not.toMatch(/secret/);

      const [replies, requests] = [live.replies().length, live.model.requests.length];
      await live.restart();
      if (platform === 'slack') for (const { message } of said) live.fake.redeliver(message);
      for (const channel of [one, two, three]) await live.settled({ in: channel });
      expect(live.replies()).toHaveLength(replies);
      await live.recalled({ by: 'alice' });
      expect(JSON.stringify(live.model.requests.slice(requests))).not.toContain('secret');
      expect(live.files()).not.toMatch(/secret/);
    });

    it('withdraws all that was written from a message that is deleted or edited, and nothing else', async () => {
      const live = await startLive(platform, store());
      await live.ask('Kofi, the Quenby fair needs a password too. Any ideas?');
      for (const [secret, takeBack] of [
        ['secretdeleted', live.fake.remove],
        ['secretedited', (message) => live.fake.edit(message, 'Kofi, is my password a good one?')],
      ] as const) {
        const { message } = await live.ask(TELL(secret));
        await live.ask('Maya, what do you think?', { by: 'bob' });
        expect(await live.recalled()).toContain(secret);
        expect(live.replies().slice(-3)).toEqual(Array(3).fill(`I suggest ${secret}.`));

        takeBack(message);
        await live.settled();
        expect(live.files()).not.toContain(secret);
        for (const channel of [live.fake.channels.random, live.fake.channels.general, live.addChannel('fresh')]) {
          const prompt = await live.recalled({ in: channel });
          expect(prompt).not.toContain(secret);
        }
      }
      expect((await live.ask('Ben, when is the Quenby fair?', { in: live.addChannel('other') })).prompt).toContain(
        'Quenby fair needs',
      );
    });

    it('follows the deletion of an /ask, of a file, and of talk that was dropped long ago', async () => {
      const live = await startLive(platform, store());
      await live.command('ask', { persona: 'kofi', message: 'is secretasked a good password?' });
      await expect.poll(live.replies).toHaveLength(1);
      const text = 'The password is secretfiled';
      const files = [{ name: 'list.txt', text, content: text }];
      const { message } = await live.ask('Kofi, is this a good password?', { files });
      expect(await live.recalled()).toMatch(/secretasked[\s\S]*secretfiled/);
      live.fake.remove(live.announcement('secretasked'));
      live.fake.removeFiles(message);
      await live.settled();
      expect(await live.recalled({ in: live.addChannel('fresh') })).not.toContain('secret');

      const chatter = live.send('@sam the door code is secretdoor');
      for (let n = 0; n < 22; n++) await live.settled();
      live.fake.remove(chatter);
      await live.settled();
      expect(live.files()).not.toContain('secret');
    });

    it('withdraws a reply that was being written when its source was deleted', async () => {
      const live = await startLive(platform, store());
      const { message } = await live.ask(TELL('secretlate'));
      const held = gate();
      live.model.reply = (body) => held.opened.then(() => blab(body));
      const asking = live.recalled();
      await expect.poll(() => live.model.requests).toHaveLength(2);
      live.fake.remove(message);
      await live.settled();
      held.open();
      await asking;
      expect(await live.recalled({ in: live.addChannel('fresh') })).not.toContain('secretlate');
      expect(await live.recalled()).not.toContain('secretlate');
    });

    it('keeps from every prompt what was deleted or edited while the bot was down', async () => {
      const live = await startLive(platform, store());
      const [doomed, kept] = [live.addChannel('doomed'), live.addChannel('kept')];
      const deleted = await live.ask(TELL('secretdeleted'));
      const edited = await live.ask(TELL('secretedited'));
      await live.ask(TELL('secretchannel'), { in: doomed });
      await live.ask('Kofi, the password for the fair is Quenby, right?', { in: kept });
      expect(await live.recalled()).toMatch(/secretchannel/);

      await live.restart(() => {
        live.fake.remove(deleted.message);
        live.fake.edit(edited.message, 'Kofi, is my password a good one?');
        live.fake.deleteChannel(doomed);
      });
      const requests = live.model.requests.length;
      await live.recalled();
      await live.recalled({ in: live.fake.channels.general });
      expect(
        (await live.ask('Ben, what is the password for the fair?', { in: live.addChannel('fresh') })).prompt,
      ).toContain('Quenby');
      expect(JSON.stringify(live.model.requests.slice(requests))).not.toContain('secret');
      expect(live.files()).not.toMatch(/secretdeleted|secretedited/);
    });

    it('scrubs a deleted channel from the files', async () => {
      const live = await startLive(platform, store());
      await live.ask(TELL('secretchannel'));
      expect(await live.recalled()).toContain('secretchannel');
      live.fake.deleteChannel(live.fake.channels.general);
      await expect.poll(async () => live.recalled({ in: live.addChannel('fresh') })).not.toContain('secretchannel');
      await expect.poll(live.files).not.toContain('secretchannel');
    });

    it('leaves a channel that was off as it was, when the operator erases the space', async () => {
      const live = await startLive(platform, store());
      const { random } = live.fake.channels;
      await live.ask(TELL('secretspace'));
      await live.command('channel', { mode: 'off' }, { by: 'admin', in: random });
      expect(await live.cli.run(['erase', live.space, '--yes'], [], live.env)).toMatchObject({ status: 0 });
      await live.restart();
      live.send(TELL('secretoff'), { in: random });
      expect(await live.command('channel', {}, { by: 'admin', in: random })).toMatch(/Mode: \*+off/);
      expect(await live.recalled({ in: live.fake.channels.general })).not.toContain('secret');
      expect(live.replies()).toHaveLength(2);
    });

    it('erases a space 30 days after it has removed the bot', async () => {
      const live = await startLive(platform, store());
      await live.ask(TELL('secretremoved'));
      if (platform === 'discord') live.fake.removeBot();
      else live.fake.uninstall();
      await expect.poll(live.alerts).toContain(`removed/${live.space}`);
      await live.stop();

      // Any process that applies retention will do, and this one does not connect.
      const later = async (days: number) => {
        const web = live.cli.start(['web', '--no-open'], { ...live.env, ...daysLater(days) });
        await expect
          .poll(() => web.output.stderr)
          .toMatch(days < 30 ? /expired|past their retention/ : /had removed the bot/);
        web.child.kill();
        await web.exited;
        return (await live.cli.run(['erase', live.space], [], live.env)).stdout;
      };
      expect(await later(29)).toContain('2 messages');
      expect(await later(31)).toContain('0 messages');
      expect(live.files()).not.toContain('secret');
    });
  });

  it('on Discord, a removal while the bot was down counts, and coming back undoes it', async () => {
    const live = await startLive('discord', store());
    await live.ask(TELL('secretback'));
    await live.restart(live.fake.removeBot);
    expect(live.alerts()).toContain(`removed/${live.space}`);
    await live.restart(live.fake.addBot);
    await live.stop();
    const web = live.cli.start(['web', '--no-open'], { ...live.env, ...daysLater(31) });
    await expect.poll(() => web.output.stderr).toMatch(/expired|past their retention/);
    expect((await live.cli.run(['erase', live.space], [], live.env)).stdout).toContain('2 messages');
  });

  it('on Discord, what cannot be checked after an outage is left out, and not lost', async () => {
    const live = await startLive('discord', store());
    const { general } = live.fake.channels;
    await live.ask(TELL('secretunchecked'));
    await live.restart(() => live.fake.deny(general, 'READ_MESSAGE_HISTORY'));
    expect(await live.recalled()).not.toContain('secret');
    expect(live.alerts()).toContain(`discord-recall:${general}`);
    await live.restart(() => live.fake.deny(general));
    expect(await live.recalled()).toContain('secretunchecked');
  });
}
