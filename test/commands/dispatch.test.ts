import { describe, expect, it } from 'vitest';
import { COMMANDS } from '../../commands/list.js';
import { actor, DM, GENERAL, setStage } from '../support/stage.js';

const call = (invocation, by = 'Dana') => ({
  id: 'call',
  place: GENERAL,
  actor: actor(by),
  at: Date.now(),
  invocation,
});

describe('any command', () => {
  it('is listed by help, with the platform’s prefix, and admin commands only for admins', async () => {
    const { run } = await setStage({ platform: { commandPrefix: '/coterie ' } });
    const [forDana, forAdmin] = [(await run('')).text, (await run('help', { by: 'Admin' })).text];
    for (const { name, access } of COMMANDS) {
      expect(forAdmin).toContain(`\`/coterie ${name}`);
      expect(forDana.includes(`\`/coterie ${name}`)).toBe(access === 'anyone');
    }
    expect((await run('help EXPORT')).text).toContain('`/coterie export json`');
    expect((await run('help persona')).text).toContain('`/coterie persona mute <persona>`');
  });

  it('answers a mistake with the cause and the usage, and tells nobody else', async () => {
    const { run, chat } = await setStage();
    expect((await run('exprot')).text).toContain('Did you mean "export"?');
    expect((await run('ask kofi')).text).toMatch(/"message" is missing[\s\S]*`\/ask <persona> <message>`/);
    expect((await run('ask kofy hello')).text).toContain('Did you mean "kofi"?');
    expect((await run('ask [a](https://example.com) hi')).text).toContain('\\[a\\]');
    expect((await run(`ask kofi ${'x'.repeat(40_001)}`)).text).toContain('40,000');
    expect((await run('x'.repeat(1_000_000))).text).toContain('40,000');
    expect([...chat.announcements, ...chat.posts]).toEqual([]);
  });

  it('holds parsed arguments to the same rules as typed ones', async () => {
    const { inbox } = await setStage();
    expect((await inbox.run(call({ name: 'rate', args: { score: '9' } }))).text).toContain('from 1 to 5');
    expect((await inbox.run(call({ name: 'export', args: { formt: 'md' } }))).text).toContain('Did you mean "format"');
  });

  it('checks permission at each call, for lines, buttons and forms alike', async () => {
    const { run, inbox, store } = await setStage();
    for (const { name, examples } of COMMANDS.filter(({ access }) => access === 'admin')) {
      expect((await run(examples.at(-1) ?? name)).text).toContain('is for admins');
    }
    const submitted = await inbox.run(call({ name: 'persona edit', args: { persona: 'kofi', name: 'Boss' } }));
    expect(submitted.text).toContain('is for admins');
    expect([await store.spaces.count({}), await store.channels.count({})]).toEqual([0, 0]);
  });

  it('leaves an ignored person their own data, and cannot lock out a manager', async () => {
    const { run } = await setStage();
    await run('budget ignore dana', { by: 'Admin' });
    expect((await run('ask kofi hello?')).text).toContain('ignore you');
    expect((await run('privacy')).text).toContain('90 days');
    expect((await run('forget confirm')).text).toContain('Erased');
    await run('budget ignore admin', { by: 'Admin' });
    expect((await run('budget unignore admin', { by: 'Admin' })).text).toContain('Saved');
  });

  it('says when the operator does not serve the space, or DMs', async () => {
    const elsewhere = await setStage({ policy: { spaces: ['another'] } });
    expect((await elsewhere.run('channel dedicated', { by: 'Admin' })).text).toContain('not switched it on here');
    expect((await elsewhere.run('forget confirm')).text).toContain('Erased');
    const noDms = await setStage({ policy: { dms: false } });
    expect((await noDms.run('cast', { place: DM })).text).toContain('in direct messages');
  });

  it('stores nothing where the mode is off', async () => {
    const { run, store } = await setStage();
    await run('channel off', { by: 'Admin' });
    for (const line of ['ask kofi hello?', 'roundtable tea', 'new career', 'style brainstorm', 'retry', 'why']) {
      expect((await run(line)).text).toContain('off in this channel');
    }
    expect([await store.messages.count({}), await store.conversations.count({})]).toEqual([0, 0]);
  });

  it('says that the store is down without saying where it is', async () => {
    const { inbox, store, folder, events } = await setStage();
    await store.database.close();
    const { text } = await inbox.run(call({ line: 'export' }));
    expect(text).toContain('cannot reach its database');
    expect(text).not.toContain(folder);
    expect(events.at(-1)?.name).toBe('commandFailed');
    expect(await inbox.suggest(call({ name: 'ask', args: {} }), 'persona', '')).toEqual([]);
  });

  it('completes personas, stages and categories, for those who may run it', async () => {
    const { inbox } = await setStage();
    const values = async (name, option, typed) =>
      (await inbox.suggest(call({ name, args: {} }), option, typed)).map(({ value }) => value);
    expect(await values('ask', 'persona', 'MENS')).toEqual(['kofi']);
    expect(await values('stage', 'to', 'gui')).toEqual(['guidance']);
    expect(await values('new', 'category', 'car')).toEqual(['career']);
    expect(await values('persona mute', 'persona', '')).toEqual([]);
  });

  it.each(['ask kofi should I move?', 'new', 'reset', 'retry'])('%j acts once if delivered twice', async (line) => {
    const { inbox, say, answer, chat } = await setStage();
    await say('Kofi, is it too late?');
    const effects = async () => {
      await inbox.run(call({ line }));
      await answer();
      return [chat.posts, chat.announcements, chat.threads].flat().length;
    };
    const first = await effects();
    expect(first).toBeGreaterThan(1);
    expect(await effects()).toBe(first);
  });
});

it.each([
  ['budget 200k', 'Daily cap: 200,000 tokens'],
  ['budget 2M', 'Daily cap: 2,000,000 tokens'],
  ['playbook canary anxious-planner 50%', '50% of conversations'],
  ['export Markdown', 'Here is the conversation'],
  ['memory remove #1', 'Removed.'],
  ['stage guidence', 'Did you mean "guidance"?'],
  ['playbook edit anxious-planner steps:guru gentel', 'Did you mean "gentle"?'],
])('understands "%s", or says what may be meant', async (line, answer) => {
  const { say, run } = await setStage();
  await say('Kofi, I live in Porto.', { by: 'Admin' });
  expect((await run(line, { by: 'Admin' })).text).toContain(answer);
});
