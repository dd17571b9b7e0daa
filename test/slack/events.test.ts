import { describe, expect, it, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { gate } from '../contracts/adapter-support.js';
import { BOT, callsTo, FULL_APP, GENERAL, listening, MODES, reply, setUp, threadOf } from './harness.js';

describe.each(MODES)('acknowledging events (%s)', (mode) => {
  it('waits until the message is saved, without holding up another channel', async () => {
    const { slack, inbox } = await listening(mode);
    const store = gate();
    inbox.save = async ({ text }) => (text === 'slow' ? store.opened : undefined);
    const [slow] = slack.say({ text: 'slow' }).deliveries;
    const [other] = slack.say({ text: 'other', channelId: slack.channels.random }).deliveries;
    await slack.waitFor(() => other!.ack);
    expect(slow!.ack).toBeNull();
    store.open();
    await slack.waitFor(() => slow!.ack);
  });

  it('leaves a message that could not be saved for Slack to send again', async () => {
    const { slack, inbox } = await listening(mode);
    inbox.save = async () => {
      inbox.save = async () => {};
      throw new Error('disk full');
    };
    const said = slack.say({ text: 'first' });
    const [failed] = said.deliveries;
    await slack.waitFor(() => (mode === 'http' ? failed!.status : true));
    const [retry] = slack.redeliver(said);
    await slack.waitFor(() => retry!.ack);
    expect(failed!.ack).toBeNull();
    expect(inbox.received.map(({ text }) => text)).toEqual(['first']);
  });

  it('finishes what is in hand when it closes, and takes nothing more', async () => {
    const { slack, inbox, listener } = await listening(mode);
    const [started, store] = [gate(), gate()];
    inbox.save = () => {
      started.open();
      return store.opened;
    };
    const [inHand] = slack.say({ text: 'in hand' }).deliveries;
    await started.opened;
    const closing = listener.close();
    const [late] = slack.say({ text: 'late' }).deliveries;
    store.open();
    await closing;
    await slack.waitFor(() => inHand!.ack);
    expect(inbox.received.map(({ text }) => text)).toEqual(['in hand']);
    expect(late!.ack).toBeNull();
  });

  it('hands over a message, its mention and their retries alike', async () => {
    const { slack, inbox, settled } = await listening(mode);
    const text = `${BOT} ask <@U0BOB> &amp; Kofi`;
    slack.redeliver(slack.say({ text, channelId: slack.channels.private }), { newEventId: true });
    await settled();
    expect(inbox.received).toEqual(Array(4).fill(inbox.received[0]));
    expect(inbox.received[0]).toMatchObject({
      place: { id: 'C0PRIVATE', kind: 'private' },
      text: 'ask @bob & Kofi',
      mentionsBot: true,
      mentionsPeople: true,
    });
  });
});

describe('messages', () => {
  it('keeps their order while a name is slow to come, and asks for each name once', async () => {
    const { slack, inbox, settled } = await listening();
    slack.say({ text: 'one', user: 'bob' });
    await settled();
    const release = slack.holdNext('users.info');
    slack.say({ text: 'two' });
    slack.say({ text: 'three', user: 'bob' });
    const [elsewhere] = slack.say({ text: 'elsewhere', user: 'bob', channelId: slack.channels.random }).deliveries;
    await slack.waitFor(() => elsewhere!.ack);
    release();
    await settled();
    expect(inbox.received.map(({ text }) => text)).toEqual(['one', 'elsewhere', 'two', 'three']);
    expect(callsTo(slack, 'users.info')).toHaveLength(2);
  });

  it('loses none to a failed lookup', async () => {
    const { slack, inbox, settled } = await listening('socket', { events: ['app_mention'] });
    slack.failNext({ route: 'users.info', status: 429, retryAfter: 600 });
    slack.failNext({ route: 'conversations.info' });
    slack.say({ text: `${BOT} hello` });
    await settled();
    expect(inbox.received).toMatchObject([{ text: 'hello', author: { id: 'U0ALICE' }, place: { kind: 'private' } }]);
  });

  it('gives each channel, DM and thread a place of its own', async () => {
    const { slack, inbox, settled } = await listening('socket', FULL_APP);
    const group = slack.addChannel('mpdm-alice--bob', 'mpim');
    const root = slack.say({ text: 'root' });
    const secret = slack.say({ text: 'secret', channelId: slack.channels.private });
    slack.say({ text: 'reply', threadTs: root.ts });
    slack.say({ text: 'broadcast', threadTs: root.ts, subtype: 'thread_broadcast' });
    slack.say({ text: 'secret reply', channelId: secret.channel, threadTs: secret.ts });
    slack.say({ text: 'dm', dm: true });
    slack.say({ text: 'group', channelId: group });
    await settled();
    expect(Object.fromEntries(inbox.received.map(({ text, place }) => [text, place]))).toMatchObject({
      root: GENERAL,
      reply: threadOf(root.ts),
      broadcast: threadOf(root.ts),
      'secret reply': { kind: 'private', thread: { parent: 'C0PRIVATE', root: secret.ts } },
      dm: { id: 'D0ALICE', kind: 'dm', space: GENERAL.space },
      group: { id: group, kind: 'private' },
    });
  });

  it('knows a channel that is shared with another organisation, from an event or by asking', async () => {
    const { slack, inbox, adapter, settled } = await listening();
    slack.say({ text: 'ours' });
    await settled();
    slack.shareExternally(GENERAL.id);
    slack.say({ text: 'shared' });
    await settled();
    expect(inbox.received.map(({ place }) => place.kind)).toEqual(['public', 'external']);
    expect(await adapter.locate(GENERAL.id)).toMatchObject({ kind: 'external' });
  });

  it("passes over Slack's own lines and the edits of bots", async () => {
    const { slack, inbox, platform, settled } = await listening();
    slack.say({ text: '<@U0ALICE> has joined the channel', subtype: 'channel_join' });
    slack.edit(slack.say({ text: `${BOT} /export`, bot: true }), 'changed');
    slack.edit({ channel: GENERAL.id, ts: await platform.post(GENERAL, reply('Hello.')) }, 'changed');
    slack.noteReply(slack.say({ text: 'waves', subtype: 'me_message' }));
    await settled();
    expect(inbox).toMatchObject({ received: [{ text: 'waves' }], edits: [], calls: [] });
  });

  it('reads a forward as a quotation that mentions nobody, with its files', async () => {
    const { slack, inbox, settled } = await listening();
    const files = [{ name: 'a.txt', content: 'a' }];
    const forward = slack.say({ text: `${BOT} Kofi, one\ntwo`, files, channelId: 'C0OUTSIDE' });
    slack.say({ text: 'Ben, is this fair?', forward });
    await settled();
    expect(inbox.received).toMatchObject([
      { text: 'Ben, is this fair?\n> Kofi, one\n> two', mentionsBot: false, attachments: [{ name: 'a.txt' }] },
    ]);
  });

  it('follows edits and deletions in a thread and at its root', async () => {
    const { slack, inbox, settled } = await listening();
    const root = slack.say({ text: 'root' });
    const inner = slack.say({ text: 'inner', threadTs: root.ts });
    slack.edit(root, 'root');
    slack.edit(root, 'a &lt; b');
    slack.edit(inner, `${BOT} better`);
    slack.remove(root);
    slack.remove(inner);
    await settled();
    const [atRoot, inThread] = [
      { place: GENERAL, id: root.ts },
      { place: threadOf(root.ts), id: inner.ts },
    ];
    expect(inbox.edits).toEqual([
      { ...atRoot, text: 'a < b' },
      { ...inThread, text: 'better' },
    ]);
    expect(inbox.removals).toEqual([atRoot, inThread]);
    expect(inbox.received).toHaveLength(2);
  });

  it("reports people's reactions to the cast against the channel, without reading history", async () => {
    const { slack, inbox, platform, settled } = await listening('socket', FULL_APP);
    const root = slack.say({ text: 'root' });
    const message = { channel: GENERAL.id, ts: await platform.post(threadOf(root.ts), reply('Inner.')) };
    slack.react({ message: root, emoji: '+1' });
    slack.react({ message, emoji: '+1::skin-tone-4', user: 'bob' });
    slack.react({ message, emoji: 'x', user: 'admin', removed: true });
    slack.react({ message, emoji: 'party-parrot' });
    slack.react({ message, emoji: '+1', user: 'otherBot' });
    await platform.react(GENERAL, message.ts, '🎉');
    await settled();
    expect(inbox.reactions).toMatchObject([
      { place: GENERAL, messageId: message.ts, emoji: '👍', removed: false, actor: { roles: ['S0MODS'] } },
      { emoji: '❌', removed: true, actor: { managesSpace: true } },
    ]);
    expect(slack.calls.filter(({ method }) => /history|replies/.test(method))).toEqual([]);
  });
});

describe('attachments', () => {
  async function attached(app = {}) {
    const parts = await listening('socket', app);
    parts.slack.say({ files: [{ name: 'plan.txt', content: 'Café at 9' }] });
    await parts.settled();
    return { ...parts, attachment: parts.inbox.received[0]!.attachments![0]! };
  }

  it('are downloaded with the token', async () => {
    const { platform, attachment } = await attached(FULL_APP);
    expect(attachment).toMatchObject({ name: 'plan.txt', mediaType: 'text/plain', size: 10 });
    expect(Buffer.from(await platform.download(attachment)).toString()).toBe('Café at 9');
  });

  it('are not mistaken for the sign-in page that a missing scope brings', async () => {
    const { platform, attachment } = await attached();
    await expect(platform.download(attachment)).rejects.toThrow('files:read');
  });

  it('are never fetched from another server', async () => {
    const { platform, attachment } = await attached(FULL_APP);
    const { slack: other } = await setUp();
    await expect(platform.download({ ...attachment, url: `${other.url}auth.test` })).rejects.toThrow('not one of');
    expect(other.calls).toEqual([]);
  });
});

describe('catching up', () => {
  it('reads what was missed, page by page, ahead of a live message', async () => {
    const { slack, inbox, listen } = await setUp('socket', { historyCap: 2 });
    const root = slack.say({ text: 'seen' });
    const since = Number(root.ts) * 1000 + 1;
    await slack.waitFor(() => Date.now() > since + 1);
    for (const text of ['one', `${BOT} /export`, 'two', 'three']) slack.say({ text });
    slack.say({ text: 'in thread', threadTs: root.ts });
    slack.say({ text: 'not in recent use', channelId: slack.channels.random });
    inbox.missed = [{ ...GENERAL, id: 'C0PRIVATE' }, GENERAL, threadOf(root.ts)].map((place) => ({ place, since }));

    const release = slack.holdNext('conversations.history');
    await listen();
    await slack.waitFor(() => callsTo(slack, 'conversations.history').length);
    const [live] = slack.say({ text: 'live' }).deliveries;
    await slack.waitFor(() => live!.ack);
    release();
    await expect.poll(() => inbox.received.at(-1)).toMatchObject({ text: 'in thread', place: threadOf(root.ts) });
    const firstSeen = new Set(inbox.received.map(({ text }) => text));
    expect([...firstSeen]).toEqual(['one', 'two', 'three', 'live', 'in thread']);
    expect(inbox.calls).toEqual([]);
  });

  it('reads nothing on the first start', async () => {
    const { slack, inbox, settled } = await listening();
    vi.spyOn(inbox, 'missedSince').mockResolvedValue(Date.now());
    slack.say({ text: 'live' });
    await settled();
    expect(inbox.received).toHaveLength(1);
    expect(callsTo(slack, 'conversations.history')).toEqual([]);
  });

  it('waits for a database that is down', async () => {
    const { slack, inbox, listen } = await setUp();
    slack.say({ text: 'missed' });
    inbox.missed = [{ place: GENERAL, since: 0 }];
    vi.spyOn(inbox, 'recentPlaces').mockRejectedValueOnce(new UnavailableError('down'));
    vi.spyOn(inbox, 'missedSince').mockRejectedValueOnce(new UnavailableError('down'));
    await listen();
    await expect.poll(() => inbox.received).toMatchObject([{ text: 'missed' }]);
  });

  it('reads a place that was not in recent use ahead of its first live message, despite 5xx and 429', async () => {
    const { slack, inbox, listen } = await setUp();
    slack.say({ text: 'missed' });
    inbox.missed = [{ place: GENERAL, since: 0 }];
    vi.spyOn(inbox, 'recentPlaces').mockResolvedValue([]);
    slack.failNext({ route: 'conversations.history', status: 502 });
    // Each is short, though together they are longer than one that would make it give up.
    slack.failNext({ route: 'conversations.history', status: 429, retryAfter: 3, times: 2 });
    await listen();
    for (const text of ['live', 'later']) {
      const [sent] = slack.say({ text }).deliveries;
      await expect.poll(() => sent!.ack).toBeTruthy();
    }
    expect([...new Set(inbox.received.map(({ text }) => text))]).toEqual(['missed', 'live', 'later']);
    expect(callsTo(slack, 'conversations.history')).toHaveLength(4);
  });

  it('leaves a live message for the next process when it is stopped before the gap is filled', async () => {
    const { slack, inbox, listen } = await setUp();
    const missedSince = vi.spyOn(inbox, 'missedSince').mockRejectedValue(new UnavailableError('down'));
    const { listener } = await listen();
    const [live] = slack.say({ text: 'live' }).deliveries;
    await slack.waitFor(() => missedSince.mock.calls.length);
    await listener.close();
    expect([inbox.received, live!.ack]).toEqual([[], null]);
  });

  it('gives up, and holds nothing back, when history is rate-limited', async () => {
    const { slack, inbox, listen } = await setUp();
    inbox.missed = [GENERAL, { ...GENERAL, id: 'C0RANDOM' }].map((place) => ({ place, since: 0 }));
    slack.failNext({ route: 'conversations.history', status: 429, retryAfter: 600 });
    await listen();
    for (const channelId of ['C0GENERAL', 'C0RANDOM']) {
      const [live] = slack.say({ text: 'live', channelId }).deliveries;
      await slack.waitFor(() => live!.ack);
    }
    expect(inbox.received).toHaveLength(2);
    expect(callsTo(slack, 'conversations.history')).toHaveLength(1);
  });
});
