import { setTimeout as sleep } from 'node:timers/promises';
import {
  type APIGatewaySessionStartLimit,
  type ClientOptions,
  SimpleIdentifyThrottler,
  SimpleShardingStrategy,
} from 'discord.js';
import { UsageError } from '../../../src/domain/errors.js';
import { HOUR, MINUTE, SECOND } from '../../../src/domain/time.js';

/** Discord resets the token of a bot that starts over 1,000 sessions in a day. These are never spent. */
const SESSIONS_IN_RESERVE = 20;

export function requireSessions(limit: APIGatewaySessionStartLimit, needed: number): void {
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
export function connectionOptions(closing: AbortSignal): ClientOptions['ws'] {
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
