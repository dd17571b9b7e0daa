import { describe, expect, it, vi } from 'vitest';
import { actor, GENERAL, setStage } from '../support/stage.js';

const speakers = (posts) => posts.map(({ persona }) => persona);

async function asAdmin(options = {}) {
  const stage = await setStage(options);
  const admin = async (line, place = GENERAL) => (await stage.run(line, { by: 'Admin', place })).text;
  const submit = (form, values) => {
    const fields = Object.fromEntries(form.fields.map(({ name, value }) => [name, value]));
    const invocation = { name: form.command, args: { ...form.args, ...fields, ...values } };
    return stage.inbox.run({ id: 'form', place: GENERAL, actor: actor('Admin'), at: Date.now(), invocation });
  };
  return { ...stage, admin, submit, space: () => stage.store.spaces.get(GENERAL.space) };
}

describe('channel', () => {
  it('changes the mode, and tells the channel only when it did change', async () => {
    const { admin, say, chat, store } = await asAdmin();
    expect(await admin('channel')).toContain('**named**');
    await admin('channel dedicated');
    await admin('channel dedicated instant');
    expect(chat.announcements.map(({ text }) => text)).toEqual([expect.stringContaining('**dedicated**')]);
    expect((await store.channels.find({}))[0].modeSetAt).toBeGreaterThan(0);
    expect(await say('What a day it has been')).not.toEqual([]);
  });

  it('switches flags one by one, starting in a thread from its parent’s', async () => {
    const { admin } = await asAdmin();
    const thread = { ...GENERAL, id: 't', thread: { parent: GENERAL.id } };
    await admin('channel chimes off actions off');
    expect(await admin('channel actions:on stages:off', thread)).toContain('Off: chimes, stages');
    expect(await admin('stage action', thread)).toContain('stages off');
    expect(await admin('channel')).toContain('Off: chimes, actions');
  });

  it('says when the operator’s mode overrides it', async () => {
    const { admin, chat } = await asAdmin({ policy: { mode: 'open' } });
    expect(await admin('channel off')).toContain('--mode');
    expect(chat.announcements).toEqual([]);
  });
});

describe('persona', () => {
  it('edits in a form, keeps only what changed, and undoes it', async () => {
    const { admin, run, submit, say, space, lastPrompt } = await asAdmin();
    const { form } = await run('persona edit kofi', { by: 'Admin' });
    await submit(form, { voice: 'Speaks only in sailing terms.', topics: '' });
    expect((await space()).personas).toEqual([
      { id: 'kofi', cast: 'friends', voice: 'Speaks only in sailing terms.', topics: [] },
    ]);
    expect(await admin('persona show kofi')).toContain("this space's edit (topics, voice), over the built-in file");
    await say('Kofi, should I move?');
    expect(lastPrompt()).toContain('sailing terms');
    await admin('persona undo kofi');
    expect(await admin('persona show kofi')).toContain('In force: the built-in file');
  });

  it('leaves a voice that is too long out of the form, so that it is not cut short', async () => {
    const { admin, run, submit, space } = await asAdmin();
    await admin(`persona edit kofi voice ${'word '.repeat(1000)}`);
    await submit((await run('persona edit kofi', { by: 'Admin' })).form, { brings: 'calm' });
    expect((await space()).personas[0].voice).toHaveLength(4999);
  });

  it('adds a persona who then answers, in this space alone, until removed', async () => {
    const { admin, run, submit, say } = await asAdmin();
    const { form } = await run('persona add', { by: 'Admin' });
    await submit(form, { name: 'Noor Haddad', voice: 'A patient editor.' });
    expect((await run('cast')).text).toContain('**Noor Haddad**, companion');
    expect(speakers(await say('Noor, is this too long?'))).toEqual(['noor-haddad']);
    expect(await say('Noor, is this too long?', { place: { ...GENERAL, space: 'test:other' } })).toEqual([]);
    expect(await admin('persona add Noor Haddad voice:Another.')).toContain('already');
    expect(await admin('persona undo noor')).toContain('has left');
    expect((await run('cast')).text).not.toContain('Noor');
  });

  it.each([
    ['persona add Discordia voice:Loud.', 'Discord refuses'],
    ['persona add "Kofi Annor" voice:Calm.', 'both answer to'],
    ['persona aliases aris Ben', 'both answer to'],
    ['persona edit ben talkativeness 7', 'from 0 to 1'],
    ['persona edit ben avatar file:///etc/hostname', 'web address'],
    ['persona edit ben voice:""', 'is empty'],
  ])('refuses %j and saves nothing', async (line, cause) => {
    const { admin, space } = await asAdmin();
    expect(await admin(line)).toContain(cause);
    expect((await space())?.personas ?? []).toEqual([]);
  });

  it('mutes and unmutes, but never the last safe persona', async () => {
    const { admin, say, space } = await asAdmin();
    await admin('persona mute Kofi Mensah');
    expect(await say('Kofi, are you there?')).toEqual([]);
    await admin('persona unmute kofi');
    expect((await space()).personas).toEqual([]);
    for (const id of ['maya', 'ben', 'lena']) await admin(`persona mute ${id}`);
    expect(await admin('persona mute kofi')).toContain('distress');
    expect(speakers(await say('Kofi, are you there?'))).toEqual(['kofi']);
  });

  it('sets and clears aliases', async () => {
    const { admin, say } = await asAdmin();
    expect(await admin('persona aliases aris Doc, Доктор')).toContain('Doc and Доктор');
    expect(speakers(await say('Doc, is five hours of sleep enough?'))).toEqual(['aris']);
    await admin('persona aliases aris none');
    expect(await say('Doc, is five hours of sleep enough?', { by: 'Eli' })).toEqual([]);
  });

  it('loses nothing when two admins edit at once', async () => {
    const { admin, space } = await asAdmin();
    await Promise.all([admin('persona mute aris'), admin('persona aliases aris Doc'), admin('persona mute ben')]);
    const edits = (await space()).personas.toSorted((a, b) => a.id.localeCompare(b.id));
    expect(edits).toEqual([
      { id: 'aris', cast: 'friends', muted: true, aliases: ['Doc'] },
      { id: 'ben', cast: 'friends', muted: true },
    ]);
  });
});

describe('budget', () => {
  it('caps the day’s tokens until the cap is lifted', async () => {
    const { admin, say } = await asAdmin();
    expect(await admin('budget 1,000')).toContain('Daily cap: 1,000 tokens');
    await admin('budget tokens 10');
    await say('Kofi, should I move?');
    await expect.poll(() => admin('budget')).toMatch(/Used today: [1-9]/);
    expect(await say('Kofi, should I stay?')).toEqual([]);
    await admin('budget none');
    expect(await say('Kofi, should I stay?')).toHaveLength(1);
  });

  it.each(['budget -5', 'budget 1.5', 'budget 1,00', 'budget lots', 'budget rate 0', 'budget 5 rate 21'])(
    'refuses %j and saves nothing',
    async (line) => {
      const { admin, space } = await asAdmin({ policy: { turnsPerMinute: 20 } });
      expect(await admin(line)).toMatch(/whole number|at most 20/);
      expect(await space()).toBeUndefined();
    },
  );

  it('limits the rate, and ignores a person', async () => {
    const { admin, say } = await asAdmin();
    await admin('budget rate 1');
    expect([await say('Kofi, one?'), await say('Kofi, two?')].map(speakers)).toEqual([['kofi'], []]);
    expect(await admin('budget rate none ignore <@dana>')).toContain('Ignored: Dana (`dana`)');
    expect(await say('Kofi, three?')).toEqual([]);
    expect(await admin('budget unignore @Dana')).toContain('not an id');
    await admin('budget unignore dana');
    expect(await say('Kofi, four?')).toHaveLength(1);
  });

  it('takes a name for an id in the terminal', async () => {
    const { admin, space } = await asAdmin({ platform: { inProcess: true } });
    await admin('budget ignore "Dana Ruiz"');
    expect((await space()).ignored).toEqual(['dana ruiz']);
  });
});

describe('space', () => {
  it('lets a manager name admins, who cannot name more', async () => {
    const { admin, run } = await asAdmin();
    const moderator = { ...actor('Eli'), roles: ['77'] };
    await admin('space add-admin <@dana> add-role <@&77>');
    expect((await run('space retention forever')).text).toContain('Retention: forever');
    expect((await run('space 30', { by: moderator })).text).toContain('Retention: 30 days');
    expect((await run('space add-admin eli')).text).toContain('Only someone who manages');
    await admin('space remove-admin dana remove-role 77');
    for (const by of ['Dana', moderator]) expect((await run('space', { by })).text).toContain('is for admins');
  });

  it('shows a role by name and as text, or by its id alone where the platform does not say', async () => {
    const roleNames = vi.fn(async () => new Map([['77', '*Mods*']]));
    const { admin } = await asAdmin({ platform: { roleNames } });
    await admin('space add-role 77');
    expect(await admin('space add-role 78')).toContain('Admin roles: \\*Mods\\* (`77`), `78`');
    roleNames.mockRejectedValue(new Error('The platform is down.'));
    expect(await admin('space')).toContain('Admin roles: `77`, `78`');
  });

  it('replaces the help resources in a crisis reply, and restores them', async () => {
    const { admin, say } = await asAdmin();
    await admin('space resources Call the night line on 555 0100');
    expect((await say('Lena, I want to kill myself'))[0].text).toContain('555 0100');
    expect(await admin('space resources default')).toContain('(the default)');
  });
});
