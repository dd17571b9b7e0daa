import { setTimeout as sleep } from 'node:timers/promises';
import type { APIGatewayBotInfo, APIGatewaySessionStartLimit, ClientOptions } from 'discord.js';
import {
  Client,
  Events,
  GatewayCloseCodes,
  GatewayIntentBits,
  Options,
  Routes,
  SimpleIdentifyThrottler,
  SimpleShardingStrategy,
  Status,
} from 'discord.js';
import { CoterieError, messageOf, UsageError } from '../../../src/domain/errors.js';
import { HOUR, MINUTE, SECOND } from '../../../src/domain/time.js';
import { ifWithin } from '../../../src/util/async.js';
import type { Context, Credentials } from '../api.js';
import { PLATFORM, reportProblem, restOptions } from '../api.js';
import { NO_MESSAGE_CONTENT, unreachable, WRONG_TOKEN } from '../application.js';

/** Discord resets the token of a bot that starts over 1,000 sessions in a day. These are never spent. */
const SESSIONS_IN_RESERVE = 20;

function requireSessions(limit: APIGatewaySessionStartLimit, needed: number): void {
  if (limit.remaining < needed + SESSIONS_IN_RESERVE) {
    throw new UsageError(
      `The bot has connected to Discord ${limit.total - limit.remaining} times today, and at ${limit.total} Discord resets its token. Find what keeps restarting it, and try again in ${Math.ceil(limit.reset_after / MINUTE)} minutes.`,
    );
  }
}

/** The wait before a shard's next session, given how many it began in the last hour: under 40 an hour at worst. */
export function identifyDelay(inLastHour: number): number {
  return inLastHour < 3 ? 0 : Math.min(5 * SECOND * 2 ** (inLastHour - 3), 2 * MINUTE);
}

/** Makes discord.js begin sessions slowly when they keep failing, and none once `closing` is aborted. */
function connectionOptions(closing: AbortSignal): ClientOptions['ws'] {
  const begun = new Map<number, number[]>();
  return {
    async buildIdentifyThrottler(manager) {
      const { session_start_limit: limit } = await manager.fetchGatewayInformation();
      const throttler = new SimpleIdentifyThrottler(limit.max_concurrency);
      return {
        async waitForIdentify(shard, signal): Promise<void> {
          const recent = (begun.get(shard) ?? []).filter((time) => performance.now() - time < HOUR);
          // Discord closes a silent connection, so the wait is counted from the last session and not from now.
          const wait = (recent.at(-1) ?? 0) + identifyDelay(recent.length) - performance.now();
          if (wait > 0) await sleep(wait, undefined, { signal });
          await throttler.waitForIdentify(shard, signal);
          begun.set(shard, [...recent, performance.now()]);
        },
      };
    },
    buildStrategy(manager) {
      // A shard that is between two attempts to connect survives `destroy`, and would go on for ever.
      // Each attempt begins by asking for its session, so it is left waiting there.
      const { retrieveSessionInfo } = manager.options;
      manager.options.retrieveSessionInfo = (id) => (closing.aborted ? new Promise(() => {}) : retrieveSessionInfo(id));
      return new SimpleShardingStrategy(manager);
    },
  };
}

/** The closes after which discord.js does not connect again. */
const FATAL_CLOSES: Record<number, string> = {
  [GatewayCloseCodes.AuthenticationFailed]: WRONG_TOKEN,
  [GatewayCloseCodes.DisallowedIntents]: NO_MESSAGE_CONTENT,
  [GatewayCloseCodes.InvalidShard]: 'Discord does not accept these shards. Correct DISCORD_SHARDS, or unset it.',
  [GatewayCloseCodes.ShardingRequired]: 'The bot needs more shards. Raise the total in DISCORD_SHARDS, or unset it.',
};

export interface GatewayOptions extends Credentials {
  shards?: string;
}

export interface Gateway {
  /** Its raw events are used, and its cache of servers, roles and channels. It keeps no messages or people. */
  client: Client;
  connect(): Promise<void>;
  connected(): boolean;
  close(): Promise<void>;
}

function parseShards(setting: string | undefined): Pick<ClientOptions, 'shards' | 'shardCount'> {
  if (!setting) return { shards: 'auto' };
  const [own = '', total] = setting.split('/');
  const shards = own.split(',').map(Number);
  const shardCount = Number(total);
  if (shards.every((id) => id < shardCount)) return { shards, shardCount };
  throw new UsageError('DISCORD_SHARDS counts from 0, so each shard must be below the total, as in 0,1/4.');
}

function createClient(options: GatewayOptions, closing: AbortSignal): Client {
  const { Guilds, GuildMessages, GuildMessageReactions, DirectMessages, DirectMessageReactions, MessageContent } =
    GatewayIntentBits;
  const typing = [GatewayIntentBits.GuildMessageTyping, GatewayIntentBits.DirectMessageTyping];
  const onlyTheBot = {
    maxSize: 0,
    keepOverLimit: ({ id, client }: { id: string; client: Client }) => id === client.user?.id,
  };
  return new Client({
    ...parseShards(options.shards),
    intents: [
      Guilds,
      GuildMessages,
      GuildMessageReactions,
      DirectMessages,
      DirectMessageReactions,
      MessageContent,
      ...typing,
    ],
    rest: restOptions(options),
    ws: connectionOptions(closing),
    makeCache: Options.cacheWithLimits({
      MessageManager: 0,
      UserManager: onlyTheBot,
      GuildMemberManager: onlyTheBot,
      ThreadMemberManager: 0,
      GuildEmojiManager: 0,
      GuildStickerManager: 0,
      GuildScheduledEventManager: 0,
      StageInstanceManager: 0,
      VoiceStateManager: 0,
      PresenceManager: 0,
    }),
  });
}

export function createGateway({ api, monitor }: Context, options: GatewayOptions): Gateway {
  const closing = new AbortController();
  const client = createClient(options, closing.signal);
  let fatal: string | undefined;

  client.on(Events.Error, (error) => reportProblem(monitor, 'gateway', error));
  client.on(Events.ShardError, (error) => reportProblem(monitor, 'gateway', error));
  client.on(Events.ShardReady, (shard) => monitor.event('platformConnected', { platform: PLATFORM, shard }));
  client.on(Events.ShardDisconnect, ({ code }) => {
    fatal = FATAL_CLOSES[code] ?? `Discord closed the connection with code ${code}. Update Coterie.`;
    if (client.isReady()) monitor.alert('discord-gateway', `${fatal} Then restart Coterie.`);
  });

  async function close(): Promise<void> {
    closing.abort();
    // A dead connection takes half a minute to notice that nobody answers its goodbye.
    await ifWithin(5 * SECOND, client.destroy());
  }

  async function logIn(): Promise<void> {
    const { shards, session_start_limit: limit } = await api.bot.get<APIGatewayBotInfo>(Routes.gatewayBot());
    const needed = Array.isArray(client.options.shards) ? client.options.shards.length : shards;
    requireSessions(limit, needed);
    const ready = new Promise((resolve, reject) => {
      client.once(Events.ClientReady, resolve).once(Events.ShardDisconnect, reject);
    });
    // Shards start five to seven seconds apart, and then wait up to fifteen for their servers.
    const patience = 25 * SECOND + 7 * SECOND * (needed - 1);
    if (await ifWithin(patience, Promise.all([ready, client.login(options.token)]))) return;
    throw unreachable('Its gateway did not answer.');
  }

  return {
    client,
    close,
    connected: () => client.isReady() && client.ws.shards.every(({ status }) => status === Status.Ready),
    async connect(): Promise<void> {
      try {
        await logIn();
      } catch (error) {
        await close();
        if (fatal) throw new UsageError(fatal);
        throw error instanceof CoterieError ? error : unreachable(`Its gateway failed: ${messageOf(error)}.`);
      }
    },
  };
}
