import type { Role } from '../../src/app/bot.js';
import { MINUTE, SECOND } from '../../src/domain/time.js';
import type { FakeDiscord } from '../../test/fakes/discord/index.js';
import { startServers } from '../support/backends.js';
import { withCleanup } from '../support/cleanup.js';
import { coterie, deploy } from './deployment.js';
import { type Figure, interleaved } from './figures.js';
import { FLAT_OUT, PEOPLE, question, startModel } from './talk.js';

const MODEL_MS = 1000;
/** Four turns a second for each worker, which leaves the processor and Discord's rate limit out of it. */
const MODEL_CALLS_AT_ONCE = 4;
const CHANNELS = 24;
const QUESTIONS = 48;
const ROUNDS = 3;

/** Asks a pile of questions at once, and gives the answers a second in its middle half, when every worker has work. */
function flooder(discord: FakeDiscord): () => Promise<number> {
  const channels = Array.from({ length: CHANNELS }, (_, index) => discord.createChannel(`room-${index}`));
  const answers = () => discord.posts.filter(({ username }) => username.startsWith('Kofi'));
  let asked = 0;
  return async () => {
    for (const end = asked + QUESTIONS; asked < end; asked++) {
      const channelId = channels[asked % CHANNELS];
      discord.say({ channelId, user: PEOPLE[asked % PEOPLE.length], content: question(asked) });
    }
    await discord.waitFor(() => answers()[asked - 1], MINUTE);
    const timeAt = (share: number): number => answers()[asked - QUESTIONS * (1 - share) - 1]!.time / SECOND;
    return QUESTIONS / 2 / (timeAt(3 / 4) - timeAt(1 / 4));
  };
}

/** Two workers against one, when model calls are the limit. */
export function workers(): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const model = await startModel(MODEL_MS, defer);
    const servers = (await startServers('servers', defer))!;
    const env = { ...model, ...FLAT_OUT, COTERIE_MODEL_CONCURRENCY: String(MODEL_CALLS_AT_ONCE) };
    const start = async (...roles: Role[]): Promise<() => Promise<number>> =>
      flooder(await deploy(coterie(['gateway', ...roles], servers.freshEnv()), env, defer));
    const floods = await Promise.all([start('worker'), start('worker', 'worker')]);
    // The first pile also makes the webhooks.
    await Promise.all(floods.map((flood) => flood()));
    const [one, two] = await interleaved(ROUNDS, floods);
    return [
      { measure: 'Two workers against one', value: two!, baseline: one!, unit: 'turns/s', target: { atLeast: 1.8 } },
    ];
  });
}
