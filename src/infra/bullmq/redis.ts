import { once } from 'node:events';
import { Redis } from 'ioredis';
import { type CoterieError, messageOf, UnavailableError, UsageError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import { within } from '../../util/async.js';

export interface RedisLink {
  /** Waits out any outage, as BullMQ's workers need. */
  client: Redis;
  /** For callers that must not wait: throws `UnavailableError` at once if Redis is away, and soon if it is silent. */
  promptly<Result>(call: () => Promise<Result>): Promise<Result>;
  /** Also ends the reconnecting of the copies that BullMQ makes of the client. */
  close(): void;
}

const TIMEOUT_MS = 3 * SECOND;
const RECONNECT_MS = 250;

function labelOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.host && /^\/?\d*$/.test(parsed.pathname) && !`${parsed.search}${parsed.hash}`.includes('@')) {
    return `Redis at ${parsed.host}`;
  }
  throw new UsageError(
    'REDIS_URL is not a valid address. Write it as redis://:password@host:6379/0, with any of @ : / ? # % in the password percent-encoded.',
  );
}

function outage(label: string, error: unknown): UnavailableError {
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
  return new UnavailableError(`${label} is not available (${cause}). Check that it is running, and REDIS_URL.`);
}

function explainAtStart(label: string, error: unknown): CoterieError {
  const message = messageOf(error);
  if (/^(NOAUTH|WRONGPASS|NOPERM)|AUTH/.test(message)) {
    return new UsageError(`${label} refused access. Check the user and the password in REDIS_URL.`);
  }
  if (message.includes('DB index')) return new UsageError(`${label} has no such database. Check the end of REDIS_URL.`);
  return outage(label, error);
}

export async function connectRedis(url: string): Promise<RedisLink> {
  const label = labelOf(url);
  let open = false;
  // ioredis decodes the password, and would choke on a percent sign that stands for itself.
  const client = new Redis(url.replace(/%(?![\da-f]{2})/gi, '%25'), {
    maxRetriesPerRequest: null,
    connectTimeout: TIMEOUT_MS,
    disconnectTimeout: 0,
    retryStrategy: () => (open ? RECONNECT_MS : null),
    // After a failover the old primary still answers, as a replica.
    reconnectOnError: (error) => error.message.startsWith('READONLY'),
  });
  // Failures reach us through calls and through BullMQ. With no listener, ioredis would print each one.
  client.on('error', () => {});

  try {
    await within(TIMEOUT_MS, once(client, 'ready'));
  } catch (error) {
    client.disconnect();
    throw explainAtStart(label, error);
  }
  open = true;

  return {
    client,
    async promptly(call) {
      if (!open || client.status !== 'ready') throw outage(label, 'not connected');
      return within(TIMEOUT_MS, call()).catch((error) => Promise.reject(outage(label, error)));
    },
    close() {
      open = false;
      client.disconnect();
    },
  };
}
