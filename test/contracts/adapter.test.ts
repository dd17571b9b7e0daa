import { describe, expect, it } from 'vitest';
import { Place } from '../../src/domain/place.js';
import type { Post } from '../../src/ports/platform.js';
import { type Driver, discordDriver, slackDriver, terminalDriver, webDriver } from './adapter-drivers.js';
import { persona } from './adapter-support.js';

const SERVICES = [
  { name: 'Discord', start: discordDriver },
  { name: 'Slack in Socket Mode', start: () => slackDriver('socket') },
  { name: 'Slack over HTTP', start: () => slackDriver('http') },
];
const IN_PROCESS = [
  { name: 'the terminal', start: terminalDriver },
  { name: 'the web', start: webDriver },
];
const PINGS = '@everyone picnic at noon, <@&4242> bring cups <!channel> <@U0BOB>';

function reply(text: string, name = 'Maya Chen', key = text): Post {
  return { key, persona: persona(name), text, kind: 'reply' };
}

/** The message with that id, once the inbox has it. */
async function heard({ inbox }: Driver, id: string) {
  const find = () => inbox.received.find((message) => message.id === id);
  await expect.poll(find).toBeDefined();
  return find()!;
}

async function inConversation<Kind extends Driver>(start: () => Promise<Kind>) {
  const driver = await start();
  return { driver, ...driver, ...(await heard(driver, driver.say('Hello'))) };
}

describe.each([...SERVICES, ...IN_PROCESS])('any adapter: $name', ({ start }) => {
  it('hands over what a person typed, with who, where and when', async () => {
    const driver = await start();
    const text = 'Лена, is 1 < 2 & *this* 陈 fine? 🙂';
    const before = Date.now();
    const message = await heard(driver, driver.say(text));
    expect(message).toMatchObject({ text, author: { name: 'alice' }, place: { platform: driver.platform.name } });
    expect(message.mentionsBot || message.mentionsPeople).toBeFalsy();
    expect(message.at).toBeGreaterThanOrEqual(before - 1);
    expect(message.at).toBeLessThanOrEqual(Date.now() + 1);
    expect(Place.parse(JSON.parse(JSON.stringify(message.place)))).toEqual(message.place);
  });

  it('gives each message its own id, and all in a channel the same place', async () => {
    const driver = await start();
    const ids: string[] = [];
    for (const text of ['one', 'two', 'two', 'three']) ids.push((await heard(driver, driver.say(text))).id);
    expect(new Set(ids).size).toBe(4);
    expect(new Set(driver.inbox.received.map(({ place }) => JSON.stringify(place))).size).toBe(1);
  });

  it('posts each persona under its own name, and does not hear itself', async () => {
    const { driver, platform, place, inbox } = await inConversation<Driver>(start);
    const first = await platform.post(place, reply('Think big, if cost < 5 & time allows.'));
    const second = await platform.post(place, reply('Count the cost.', 'Ben Carter'));
    expect(first).not.toBe(second);
    expect(driver.shown()).toMatchObject([
      { name: 'Maya Chen', text: 'Think big, if cost < 5 & time allows.' },
      { name: 'Ben Carter', text: 'Count the cost.' },
    ]);
    await heard(driver, driver.say('Thanks'));
    expect(inbox.received.map(({ text }) => text)).toEqual(['Hello', 'Thanks']);
  });

  it('takes a post of the length that it states', async () => {
    const { driver, platform, place } = await inConversation<Driver>(start);
    const text = '&'.repeat(Math.min(platform.maxPostLength, 40_000));
    await platform.post(place, reply(text));
    expect(driver.shown().map((post) => post.text.replace(/\s/g, ''))).toEqual([text]);
  });

  it('shows replies, actions, notices and answers, and pings nobody with any of them', async () => {
    const { driver, platform, place, author, inbox, id } = await inConversation<Driver>(start);
    const stopTyping = platform.showTyping(place, persona('Maya Chen'), id);
    await platform.post(place, reply(PINGS));
    stopTyping();
    await platform.post(place, { ...reply(PINGS), kind: 'action' });
    await platform.announce(place, PINGS);
    await platform.notify(place, author.id, PINGS);
    const harmless = { text: expect.stringContaining('bring cups'), pings: false };
    expect(driver.shown()).toMatchObject(Array(4).fill(harmless));

    inbox.answer = async () => ({ text: `Answer: ${PINGS}` });
    driver.command('help');
    await expect.poll(() => driver.answers().find(({ text }) => text.startsWith('Answer'))).toMatchObject(harmless);
  });

  it('runs a command in the place and as the person that messages come from, and hands over its file', async () => {
    const { driver, place, author, inbox } = await inConversation<Driver>(start);
    inbox.answer = async () => ({ text: 'Exported.', files: [{ name: 'talk.md', content: '# Café 陈' }] });
    driver.command('export');
    await expect.poll(driver.files).toMatchObject([{ name: 'talk.md', text: '# Café 陈' }]);
    await expect.poll(() => driver.answers()[0]?.text).toContain('Exported.');
    expect(inbox.calls).toMatchObject([{ place, actor: author }]);
    expect(Object.values(inbox.calls[0]!.invocation)).toContain('export');
    expect(inbox.received).toHaveLength(1);
  });
});

describe.each(SERVICES)('a chat service: $name', ({ start }) => {
  it('passes its own checks, locates a channel, and knows whether it is connected', async () => {
    const { adapter, listener, channelId, place } = await inConversation(start);
    expect((await adapter.check()).filter(({ status }) => status === 'fail')).toEqual([]);
    expect(await adapter.locate(channelId)).toEqual(place);
    expect(listener.connected()).toBe(true);
    await listener.close();
    expect(listener.connected()).toBe(false);
  });

  it("tells a DM from a public channel, and marks other bots' posts", async () => {
    const { driver, place, inbox } = await inConversation(start);
    driver.say('Thanks, Ben!', { bot: true });
    const direct = await heard(driver, driver.say('Between us', { dm: true }));
    await heard(driver, driver.say('Bye'));
    expect([place.kind, direct.place.kind]).toEqual(['public', 'dm']);
    expect(inbox.received).toHaveLength(3);
    expect(inbox.byBots).toMatchObject([{ text: 'Thanks, Ben!' }]);
  });

  it('says when a channel is made private, and when it is deleted, though nobody writes there', async () => {
    const { driver, place, inbox } = await inConversation(start);
    const closed = { ...place, kind: 'private' };
    driver.makePrivate();
    await expect.poll(() => inbox.changedPlaces).toContainEqual(expect.objectContaining(closed));
    expect(inbox.removedPlaces).toEqual([]);
    driver.deleteChannel();
    await expect.poll(() => inbox.removedPlaces).toMatchObject([closed]);
    expect(inbox.received).toHaveLength(1);
  });

  it('follows edits, reactions and deletions', async () => {
    const { driver, platform, place, author, id, inbox } = await inConversation(start);
    const postId = await platform.post(place, reply('Start small.'));
    driver.edit(id, 'Hello & welcome');
    await expect.poll(() => inbox.edits).toEqual([{ place, id, text: 'Hello & welcome' }]);
    driver.thumbsUp(postId);
    await expect.poll(() => inbox.reactions).toMatchObject([{ place, messageId: postId, emoji: '👍', actor: author }]);
    driver.remove(postId);
    await expect.poll(() => inbox.removals).toEqual([{ place, id: postId }]);
    expect(inbox.received).toHaveLength(1);
  });

  it.each(['channel', 'thread', 'DM'])('edits a post in a %s without pinging, until it is deleted', async (where) => {
    const driver = await start();
    const { platform, inbox } = driver;
    const { place: home } = await heard(driver, driver.say('Hello', { dm: where === 'DM' }));
    const place = where === 'thread' ? (await platform.openThread(home, 'Career', 'Go ahead.'))! : home;
    const id = await platform.post(place, reply('Start small.'));
    const longer = reply(`Start small. ${PINGS} ${'予算'.repeat(800)}`);
    expect(await platform.edits!.edit(place, id, longer)).toBe(true);
    const text = expect.stringMatching(where === 'DM' ? /^(\*\*Maya Chen:\*\* )?Start.*picnic/ : /^Start.*picnic/);
    expect(driver.edited()).toMatchObject([{ text, pings: false }]);
    await platform.removePost(place, id);
    expect(await platform.edits!.edit(place, id, longer)).toBe(false);
    await expect.poll(() => inbox.removals).toHaveLength(1);
    expect(inbox.edits).toEqual([]);
  });

  it('downloads an attachment', async () => {
    const driver = await start();
    const { attachments } = await heard(driver, driver.say('See this', { file: 'Café' }));
    expect(attachments).toMatchObject([{ name: 'notes.txt', size: 5 }]);
    expect(Buffer.from(await driver.platform.download(attachments![0]!)).toString()).toBe('Café');
  });

  it('says who manages the space', async () => {
    const { command, inbox } = await start();
    command('help', 'alice');
    await expect.poll(() => inbox.calls).toHaveLength(1);
    command('help', 'admin');
    await expect.poll(() => inbox.calls.map(({ actor }) => actor.managesSpace)).toEqual([false, true]);
    expect(inbox.calls[0]!.id).not.toBe(inbox.calls[1]!.id);
  });

  it('waits out a rate limit', async () => {
    const { driver, platform, place } = await inConversation(start);
    driver.failNextPost({ status: 429 });
    await platform.post(place, reply('Patience.'));
    expect(driver.shown()).toHaveLength(1);
  });

  it.each([true, false])('does not send again after a 502, and can tell if the post landed (%s)', async (landed) => {
    const { driver, platform, place } = await inConversation(start);
    const post = reply('Once only.');
    const since = Date.now() - 1000;
    driver.failNextPost({ status: 502, afterCommit: landed });
    await expect(platform.post(place, post)).rejects.toMatchObject({ outcome: 'unsure' });
    expect(driver.shown()).toHaveLength(Number(landed));
    expect(await platform.findPosts(place, post, since)).toHaveLength(Number(landed));
  });

  it('sends nothing once aborted', async () => {
    const { driver, platform, place } = await inConversation(start);
    await expect(platform.post(place, reply('Too late.'), AbortSignal.abort())).rejects.toThrow();
    expect(driver.shown()).toEqual([]);
  });

  it('opens a thread, and posts and removes a reply there', async () => {
    const { platform, place } = await inConversation(start);
    const thread = (await platform.openThread(place, 'Career', 'Go ahead.'))!;
    expect(thread).toMatchObject({ space: place.space, kind: 'public', thread: { parent: place.id } });
    const post = reply('In here.');
    const id = await platform.post(thread, post);
    expect(await platform.findPosts(thread, post, 0)).toEqual([id]);
    expect(await platform.findPosts(place, post, 0)).toEqual([]);
    expect(await platform.removePost(thread, id)).toBe(true);
    await expect.poll(() => platform.findPosts(thread, post, 0)).toEqual([]);
  });
});

describe.each(SERVICES.slice(0, 2))('spoken replies on $name', ({ start }) => {
  it.each([false, true])('go beside their post, and can be removed (in a DM: %s)', async (dm) => {
    const driver = await start();
    const { place } = await heard(driver, driver.say('Hello', { dm }));
    const post = reply('Think big.');
    const id = await driver.platform.post(place, post);
    const speech = { data: Buffer.from('sound'), mediaType: 'audio/mpeg', extension: 'mp3' };
    const apart = await driver.platform.attachAudio!(place, id, post.persona, speech);
    expect(driver.audio()).toMatchObject([{ name: `${post.persona.id}.mp3`, text: 'sound' }]);
    expect(await driver.platform.removePost(place, apart ?? id)).toBe(true);
    await heard(driver, driver.say('Thanks', { dm }));
    expect(driver.inbox.received).toHaveLength(2);
  });
});
