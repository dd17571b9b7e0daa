import { describe, expect, it } from 'vitest';
import type { Form } from '../../src/domain/command.js';
import { gate } from '../contracts/adapter-support.js';
import { BOT, callsTo, FULL_APP, GENERAL, listening, MODES, threadOf } from './harness.js';

const FORM: Form = {
  title: 'Edit Professor Bartholomew Okafor',
  command: 'persona edit',
  args: { persona: 'bart' },
  fields: [
    { name: 'voice', label: 'Voice', value: 'Dry & <brief>', long: true, required: true },
    { name: 'aliases', label: 'Aliases', value: 'Prof' },
    { name: 'topics', label: 'Topics', value: '' },
  ],
};

describe.each(MODES)('commands (%s)', (mode) => {
  it('acknowledges before the answer is ready, and answers where the app is not a member', async () => {
    const { slack, inbox } = await listening(mode);
    const store = gate();
    inbox.answer = () => store.opened.then(() => ({ text: '**Done**' }));
    const command = slack.command({ name: 'coterie', text: 'budget ignore <@U0BOB|bob>', channelId: 'C0OUTSIDE' });
    await slack.waitFor(() => command.ack);
    store.open();
    await expect.poll(() => command.responses).toMatchObject([{ text: '*Done*', response_type: 'ephemeral' }]);
    expect(inbox.calls).toMatchObject([{ invocation: { line: 'budget ignore <@U0BOB>' } }]);
  });

  it('runs a mention with a slash once, and answers in its thread', async () => {
    const { slack, inbox, listener, settled } = await listening(mode);
    const { ts } = slack.say({ text: `${BOT} export` });
    slack.redeliver(slack.say({ text: `${BOT} /export json`, threadTs: ts }), { newEventId: true });
    await settled();
    await listener.close();
    expect(inbox.calls).toMatchObject([{ place: threadOf(ts), invocation: { line: 'export json' } }]);
    expect(slack.ephemerals).toMatchObject([{ user: 'U0ALICE', thread_ts: ts, text: 'Noted.' }]);
    expect(new Set(inbox.received.map(({ text }) => text))).toEqual(new Set(['export']));
  });

  it("runs a button's line in the same thread, as whoever pressed it", async () => {
    const { slack, inbox } = await listening(mode);
    inbox.answer = async () => ({ text: 'Sure?', buttons: [{ label: 'Erase', line: 'forget confirm', danger: true }] });
    const { ts } = slack.say({ text: 'root' });
    slack.say({ text: `${BOT} /forget`, threadTs: ts });
    slack.click({ message: await slack.waitFor(() => slack.ephemerals[0]), label: 'Erase', user: 'bob' });
    await expect.poll(() => slack.ephemerals[1]).toMatchObject({ user: 'U0BOB', thread_ts: ts });
    expect(inbox.calls[1]).toMatchObject({
      place: threadOf(ts),
      actor: { id: 'U0BOB' },
      invocation: { line: 'forget confirm' },
    });
  });

  it('opens a form, and runs its command with what was entered', async () => {
    const { slack, inbox } = await listening(mode, { triggerLifeMs: 60_000 });
    inbox.answer = async ({ invocation }) =>
      'line' in invocation ? { text: 'Editing.', form: FORM } : { text: 'Saved.' };
    const command = slack.command({ name: 'coterie', text: 'persona edit bart', user: 'admin' });
    await slack.waitFor(() => command.responses[0]);
    const submission = slack.submit({ view: slack.views[0]!, values: { aliases: '' }, user: 'admin' });
    await expect.poll(() => command.responses.at(-1)!.text).toBe('Saved.');
    await slack.waitFor(() => submission.ack);
    expect(inbox.calls[1]).toMatchObject({
      place: GENERAL,
      invocation: { name: 'persona edit', args: { persona: 'bart', voice: 'Dry & <brief>', aliases: '', topics: '' } },
    });
  });
});

describe('answers', () => {
  it('offers a form by a button once the trigger has run out', async () => {
    const { slack, inbox } = await listening('socket', { triggerLifeMs: 60_000 });
    inbox.answer = async () => ({ text: 'Editing.', form: FORM });
    slack.failNext({ route: 'views.open', error: 'expired_trigger_id' });
    slack.command({ name: 'coterie', text: 'persona edit bart' });
    slack.click({ message: await slack.waitFor(() => slack.responses[0]), label: FORM.title });
    await expect.poll(() => slack.views).toHaveLength(1);
    expect(inbox.calls).toHaveLength(1);
  });

  it('offers no form that would cut a value short', async () => {
    const { slack, inbox } = await listening();
    const fields = [{ name: 'voice', label: 'Voice', value: 'a'.repeat(3500) }];
    inbox.answer = async () => ({ text: 'Or type it.', form: { ...FORM, fields } });
    slack.command({ name: 'coterie', text: 'persona edit bart' });
    await expect.poll(() => slack.responses[0]?.text).toMatch(/Or type it.*3000 characters/s);
    expect(callsTo(slack, 'views.open')).toEqual([]);
  });

  it('goes on ephemerally after five responses, with the buttons last', async () => {
    const { slack, inbox } = await listening();
    const paragraphs = Array.from({ length: 7 }, (_, index) => `${index}${' word'.repeat(500)}`);
    inbox.answer = async () => ({ text: paragraphs.join('\n\n'), buttons: [{ label: 'More', line: 'help' }] });
    slack.command({ name: 'coterie' });
    await expect.poll(() => [...slack.responses, ...slack.ephemerals].map(({ text }) => text)).toEqual(paragraphs);
    expect(slack.responses).toHaveLength(5);
    expect(slack.ephemerals[1]!.blocks.at(-1).type).toBe('actions');
  });

  it('answers ephemerally when the response URL has expired', async () => {
    const { slack } = await listening('socket', { responseUrlLifeMs: 0 });
    slack.command({ name: 'coterie' });
    await expect.poll(() => slack.ephemerals).toMatchObject([{ text: 'Noted.', user: 'U0ALICE' }]);
  });

  it('sends files by DM, and says so or says why not', async () => {
    const { slack, inbox } = await listening();
    inbox.answer = async () => ({ text: 'Exported.', files: [{ name: 'talk.md', content: 'Café <!channel>' }] });
    slack.command({ name: 'coterie', text: 'export' });
    await expect.poll(() => slack.responses[0]?.text).toContain('direct messages');
    expect(slack.files).toMatchObject([{ channel: 'D0ALICE', text: 'Café <!channel>', initial_comment: undefined }]);

    slack.failNext({ route: 'files.getUploadURLExternal', error: 'file_uploads_disabled' });
    slack.command({ name: 'coterie', text: 'export' });
    await expect.poll(() => slack.responses[1]?.text).toMatch(/could not be sent.*file_uploads_disabled/);
    expect(inbox.received).toEqual([]);
  });
});

describe('rights', () => {
  it('are asked for at every call, and withheld when in doubt', async () => {
    const { slack, inbox } = await listening('socket', FULL_APP);
    const actorNow = async () => {
      const command = slack.command({ name: 'coterie', user: 'bob' });
      await slack.waitFor(() => command.responses[0]);
      return inbox.calls.at(-1)!.actor;
    };
    expect(await actorNow()).toEqual({ id: 'U0BOB', name: 'bob', managesSpace: false, roles: ['S0MODS'] });
    slack.users.bob.is_admin = true;
    expect((await actorNow()).managesSpace).toBe(true);
    slack.failNext({ route: 'users.info' });
    expect(await actorNow()).toMatchObject({ name: 'bob', managesSpace: false });
    slack.users.bob.team_id = 'T0PARTNER';
    expect((await actorNow()).managesSpace).toBe(false);
  });
});
