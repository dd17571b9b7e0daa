import { describe, expect, it } from 'vitest';
import { PERMISSION } from '../fakes/discord/world.js';
import type { Env, Live } from '../support/live.js';
import { setUpLive, startLive } from '../support/live.js';

const TELL = (secret: string) => `Kofi, my password is ${secret}. Is it a good one?`;
const VIEW = String(PERMISSION.VIEW_CHANNEL);

/** Signs in by a command's link, and reads the dashboard's API. */
async function dashboardOf(live: Live, by: string) {
  const [, token] = /sign-in\/(\w+)/.exec(await live.command('dashboard', {}, { by }))!;
  const headers = { origin: live.url(), 'content-type': 'application/json' };
  const signIn = await fetch(`${live.url()}/api/sign-in`, { method: 'POST', headers, body: JSON.stringify({ token }) });
  const cookie = signIn.headers.get('set-cookie')!.split(';')[0]!;
  return async (page: string): Promise<any> =>
    (await fetch(`${live.url()}/api/${page}`, { headers: { ...headers, cookie } })).json();
}

/** `store` gives the settings of an empty store. */
export function describeAudience(store: () => Env) {
  describe('the audience on Slack', () => {
    it('of a command is as narrow as a message’s, where a channel has just been shared or cannot be looked up', async () => {
      const live = await startLive('slack', store());
      await live.ask(TELL('secretworkspace'));
      await live.command('memory', { action: 'fact', text: 'My safe is secretnote' });
      async function askByCommand(channel: string) {
        const [requests, replies] = [live.model.requests.length, live.replies().length];
        await live.command('ask', { persona: 'lena', message: 'what was the password?' }, { in: channel });
        await expect.poll(() => live.replies().length).toBeGreaterThan(replies);
        return JSON.stringify(live.model.requests.slice(requests));
      }
      const [open, shared, unknown] = ['open', 'shared', 'unknown'].map((name) => live.addChannel(name));
      for (const channel of [open, shared, unknown]) await live.settled({ in: channel });

      live.fake.shareExternally(shared);
      expect(await askByCommand(shared)).not.toContain('secret');
      expect(await live.command('memory', {}, { in: shared })).not.toContain('secret');
      live.fake.failNext({ route: 'conversations.info', error: 'internal_error' });
      expect(await askByCommand(unknown)).not.toContain('secret');
      expect(await askByCommand(open)).toContain('secretworkspace');
      expect(await live.command('memory', {}, { in: open })).toContain('secretnote');
    });

    it('includes guests, whoever asks, and they hear nothing of other channels', async () => {
      const live = await startLive('slack', store());
      const withGuest = live.addChannel('with-guest');
      await live.ask(TELL('secretworkspace'));
      live.fake.addGuest('gus', [withGuest]);
      await live.ask('Kofi, the password for the fair is Quenby, right?', { in: withGuest, by: 'gus' });
      for (const where of [
        { in: withGuest, by: 'gus' },
        { in: withGuest, by: 'alice' },
        { dm: true, by: 'gus' },
      ]) {
        expect(await live.recalled(where)).not.toContain('secret');
      }
      expect(await live.recalled({ dm: true })).toMatch(/secretworkspace/);
      expect((await live.ask('Ben, what is the password for the fair?')).prompt).toContain('Quenby');
    });
  });

  describe('the audience on Discord', () => {
    it('of an age-restricted channel is only other such channels', async () => {
      const live = await startLive('discord', store());
      const [adult, other] = [live.addChannel('adult'), live.addChannel('other')];
      for (const channel of [adult, other]) live.fake.updateChannel(channel, { nsfw: true });
      await live.ask(TELL('secretadult'), { in: live.fake.createThread(adult) });
      expect(await live.recalled()).not.toContain('secret');
      await live.ask(TELL('secretopen'));
      const prompt = await live.recalled({ in: other });
      for (const secret of ['secretadult', 'secretopen']) expect(prompt).toContain(secret);
    });

    it('is shared by channels with the same readers, on a server that hides everything behind a role', async () => {
      const live = await setUpLive('discord', store());
      const { fake } = live;
      fake.addRole('Member', ['VIEW_CHANNEL'], ['alice', 'bob', 'bot']);
      const staffRole = fake.addRole('Staff', [], ['alice']);
      fake.member('bob').roles.push(fake.roles.manager.id);
      fake.closeServer();
      const [staff, lounge] = [live.addChannel('staff'), live.addChannel('lounge')];
      const permission_overwrites = [
        { id: fake.guildId, type: 0, allow: '0', deny: VIEW },
        { id: staffRole, type: 0, allow: VIEW, deny: '0' },
      ];
      fake.updateChannel(staff, { permission_overwrites });
      await live.start();

      await live.ask(TELL('secretstaff'), { in: staff });
      await live.ask(TELL('secretmembers'));
      // A new role changes who reads every channel, and all alike.
      fake.addRole('Booster', ['VIEW_CHANNEL']);
      const prompt = await live.recalled();
      expect(prompt).toContain('secretmembers');
      expect(prompt).not.toContain('secretstaff');

      const [owner, manager] = [await dashboardOf(live, 'admin'), await dashboardOf(live, 'bob')];
      const names = async (read) => (await read('channels')).channels.map(({ name }) => name).sort();
      expect(await names(owner)).toEqual(['forum', 'general', 'lounge', 'random', 'staff']);
      expect(await names(manager)).toEqual(['forum', 'general', 'lounge', 'random']);
      const decisions = JSON.stringify(await manager('decisions'));
      expect(decisions).toContain('secretmembers');
      expect(decisions).not.toContain('secretstaff');

      // Opening a channel does not publish what was said in it before.
      fake.updateChannel(staff, { permission_overwrites: [] });
      expect(await live.recalled({ in: lounge })).not.toContain('secretstaff');
    });
  });
}
