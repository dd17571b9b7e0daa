import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../src/util/package.js';
import type { FakeDiscord } from '../../test/fakes/discord/index.js';
import { type Servers, startServers } from '../support/backends.js';
import { withCleanup } from '../support/cleanup.js';
import { startNode } from '../support/processes.js';
import { coterie, deploy, type Launcher } from './deployment.js';
import { type Figure, interleaved, median } from './figures.js';
import { PEOPLE, question, startModel } from './talk.js';

const MODEL_MS = 200;
const STARTS = 3;
/** Enough that a persona's pause after their own last post there is over, and so is any chime-in. */
const CHANNELS = 9;
const ROUNDS = 27;
/** Lets one bot finish its turn before the next is timed. */
const REST_MS = 120;

function contestants(servers: Servers): Record<string, Launcher> {
  const wordsOnly = { COTERIE_EMBEDDINGS: 'off' };
  return {
    relay: (launch) => [startNode([packagePath('bench/speed/relay.js')], launch)],
    embedded: coterie(['all'], {}),
    'embedded, embeddings off': coterie(['all'], wordsOnly),
    servers: coterie(['gateway', 'worker'], servers.freshEnv()),
    'servers, embeddings off': coterie(['gateway', 'worker'], { ...servers.freshEnv(), ...wordsOnly }),
  };
}

/** Times the `n`th question, by the stand-in's clock. The first `CHANNELS` of them each open a channel. */
function asker(discord: FakeDiscord): (n: number) => Promise<number> {
  const channels = Array.from({ length: CHANNELS }, (_, index) => discord.createChannel(`room-${index}`));
  return async (n) => {
    const channelId = channels[n % CHANNELS];
    const before = discord.posts.length;
    const { timestamp } = discord.say({ channelId, user: PEOPLE[n % PEOPLE.length], content: question(n) });
    const post = await discord.waitFor(() => discord.posts.slice(before).find((each) => each.channel_id === channelId));
    await sleep(REST_MS);
    return post.time - Date.parse(timestamp);
  };
}

/** From a message to a persona's first post, beside a bare relay. */
export function latency(): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const model = await startModel(MODEL_MS, defer);
    const servers = (await startServers('servers', defer))!;
    let names: string[] = [];
    const firsts: number[][] = [];
    let [opening, usual]: number[][] = [];

    for (let start = 1; start <= STARTS; start++) {
      await withCleanup(async (undo) => {
        const launchers = contestants(servers);
        names = Object.keys(launchers);
        const bots = await Promise.all(Object.values(launchers).map((launcher) => deploy(launcher, model, undo)));
        const askers = bots.map(asker);
        const ask = (from: number, rounds: number): Promise<number[]> =>
          interleaved(
            rounds,
            askers.map((askOne) => (round) => askOne(from + round)),
          );
        // Work that follows a start, such as uploading avatars, is given a moment.
        await sleep(1000);
        firsts.push(await ask(0, 1));
        if (start < STARTS) return;
        opening = await ask(1, CHANNELS - 1);
        usual = await ask(CHANNELS, ROUNDS);
      });
    }

    const figures = (what: string, [baseline, ...values]: number[], target?: Figure['target']): Figure[] =>
      values.map((value, n) => ({
        measure: `${what}: ${names[n + 1]}`,
        value,
        baseline: baseline!,
        unit: 'ms',
        target,
      }));
    const first = names.map((_, index) => median(firsts.map((times) => times[index]!)));
    return [
      ...figures('Message to first post', usual!, { atMost: 1.15 }),
      ...figures('The first in a new channel', opening!),
      ...figures('The first after a start', first),
    ];
  });
}
