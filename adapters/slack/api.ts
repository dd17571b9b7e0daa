import { setMaxListeners } from 'node:events';
import { WebClient, type WebClientOptions } from '@slack/web-api';
import { z } from 'zod';
import { MINUTE, SECOND } from '../../src/domain/time.js';
import { systemClock } from '../../src/ports/clock.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Backoff } from '../../src/util/async.js';
import { retry } from '../../src/util/async.js';
import { httpFailure, SlackFailure, toFailure } from './errors.js';
import { sdkLogger } from './logger.js';

export const TIMEOUT_MS = 10 * SECOND;
const TRANSFER_TIMEOUT_MS = MINUTE;
const SLACK_HOSTS = /(^|\.)slack(-gov)?\.com$/;

const Identity = z
  .object({
    team: z.string(),
    team_id: z.string(),
    user_id: z.string(),
    bot_id: z.string().optional(),
    response_metadata: z.object({ scopes: z.array(z.string()).optional() }),
  })
  .transform((auth) => ({
    workspace: auth.team,
    teamId: auth.team_id,
    userId: auth.user_id,
    isBot: auth.bot_id !== undefined,
    scopes: auth.response_metadata.scopes,
  }));
export type Identity = z.infer<typeof Identity>;

export interface CallOptions {
  /** How long rate limits may hold the call up in all. By default, as long as they last. */
  patienceMs?: number;
  /** A single limit that lasts longer than this is not sat out. */
  longestWaitMs?: number;
  /** Allows the time that a file takes. */
  transfer?: boolean;
}

interface Paged {
  response_metadata?: { next_cursor?: string };
}

/** Every request to Slack. Each fails with a `SlackFailure`, and none is sent again unless Slack turned it away. */
export interface Api {
  call<Result>(request: (client: WebClient) => Promise<Result>, options?: CallOptions): Promise<Result>;
  /** Every page of a listing. */
  pages<Page extends Paged>(
    request: (client: WebClient, cursor?: string) => Promise<Page>,
    options?: CallOptions,
  ): Promise<Page[]>;
  /** Who the bot token belongs to. Asked once. */
  identity(): Promise<Identity>;
  /** For an address that came in a payload. It must be Slack's own, and redirects are not followed. */
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** Ends early, by throwing, when the signal is aborted or the adapter closes. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** A fresh copy, since the Socket Mode client writes into the one it is given. */
  clientOptions(): WebClientOptions;
  close(): void;
}

export function createApi(botToken: string, apiUrl: string | undefined, monitor: Monitor): Api {
  // Left to itself, the SDK resends after a 5xx, which doubles a post, and stalls every call on any 429.
  const clientOptions = (): WebClientOptions => ({
    slackApiUrl: apiUrl ?? 'https://slack.com/api/',
    logger: sdkLogger(monitor),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
  });
  const client = new WebClient(botToken, clientOptions());
  const transferClient = new WebClient(botToken, { ...clientOptions(), timeout: TRANSFER_TIMEOUT_MS });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let identity: Promise<Identity> | undefined;

  async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
    await systemClock.sleep(ms, signal ? AbortSignal.any([signal, closing.signal]) : closing.signal).catch(() => {
      signal?.throwIfAborted();
      throw new SlackFailure('unsure', 'closed', 'Coterie stopped while waiting for Slack.');
    });
  }

  const call: Api['call'] = (request, { patienceMs = Infinity, longestWaitMs = Infinity, transfer = false } = {}) => {
    const backoff: Backoff = (failure, _attempt, elapsedMs) => {
      const waitMs = (failure as SlackFailure).retryAfterMs;
      if (waitMs === undefined || waitMs > longestWaitMs || elapsedMs + waitMs >= patienceMs) return undefined;
      return Math.max(waitMs, SECOND);
    };
    const attempt = async () => request(transfer ? transferClient : client);
    return retry(() => attempt().catch((error) => Promise.reject(toFailure(error))), backoff, { clock: { sleep } });
  };

  function isSlack(address: string): boolean {
    if (!URL.canParse(address)) return false;
    const { protocol, hostname, origin } = new URL(address);
    return (protocol === 'https:' && SLACK_HOSTS.test(hostname)) || origin === new URL(client.slackApiUrl).origin;
  }

  return {
    call,
    sleep,
    clientOptions,
    close: () => closing.abort(),

    async pages(request, options) {
      const pages = [];
      let cursor: string | undefined;
      do {
        const page = await call((slack) => request(slack, cursor), options);
        pages.push(page);
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);
      return pages;
    },

    identity(): Promise<Identity> {
      identity ??= call((slack) => slack.auth.test(), { patienceMs: TIMEOUT_MS })
        .then(Identity.parse)
        .catch((error: unknown) => {
          identity = undefined;
          throw error;
        });
      return identity;
    },

    async fetch(url: string, init: RequestInit): Promise<Response> {
      if (!isSlack(url)) throw new SlackFailure('refused', 'not_slack', "The address is not one of Slack's.");
      const signal = AbortSignal.timeout(TRANSFER_TIMEOUT_MS);
      const response = await call(() => fetch(url, { ...init, signal, redirect: 'manual' }));
      if (response.ok) return response;
      await response.body?.cancel();
      throw httpFailure(response.status);
    },
  };
}
