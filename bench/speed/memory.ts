import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../src/domain/time.js';
import { startFakeDiscord } from '../../test/fakes/discord/index.js';
import { startFakeSlack } from '../../test/fakes/slack/index.js';
import { type BackendName, scratchFolder, startServers } from '../support/backends.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import { type Env, startCoterie } from '../support/processes.js';
import { type Figure, median } from './figures.js';
import { FLAT_OUT, PEOPLE, question, startModel } from './talk.js';

const TURNS = 20_000;
const CHANNELS = 100;
/** Questions that await an answer on each platform. */
const OUTSTANDING = 12;
const SAMPLE_EVERY = 100;
const LIMIT_MB = 250;

interface Load {
  env: Env;
  /** Asks until enough questions are outstanding, and gives how many have been answered. */
  topUp(): number;
}

function load(env: Env, posts: { username?: string }[], say: (n: number) => unknown): Load {
  let [asked, answered, read] = [0, 0, 0];
  return {
    env,
    topUp() {
      answered += posts.slice(read).filter(({ username }) => username?.startsWith('Kofi')).length;
      read = posts.length;
      while (asked < answered + OUTSTANDING) say(asked++);
      return answered;
    },
  };
}

/** Both platforms at once: Discord alone allows only 50 posts a second, and two SDKs are the heavier case. */
async function startLoads(defer: Defer): Promise<Load[]> {
  const [discord, slack] = await Promise.all([startFakeDiscord(), startFakeSlack()]);
  defer(() => Promise.all([discord.close(), slack.close()]));
  const rooms = Array.from({ length: CHANNELS }, (_, index) => `room-${index}`);
  const saying = (channels: string[]) => (n: number) => ({
    channelId: channels[n % CHANNELS],
    user: PEOPLE[n % PEOPLE.length],
    content: question(n),
  });
  const [onDiscord, onSlack] = [
    saying(rooms.map(discord.createChannel)),
    saying(rooms.map((name) => slack.addChannel(name))),
  ];
  const slackEnv = { SLACK_BOT_TOKEN: slack.botToken, SLACK_APP_TOKEN: slack.appToken, SLACK_API_URL: slack.url };
  return [
    load({ DISCORD_TOKEN: discord.token, DISCORD_API_URL: discord.url }, discord.posts, (n) =>
      discord.say(onDiscord(n)),
    ),
    load(slackEnv, slack.posts, (n) => slack.say(onSlack(n))),
  ];
}

async function residentMb(port: number): Promise<number> {
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  return Number(/^process_resident_memory_bytes (\S+)/m.exec(metrics)![1]) / 1e6;
}

/** The resident memory of one built process, with no flags, that takes turns as fast as it can. */
export function memory(backend: BackendName): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const model = await startModel(0, defer);
    const servers = await startServers(backend, defer);
    const loads = await startLoads(defer);
    const env = Object.assign({}, model, FLAT_OUT, servers?.freshEnv(), ...loads.map((each) => each.env));
    const bot = startCoterie('all', { cwd: scratchFolder(defer), env });
    defer(bot.stop);
    const port = await bot.ready;

    const samples: number[] = [];
    for (let end = Date.now() + MINUTE; samples.length < TURNS / SAMPLE_EVERY; await sleep(10)) {
      if (Date.now() > end) throw new Error(`The bot has stopped answering:\n${bot.tail()}`);
      const turns = loads.reduce((sum, each) => sum + each.topUp(), 0);
      if (turns < (samples.length + 1) * SAMPLE_EVERY) continue;
      samples.push(await residentMb(port));
      end = Date.now() + MINUTE;
      if (samples.length % 20 === 0) console.error(`${turns} turns, ${Math.round(samples.at(-1)!)} MB`);
    }

    const quarter = (n: number): number =>
      median(samples.slice((samples.length * (n - 1)) / 4, (samples.length * n) / 4));
    const [growth, peak] = [`last 5,000 turns against the second 5,000`, `peak over 20,000 turns against the limit`];
    return [
      {
        measure: `Memory, ${growth}: ${backend}`,
        value: quarter(4),
        baseline: quarter(2),
        unit: 'MB',
        target: { atMost: 1.1 },
      },
      {
        measure: `Memory, ${peak}: ${backend}`,
        value: Math.max(...samples),
        baseline: LIMIT_MB,
        unit: 'MB',
        target: { atMost: 1 },
      },
    ];
  });
}
