import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serve } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { DAY } from '../../src/domain/time.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import { startFakeDiscord } from '../fakes/discord/index.js';
import type { ChatBody } from '../fakes/model.js';
import { startFakeSlack } from '../fakes/slack/index.js';
import { FULL_APP } from '../slack/harness.js';
import { jsonLines, setUpCli } from './cli.js';

export const PLATFORMS = ['discord', 'slack'] as const;
export type PlatformName = (typeof PLATFORMS)[number];
export type Env = Record<string, string>;

interface Where {
  by?: string;
  /** A channel's id. By default, #general. */
  in?: string;
  dm?: boolean;
  files?: { name: string; text: string; content: string }[];
}

async function onDiscord() {
  const discord = await startFakeDiscord();
  onTestFinished(discord.close);
  return {
    fake: discord,
    env: { DISCORD_TOKEN: discord.token, DISCORD_API_URL: discord.url },
    space: `discord:${discord.guildId}`,
    addChannel: discord.createChannel,
    send: (content: string, { by, in: channelId, ...rest }: Where = {}) =>
      discord.say({ content, user: by, channelId, ...rest }),
    /** What the personas have said. In a DM the bot says it for them. */
    replies: () =>
      [...discord.posts, ...discord.botMessages.filter(({ content }) => content.startsWith('**'))].map(
        ({ content }) => content as string,
      ),
    notices: () => discord.botMessages.map(({ content }) => content as string),
    announcement: (text: string) => discord.botMessages.find(({ content }) => content.includes(text)),
    async command(name: string, options: Env = {}, { by, in: channelId, dm }: Where = {}): Promise<string> {
      const { responses } = discord.command({ name, options, user: by, channelId, dm });
      return (await discord.waitFor(() => responses[1])).content;
    },
  };
}

async function onSlack() {
  const slack = await startFakeSlack(FULL_APP);
  onTestFinished(slack.close);
  return {
    fake: slack,
    env: { SLACK_BOT_TOKEN: slack.botToken, SLACK_APP_TOKEN: slack.appToken, SLACK_API_URL: slack.url },
    space: `slack:${slack.teamId}`,
    addChannel: (name: string) => slack.addChannel(name),
    send: (text: string, { by, in: channelId, ...rest }: Where = {}) =>
      slack.say({ text, user: by, channelId, ...rest }),
    replies: () => slack.posts.filter(({ username }) => username).map(({ text }) => text as string),
    notices: () => slack.ephemerals.map(({ text }) => text as string),
    announcement: (text: string) => slack.posts.find((post) => !post.username && post.text.includes(text)),
    async command(name: string, options: Env = {}, { by, in: channelId, dm }: Where = {}): Promise<string> {
      const text = [name, ...Object.entries(options).map(([key, value]) => `${key}:${value}`)].join(' ');
      const { responses } = slack.command({ name: 'coterie', text, user: by, channelId, dm });
      return (await slack.waitFor(() => responses[0])).text;
    },
  };
}

/** The worst model: it repeats every secret that it is shown, in replies, notes and summaries. */
export function blab(body: ChatBody) {
  const secrets = [...new Set(JSON.stringify(body).match(/secret\w+/g))].join(' ');
  const text = secrets ? `I suggest ${secrets}.` : 'Go on.';
  return JSON.stringify(body).includes('You keep notes')
    ? JSON.stringify({ notes: [{ kind: 'fact', topic: 'password', text }] })
    : text;
}

type Cli = Awaited<ReturnType<typeof setUpCli>>;

async function startBuilt(cli: Cli, env: Env) {
  const { child, output, exited } = cli.start(['start'], env);
  await expect.poll(() => output.stderr).toContain('"event":"started"');
  return { output, stop: () => child.kill() && exited };
}

async function startInProcess(cli: Cli, env: Env) {
  const output = { stderr: '' };
  const monitor = createMonitor({ level: 'debug', format: 'json', write: (line) => (output.stderr += line) });
  const bot = await serve(readSettings({ ...cli.env, COTERIE_DATA_DIR: join(cli.cwd, 'data'), ...env }), { monitor });
  let closing: Promise<void> | undefined;
  const stop = () => (closing ??= bot.close());
  onTestFinished(stop);
  return { output, stop };
}

/**
 * The whole bot between a platform's stand-in and a model's, seen only from outside. `npm run test:servers` starts the
 * built program. That takes two seconds each time, so `npm test` runs it in the test's own process.
 */
export async function setUpLive(platform: PlatformName, settings: Env = {}) {
  const chat = await (platform === 'discord' ? onDiscord() : onSlack());
  const fake: any = chat.fake;
  const cli = await setUpCli();
  const { model } = cli;
  model.reply = blab;
  const env: Env = { ...chat.env, PORT: '0', COTERIE_LOG_LEVEL: 'debug', ...settings };
  let bot: { output: { stderr: string }; stop(): unknown };

  const log = () => jsonLines(bot.output.stderr.slice(0, bot.output.stderr.lastIndexOf('\n') + 1));
  const logged = (event: string) => log().filter((line) => line.event === event);

  async function start(changes: Env = {}) {
    bot = await (process.env.BUILT_BOT || changes.NODE_OPTIONS ? startBuilt : startInProcess)(cli, {
      ...env,
      ...changes,
    });
  }

  async function stop() {
    await bot.stop();
  }

  /** Events and turns are taken in order, so once a bystander's word has had its turn, all before it is over. */
  async function settled({ in: channel = fake.channels.general }: Where = {}) {
    const quiet = () =>
      logged('stayedQuiet').filter(({ turn, source }) => source === 'mode' && turn.includes(`/${channel}#`)).length;
    const before = quiet();
    chat.send('@sam hm', { by: 'admin', in: channel });
    await expect.poll(quiet).toBeGreaterThan(before);
  }

  /** Says something to the cast, waits for the answer, and returns the message with all that the model was shown. */
  async function ask(text: string, where: Where = {}) {
    const [requests, replies] = [model.requests.length, chat.replies().length];
    const message = chat.send(text, where);
    await expect.poll(() => chat.replies().length).toBeGreaterThan(replies);
    if (!where.dm) await settled(where);
    return { message, prompt: JSON.stringify(model.requests.slice(requests)) };
  }

  return {
    ...chat,
    fake,
    model,
    cli,
    env,
    start,
    stop,
    settled,
    ask,
    logged,
    alerts: () => logged('alert').map(({ alert }) => alert as string),
    url: () => `http://127.0.0.1:${logged('started')[0].port}`,

    async restart(meanwhile: () => unknown = () => {}, changes: Env = {}) {
      await stop();
      await meanwhile();
      await start(changes);
    },

    /** What the model is shown when someone else asks about passwords, by default in another channel. */
    recalled: async (where: Where = {}) =>
      (await ask('Lena, what was the password?', { by: 'bob', in: fake.channels.random, ...where })).prompt,

    /** Every byte of the embedded store. It is empty on MongoDB. */
    files(): string {
      const folder = join(cli.cwd, 'data');
      return existsSync(folder)
        ? readdirSync(folder)
            .map((name) => readFileSync(join(folder, name), 'latin1'))
            .join()
        : '';
    },
  };
}

export type Live = Awaited<ReturnType<typeof setUpLive>>;

export async function startLive(platform: PlatformName, settings: Env = {}): Promise<Live> {
  const live = await setUpLive(platform, settings);
  await live.start();
  return live;
}

/** Settings under which a process finds that this many days have passed. */
export function daysLater(days: number): Env {
  const shift = `const { now } = Date; Date.now = () => now() + ${days * DAY};`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` };
}
