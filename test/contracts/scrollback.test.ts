import { describe, expect, test } from 'vitest';
import { PLATFORMS, setUpLive, startLive } from '../support/live.js';

const HOSTED = { COTERIE_CONTEXT_TOKENS: '128000' };

describe.each(PLATFORMS)('on %s, a persona sees', (platform) => {
  const onDiscord = platform === 'discord';

  test('the channel, its talk from before the bot came, and other bots, and reads that once', async () => {
    const live = await setUpLive(platform, HOSTED);
    const { fake, send, ask } = live;
    if (onDiscord) fake.updateChannel(fake.channels.general, { topic: 'Street food' });
    else fake.setTopic(fake.channels.general, 'Street food');
    send('I am buying a food truck', { by: 'bob' });
    for (let n = 0; n < 120; n++) send(`line ${n}.`, { by: 'admin' });
    await live.start();

    const first = await ask('Ben, what do you think about what bob said?');
    expect(first.prompt).toMatch(/#general.*Street food.*bob: I am buying a food truck.*line 119\./i);
    const reads = () =>
      onDiscord
        ? fake.requests.filter(({ route }) => /^GET .*\/messages$/.test(route)).length
        : fake.calls.filter(({ method }) => method === 'conversations.history').length;
    const before = reads();
    fake.say({ bot: true, content: 'Ben, you rolled 23' });
    const { prompt } = await ask('Ben, does that hit?');
    expect(prompt).toContain('(bot): Ben, you rolled 23');
    expect(prompt.match(/Go on\./g)).toHaveLength(1);
    expect(live.replies()).toHaveLength(2);
    expect([before > 0, reads()]).toEqual([true, before]);
  });

  test('a whole thread with its root, and no reply that repeats a root that was deleted meanwhile', async () => {
    const live = await setUpLive(platform, HOSTED);
    const { fake, model, send } = live;
    const root = send('The staging password is secret4711', { by: 'bob' });
    const thread = onDiscord
      ? { channelId: fake.createThread(fake.channels.general, { root }) }
      : { threadTs: root.ts };
    for (let n = 0; n < 210; n++) fake.say({ content: `reply ${n}.`, user: 'bob', ...thread });
    await live.start();
    async function askInThread(content: string) {
      const decided = live.logged('replyPosted').length;
      fake.say({ content, ...thread });
      fake.say({ content: '@sam hm', user: 'admin', ...thread });
      await expect.poll(() => live.logged('stayedQuiet').length).toBeGreaterThan(0);
      await expect.poll(() => live.logged('replyPosted').length).toBeGreaterThan(decided);
      return JSON.stringify(model.requests.findLast(({ messages }) => messages[0].content.startsWith('You are')));
    }

    expect(await askInThread('Ben, what do you think of this thread?')).toMatch(
      /thread.*secret4711.*reply 0\..*reply 209\./,
    );
    await live.restart(() => fake.remove(root));
    expect(await askInThread('Ben, and now?')).not.toContain('secret4711');
  });

  test('what is stored, when the platform refuses its history', async () => {
    const { fake, send, ask } = await startLive(platform, HOSTED);
    if (onDiscord) fake.deny(fake.channels.general, 'READ_MESSAGE_HISTORY');
    else fake.failNext({ route: 'conversations.history', status: 429, retryAfter: 60, times: 9 });
    send('I am buying a food truck', { by: 'bob' });
    expect((await ask('Ben, is that wise?')).prompt).toMatch(/food truck.*could not be read in full/);
  });
});

test("on Discord, a reply to a bot's post far up the channel quotes it", async () => {
  const live = await setUpLive('discord', HOSTED);
  const alert = live.fake.say({ bot: true, embeds: [{ title: 'Disk is 97% full' }] });
  for (let n = 0; n < 210; n++) live.send(`line ${n}.`, { by: 'bob' });
  await live.start();
  expect((await live.ask('Ben, is this bad?', { replyTo: alert.id })).prompt).toMatch(/in reply to.*Disk is 97% full/);
});

test("on Slack, the time is the person's own", async () => {
  const { fake, ask } = await startLive('slack', HOSTED);
  fake.users.alice.tz = 'Asia/Tokyo';
  expect((await ask('Ben, what time is it?')).prompt).toContain('(Asia/Tokyo, UTC+09:00)');
});
