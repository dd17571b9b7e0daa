import { MINUTE, SECOND } from '../../src/domain/time.js';
import { startFakeDiscord } from '../../test/fakes/discord/index.js';
import { startFakeSlack } from '../../test/fakes/slack/index.js';
import type { Said } from '../../test/fakes/slack/people.js';
import type { Defer } from '../support/cleanup.js';
import type { Env } from '../support/processes.js';
import type { Posted } from './check.js';

export interface HttpFault {
  status: 429 | 502;
  retryAfter?: number;
  afterCommit?: boolean;
}

/** What a fault run needs of a platform's stand-in. */
export interface Chat {
  env: Env;
  addChannel(name: string): string;
  say(channelId: string, user: string, text: string): void;
  /** Runs a command. What it returns tells how long the acknowledgement took, once it has come, and whether the answer has. */
  command(
    user: string,
    name: string,
    option?: [name: string, value: string],
  ): () => { ackMs?: number; answered: boolean };
  /** The platform's own record of the personas' posts as they stand, oldest first. */
  posts(): Posted[];
  /** `choose` is asked about every request that the bot makes. */
  failWhen(choose: (isPostOrEdit: boolean) => HttpFault | undefined): void;
}

/** Slack sends an event again three times, if it has not been acknowledged by then. */
const SLACK_RETRIES = [3 * SECOND, MINUTE, 5 * MINUTE];

type Logged = Record<string, any>;

function asEdited(
  posts: Logged[],
  edits: Logged[],
  read: (entry: Logged) => [id: string, channel: string, text: string],
): Posted[] {
  const editsOf = new Map<string, Logged[]>();
  for (const edit of edits) editsOf.set(read(edit)[0], [...(editsOf.get(read(edit)[0]) ?? []), edit]);
  return posts.map((post) => {
    const own = editsOf.get(read(post)[0]) ?? [];
    const latest = own.at(-1) ?? post;
    const [, channel, text] = read(latest);
    return { channel, text, by: post.username, at: latest.time, edits: own.length };
  });
}

async function discord(defer: Defer): Promise<Chat> {
  const fake = await startFakeDiscord();
  defer(fake.close);
  return {
    env: { DISCORD_TOKEN: fake.token, DISCORD_API_URL: fake.url },
    addChannel: fake.createChannel,
    say: (channelId, user, content) => fake.say({ channelId, user, content }),
    command(user, name, option) {
      const sentAt = Date.now();
      const { responses } = fake.command({ name, user, options: Object.fromEntries(option ? [option] : []) });
      return () => ({ ackMs: responses[0] && responses[0].time - sentAt, answered: responses.length > 1 });
    },
    posts() {
      const channels = new Set(fake.posts.map((post) => post.channel_id));
      const standing = new Set([...channels].flatMap(fake.history).map(({ id }) => id));
      const posts = fake.posts.filter(({ id }) => standing.has(id));
      return asEdited(posts, fake.edits, (post) => [post.id, post.channel_id, post.content]);
    },
    failWhen: (choose) => fake.failWhen((route) => choose(/^(POST|PATCH) \/webhooks\//.test(route))),
  };
}

async function slack(defer: Defer): Promise<Chat> {
  const fake = await startFakeSlack();
  defer(fake.close);

  function redeliverUnlessAcknowledged(said: Said, attempt: number): void {
    if (attempt === SLACK_RETRIES.length) return;
    const { deliveries } = said;
    setTimeout(() => {
      if (deliveries.every(({ ack }) => ack && !ack.late)) return;
      fake.redeliver(said);
      redeliverUnlessAcknowledged(said, attempt + 1);
    }, SLACK_RETRIES[attempt]).unref();
  }

  return {
    env: { SLACK_BOT_TOKEN: fake.botToken, SLACK_APP_TOKEN: fake.appToken, SLACK_API_URL: fake.url },
    addChannel: (name) => fake.addChannel(name),
    say: (channelId, user, text) => redeliverUnlessAcknowledged(fake.say({ channelId, user, text }), 0),
    command(user, name, option) {
      const delivery = fake.command({ name: 'coterie', user, text: `${name} ${option?.[1] ?? ''}` });
      return () => ({ ackMs: delivery.ack?.ms, answered: delivery.responses.length > 0 });
    },
    posts() {
      const posts = fake.posts.filter(({ username, channel, ts }) => username && fake.isStanding(channel, ts));
      return asEdited(posts, fake.edits, (post) => [post.ts, post.channel, post.text]);
    },
    failWhen: (choose) => fake.failWhen((method) => choose(['chat.postMessage', 'chat.update'].includes(method))),
  };
}

export const PLATFORMS = { discord, slack };
export type PlatformName = keyof typeof PLATFORMS;
