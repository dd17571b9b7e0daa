import { describe, expect, it } from 'vitest';
import { callsTo, FULL_APP, GENERAL, reply, setUp, threadOf } from './harness.js';

describe('posting', () => {
  it('needs nothing but the one call, and keeps the key out of sight', async () => {
    const { slack, platform } = await setUp();
    await platform.post(GENERAL, { ...reply('taps the table', 'turn-7'), kind: 'action' });
    expect(slack.calls).toHaveLength(1);
    expect(slack.posts).toMatchObject([
      { username: 'Maya Chen', icon_url: 'https://example.com/maya.png', text: '_taps the table_' },
    ]);
    expect(JSON.stringify(slack.posts)).not.toContain('turn-7');
  });

  it('sends three posts at once and then one a second, counting a channel and its threads together', async () => {
    const { slack, platform } = await setUp();
    const thread = threadOf(slack.say({ text: 'root' }).ts);
    const start = Date.now();
    await Promise.all([
      platform.post(GENERAL, reply('first')),
      platform.post(thread, reply('in thread')),
      platform.announce(GENERAL, 'notice'),
      platform.post(GENERAL, reply('fourth')),
      platform.post(GENERAL, reply('fifth')),
      platform.post({ ...GENERAL, id: 'C0RANDOM' }, reply('elsewhere')),
    ]);
    const waits = slack.posts.filter(({ channel }) => channel === GENERAL.id).map(({ time }) => time - start);
    for (const [index, waited] of waits.entries()) expect(waited).toBeGreaterThanOrEqual((index - 2) * 990);
    expect(
      slack.posts
        .slice(4)
        .map(({ text }) => text)
        .sort(),
    ).toEqual(['fifth', 'fourth']);
  });

  it('waits out a 429', async () => {
    const { slack, platform } = await setUp();
    slack.failNext({ route: 'chat.postMessage', status: 429, retryAfter: 2 });
    await platform.post(GENERAL, reply('patient'));
    expect(slack.posts).toHaveLength(1);
    expect(slack.posts[0]!.time - slack.calls[0]!.time).toBeGreaterThanOrEqual(1990);
  });

  it('stops waiting when it is aborted or closed', async () => {
    const { slack, platform, adapter } = await setUp();
    slack.failNext({ route: 'chat.postMessage', status: 429, retryAfter: 600 });
    const abort = new AbortController();
    const aborted = platform.post(GENERAL, reply('aborted'), abort.signal);
    await slack.waitFor(() => slack.calls[0]?.error);
    abort.abort(new Error('lease lost'));
    await expect(aborted).rejects.toThrow('lease lost');
    await Promise.all([expect(platform.post(GENERAL, reply('closed'))).rejects.toThrow('stopped'), adapter.close()]);
    expect(slack.calls).toHaveLength(1);
  });

  it.each([{ status: 502 }, { error: 'internal_error' }, { error: 'fatal_error' }])(
    'is unsure after %j, and finds the post among its twins in a thread',
    async (failure) => {
      const { slack, platform } = await setUp('socket', { historyCap: 1 });
      const thread = threadOf(slack.say({ text: 'root' }).ts);
      await platform.post(thread, reply('Yes.', 'earlier'));
      slack.failNext({ route: 'chat.postMessage', afterCommit: true, ...failure });
      await expect(platform.post(thread, reply('Yes.'))).rejects.toMatchObject({ outcome: 'unsure' });
      expect(slack.posts).toHaveLength(2);
      expect(await platform.findPosts(thread, reply('Yes.'), Date.now())).toEqual([slack.posts[1]!.ts]);
      expect(await platform.findPosts(thread, reply('Yes.', 'never sent'), 0)).toEqual([]);
    },
  );

  it.each([{ status: 500 }, { error: 'missing_scope' }, { status: 429, retryAfter: 600 }])(
    'does not guess whether a post landed when history answers %j',
    async (failure) => {
      const { slack, platform } = await setUp();
      slack.failNext({ route: 'conversations.history', ...failure });
      await expect(platform.findPosts(GENERAL, reply('Yes.'), 0)).rejects.toMatchObject({ outcome: 'unsure' });
    },
  );

  it('says how to let the app into a channel', async () => {
    const { platform } = await setUp();
    await expect(platform.post({ ...GENERAL, id: 'C0OUTSIDE' }, reply('Hi.'))).rejects.toMatchObject({
      outcome: 'refused',
      message: expect.stringContaining('/invite'),
    });
  });

  it('falls back to text when Slack refuses the layout', async () => {
    const { slack, platform } = await setUp();
    slack.failNext({ route: 'chat.postMessage', error: 'invalid_blocks' });
    await platform.post(GENERAL, reply('**Go** <!here>'));
    expect(slack.posts).toMatchObject([{ text: '*Go* &lt;!here&gt;', blocks: [] }]);
  });
});

describe('the rest of the platform', () => {
  it('says when Slack will not remove a post', async () => {
    const { slack, platform } = await setUp();
    const id = await platform.post(GENERAL, reply('Oops.'));
    slack.failNext({ route: 'chat.delete', error: 'cant_delete_message' });
    expect(await platform.removePost(GENERAL, id)).toBe(false);
    expect(await platform.removePost(GENERAL, id)).toBe(true);
  });

  it('keeps 👀 on a message until the last persona is done, and never makes a post wait for it', async () => {
    const { slack, platform, adapter } = await setUp();
    const { ts } = slack.say({ text: 'Thoughts?' });
    const release = slack.holdNext('reactions.add');
    const [first, second] = [1, 2].map(() => platform.showTyping(GENERAL, reply('').persona, ts));
    await platform.post(GENERAL, reply('One.'));
    first!();
    first!();
    release();
    await slack.waitFor(() => slack.reactions[0]);
    await platform.post(GENERAL, reply('Two.'));
    expect(callsTo(slack, 'reactions.remove')).toEqual([]);
    second!();
    await adapter.close();
    expect(slack.reactions).toMatchObject([{ name: 'eyes', timestamp: ts, removed: true }]);
  });

  it('puts on no more 👀 while Slack holds up their removal, and removes none that it refused', async () => {
    const { slack, platform, adapter } = await setUp();
    const show = () => platform.showTyping(GENERAL, reply('').persona, slack.say({ text: 'Thoughts?' }).ts);
    slack.failNext({ route: 'reactions.add', status: 429, retryAfter: 600 });
    slack.failNext({ route: 'reactions.remove', status: 429, retryAfter: 600, times: 9 });
    const stops = Array.from({ length: 6 }, show);
    await expect.poll(() => callsTo(slack, 'reactions.add')).toHaveLength(6);
    for (const stop of stops) stop();
    await expect.poll(() => callsTo(slack, 'reactions.remove')).toHaveLength(5);
    show();
    await platform.post(GENERAL, reply('Yes.'));
    await adapter.close();
    expect([callsTo(slack, 'reactions.add').length, callsTo(slack, 'reactions.remove').length]).toEqual([6, 5]);
  });

  it('shows a notice to one person, and in a thread names commands as they work there', async () => {
    const { slack, platform } = await setUp();
    const { ts } = slack.say({ text: 'root' });
    await platform.notify(threadOf(ts), 'U0BOB', '**Try** `/coterie retry`');
    expect(slack.ephemerals).toMatchObject([
      { channel: GENERAL.id, thread_ts: ts, user: 'U0BOB', text: '*Try* `@Coterie /retry`' },
    ]);
    expect(slack.posts).toEqual([]);
  });

  it('opens a thread under a message of its own', async () => {
    const { slack, platform } = await setUp();
    const thread = await platform.openThread(GENERAL, 'Career <!here>', 'Go ahead.');
    const { ts } = slack.posts[0]!;
    expect(thread).toEqual(threadOf(ts));
    expect(slack.posts).toMatchObject([
      { text: '*Career &lt;!here&gt;*' },
      { text: expect.stringMatching(/^Go ahead\..*`@Coterie \/help`/s), thread_ts: ts },
    ]);
    expect(await platform.openThread(thread!, 'Deeper', 'No.')).toBeUndefined();
  });
});

it('names user groups by their handles', async () => {
  const { platform } = await setUp('socket', FULL_APP);
  expect(await platform.roleNames!(GENERAL)).toEqual(new Map([['S0MODS', 'mods']]));
});
