import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Bot, startBot } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { startFakeDiscord } from '../fakes/discord/index.js';
import { startFakeModel } from '../fakes/model.js';
import { startFakeSlack } from '../fakes/slack/index.js';
import { promptText, scratchFolder } from '../support/stage.js';
import { BOT, MODES, type Mode } from './harness.js';

/** The whole bot on SQLite, with a fake Slack and a fake model. */
async function runBot(mode: Mode = 'socket', env: Record<string, string> = {}) {
  const folder = scratchFolder();
  const [slack, model] = await Promise.all([startFakeSlack({ triggerLifeMs: 60_000 }), startFakeModel()]);
  const settings = readSettings({
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_API_URL: slack.url,
    ...(mode === 'socket' ? { SLACK_APP_TOKEN: slack.appToken } : { SLACK_SIGNING_SECRET: slack.signingSecret }),
    OPENAI_BASE_URL: model.url,
    COTERIE_MODEL: 'fake',
    COTERIE_EMBEDDINGS: 'off',
    COTERIE_PACING: 'instant',
    COTERIE_LOG_LEVEL: 'silent',
    COTERIE_DATA_DIR: folder,
    PORT: '0',
    ...env,
  });
  let bot: Bot | undefined;

  async function start() {
    bot = await startBot(settings);
    if (mode === 'http') slack.deliverOverHttp({ port: bot.port });
  }
  async function stop() {
    await bot?.close();
    bot = undefined;
  }
  /** Waits until every event is saved and every message answered, and returns all the posts so far. */
  async function settled(...pending: { ack: unknown }[]) {
    await slack.waitFor(() => pending.every(({ ack }) => ack));
    const { messages } = bot!.app.core.store;
    await expect.poll(async () => (await messages.find({})).every(({ state }) => state === 'done')).toBe(true);
    return slack.posts;
  }
  const ask = (text: string, where = {}) => settled(...slack.say({ text, ...where }).deliveries);
  const promptWith = (words: string) => model.requests.map(promptText).findLast((text) => text.includes(words))!;

  onTestFinished(async () => {
    await stop();
    await Promise.all([slack.close(), model.close()]);
  });
  await start();
  return { slack, model, folder, start, stop, settled, ask, promptWith };
}

describe.each(MODES)('the bot on Slack (%s)', (mode) => {
  it('gives one turn to a post however it arrives', async () => {
    const { slack, settled, start, stop } = await runBot(mode, { COTERIE_CATCH_UP_MINUTES: '0' });
    const first = slack.say({ text: `${BOT} Kofi, where do I begin?` });
    const posts = await settled(...first.deliveries, ...slack.redeliver(first, { newEventId: true }));
    expect(posts).toMatchObject([{ username: 'Kofi Mensah' }]);

    await stop();
    const missed = slack.say({ text: 'Lena, what comes next?' });
    await start();
    await settled(...slack.redeliver(first), ...slack.redeliver(missed));
    expect(posts).toMatchObject([{ username: 'Kofi Mensah' }, { username: 'Lena Volkov' }]);
  });

  it('acknowledges a command while the store is locked, and an event only afterwards', async () => {
    const { slack, folder, ask, settled } = await runBot(mode);
    await ask('Kofi, is the bakery a good idea?');
    const lock = new Database(join(folder, 'coterie.db'));
    lock.exec('PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE');
    const [event] = slack.say({ text: 'Ben, and the rent?' }).deliveries;
    const commands = ['export', 'rate 4'].map((text) => slack.command({ name: 'coterie', text }));
    await slack.waitFor(() => commands.every(({ ack }) => ack));
    expect(event!.ack).toBeNull();
    lock.exec('ROLLBACK');
    lock.close();

    await slack.waitFor(() => commands.every(({ responses }) => responses.length > 0));
    expect(slack.files).toMatchObject([{ channel: 'D0ALICE', text: expect.stringContaining('bakery') }]);
    expect(await settled(event!)).toHaveLength(2);
  });
});

describe('the bot on Slack', () => {
  it('answers two threads at once, each from its own history', async () => {
    const { slack, model, settled, promptWith } = await runBot();
    const roots = ['Topic one', 'Topic two'].map((text) => slack.say({ text }).ts);
    const sayInEach = (...texts: string[]) =>
      settled(...texts.flatMap((text, index) => slack.say({ text, threadTs: roots[index] }).deliveries));
    model.reply = (body) => (promptText(body).includes('bakery') ? 'Bake it.' : 'Run it.');
    await sayInEach('Kofi, should I open a bakery?', 'Kofi, should I enter a marathon?');
    model.reply = (body) => (promptText(body).includes('bakery') ? 'Flour is cheap.' : 'Shoes are dear.');
    const posts = await sayInEach('Ben, what would that cost?', 'Ben, how pricey is that?');

    const inThread = (root: string) => posts.filter(({ thread_ts }) => thread_ts === root).map(({ text }) => text);
    expect(roots.map(inThread)).toEqual([
      ['Bake it.', 'Flour is cheap.'],
      ['Run it.', 'Shoes are dear.'],
    ]);
    expect(promptWith('would that cost')).not.toContain('marathon');
    expect(promptWith('how pricey')).toContain('marathon');
  });

  it("recalls the workspace's public talk in its own channels, and not in one shared with outsiders", async () => {
    const { slack, ask, promptWith } = await runBot();
    await ask('Kofi, should we buy the Larkfield bakery?');
    slack.shareExternally(slack.channels.random);
    await ask('Ben, which bakery did I mention?', { channelId: slack.channels.private });
    await ask('Ben, any bakery news for our guests?', { channelId: slack.channels.random });
    expect(promptWith('did I mention')).toContain('Larkfield');
    expect(promptWith('our guests')).not.toContain('Larkfield');
  });

  it('renders Markdown, and pings nobody', async () => {
    const { model, ask } = await runBot();
    model.reply = () => '## Plan\n**Friday**: read [the brief](https://example.com/b) if cost < 5 & time allows';
    const posts = await ask('Maya, what is the plan?');
    expect(posts[0]!.blocks[0].text.text).toBe(
      '*Plan*\n\n*Friday*: read <https://example.com/b|the brief> if cost &lt; 5 &amp; time allows',
    );
    model.reply = () => '@everyone picnic at noon, <@&4242> bring cups <!channel>';
    await ask('Lena, tell them');
    expect(posts[1]!.text).toContain('picnic');
    expect(JSON.stringify(posts[1])).not.toMatch(/<[!@]/);
    expect(posts[1]!.text).not.toContain('@everyone');
  });

  it('splits a long code block into whole, ordered parts that keep its language', async () => {
    const { model, ask } = await runBot();
    const sql = Array.from({ length: 100 }, (_, row) => `SELECT name, total FROM orders WHERE id < ${row};`).join('\n');
    model.reply = () => `Here is the query.\n\`\`\`sql\n${sql}\n\`\`\``;
    const posts = await ask('Ben, write the SQL for me');
    const code = posts.flatMap(({ blocks }) => blocks.flatMap(({ elements = [] }) => elements));
    expect(code.map(({ language }) => language)).toEqual(['sql', 'sql']);
    expect(code.map(({ elements }) => elements[0].text).join('\n')).toBe(sql);
  });

  it('posts once when Slack fails before or after the post has landed', async () => {
    const { slack, model, ask } = await runBot();
    slack.failNext({ route: 'chat.postMessage', status: 502 });
    slack.failNext({ route: 'chat.postMessage', status: 502, afterCommit: true });
    slack.failNext({ route: 'conversations.history', status: 429 });
    expect(await ask('Kofi, are you there?')).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });

  it('answers what was said while it was down', async () => {
    const { slack, ask, start, stop } = await runBot();
    await ask('Kofi, are you there?');
    await stop();
    slack.say({ text: 'Lena, did you miss this?' });
    await start();
    await expect.poll(() => slack.posts).toMatchObject([{ username: 'Kofi Mensah' }, { username: 'Lena Volkov' }]);
  });

  it('goes on under a reply, exports that thread on a mention, and removes a reply on ❌', async () => {
    const { slack, ask } = await runBot();
    const posts = await ask('Kofi, where do I begin?');
    const threadTs = posts[0]!.ts;
    await ask('why the lighthouse first?', { threadTs });
    expect(posts[1]).toMatchObject({ username: 'Kofi Mensah', thread_ts: threadTs });

    slack.say({ text: `${BOT} /export`, threadTs });
    await expect.poll(() => slack.files).toMatchObject([{ text: expect.stringContaining('lighthouse') }]);

    slack.react({ message: posts[1]!, emoji: 'x' });
    await expect.poll(() => slack.calls.find(({ method }) => method === 'chat.delete')?.args.ts).toBe(posts[1]!.ts);
  });

  it("lets an admin, and nobody else, save a persona's form", async () => {
    const { slack, ask, promptWith } = await runBot();
    slack.failNext({ route: 'views.open', error: 'expired_trigger_id' });
    const { responses } = slack.command({ name: 'coterie', text: 'persona edit kofi', user: 'admin' });
    const message = await slack.waitFor(() => responses[0]);
    slack.click({ message, actionId: 'coterie-0', user: 'admin' });
    const view = await slack.waitFor(() => slack.views[0]);

    for (const [user, voice] of [
      ['admin', 'You speak in sea shanties.'],
      ['bob', 'You speak in riddles.'],
    ]) {
      const before = slack.responses.length;
      slack.submit({ view, values: { voice }, user });
      await slack.waitFor(() => slack.responses.length > before);
    }
    await ask('Kofi, where do I begin?');
    expect(promptWith('where do I begin')).toContain('sea shanties');
  });

  it('serves Discord in the same process, with files on both and nothing crossing', async () => {
    const discord = await startFakeDiscord();
    onTestFinished(discord.close);
    const { slack, ask, promptWith } = await runBot('socket', {
      DISCORD_TOKEN: discord.token,
      DISCORD_API_URL: discord.url,
    });
    const onDiscord = () => discord.posts.filter(({ username }) => username === 'Kofi Mensah');

    discord.say({ content: 'Kofi, should I enter a marathon?' });
    await discord.waitFor(() => onDiscord().length > 0);
    const posts = await ask('Ben, should I open a bakery?');
    expect(posts).toMatchObject([{ username: 'Ben Carter' }]);
    expect(promptWith('bakery')).not.toContain('marathon');

    slack.command({ name: 'coterie', text: 'export' });
    const { responses } = discord.command({ name: 'export' });
    const slackFile = await slack.waitFor(() => slack.files[0]);
    const discordFile = await discord.waitFor(() => responses.flatMap(({ files }) => files)[0]);
    const topics = [slackFile, discordFile].map(({ text }) => text.match(/bakery|marathon/g));
    expect(topics).toEqual([['bakery'], ['marathon']]);
    expect(onDiscord()).toHaveLength(1);
  });
});
