import { setMaxListeners } from 'node:events';
import type { Logger, WebClientOptions } from '@slack/web-api';
import {
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from '@slack/web-api';
import { z } from 'zod';
import { messageOf, PlatformError } from '../../src/domain/errors.js';
import { MINUTE, SECOND } from '../../src/domain/time.js';
import { systemClock } from '../../src/ports/clock.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Backoff } from '../../src/util/async.js';
import { retry } from '../../src/util/async.js';

/** Slack says that a call which ends in one of these may have partly succeeded. */
const INTERNAL = new Set(['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout']);
const RATE_LIMITED = new Set(['ratelimited', 'rate_limited']);

const REMEDIES: Record<string, string> = {
  not_in_channel: 'Invite the app to the channel with /invite @Coterie.',
  channel_not_found: 'Check the channel id, and invite the app with /invite @Coterie.',
  is_archived: 'The channel is archived.',
  missing_scope: '"coterie doctor" names the scope to add.',
};

export class SlackFailure extends PlatformError {
  constructor(
    outcome: PlatformError['outcome'],
    /** Slack's own code, or `unreachable`. */
    readonly code: string,
    message: string,
    /** Set when the call was turned away by a rate limit. */
    readonly retryAfterMs?: number,
  ) {
    super(outcome, message);
  }
}

export function failedWith(error: unknown, ...codes: string[]): boolean {
  return error instanceof SlackFailure && codes.includes(error.code);
}

export function isRefusal(error: unknown): boolean {
  return error instanceof PlatformError && error.outcome === 'refused';
}

function httpFailure(status: number): SlackFailure {
  const unsure = status >= 500 || status === 408 || status === 429;
  return new SlackFailure(unsure ? 'unsure' : 'refused', `http_${status}`, `Slack answered with HTTP ${status}.`);
}

function rateLimited(ms: number): SlackFailure {
  return new SlackFailure('unsure', 'ratelimited', 'Slack is limiting the rate of these calls.', ms);
}

function apiFailure(code: string): SlackFailure {
  if (RATE_LIMITED.has(code)) return rateLimited(SECOND);
  // The SDK reports a body that is not JSON, such as a proxy's page, as the error code.
  if (!/^\w+$/.test(code)) return new SlackFailure('unsure', 'unreadable', "The answer was not from Slack's API.");
  if (INTERNAL.has(code)) return new SlackFailure('unsure', code, `Slack failed (${code}).`);
  return new SlackFailure('refused', code, `Slack refused (${code}). ${REMEDIES[code] ?? ''}`.trim());
}

/** The SDK's errors hold whole responses, so none is kept as a cause. */
export function toFailure(error: unknown): SlackFailure {
  if (error instanceof SlackFailure) return error;
  if (error instanceof WebAPIRateLimitedError) return rateLimited(error.retryAfter * SECOND);
  if (error instanceof WebAPIPlatformError) return apiFailure(error.data.error ?? '');
  if (error instanceof WebAPIHTTPError) return httpFailure(error.statusCode);
  const original = error instanceof WebAPIRequestError ? error.original : error;
  const reason = messageOf((original instanceof Error && original.cause) || original);
  return new SlackFailure('unsure', 'unreachable', `Slack could not be reached (${reason}).`);
}

export function report(monitor: Monitor, during: string, error: unknown): void {
  monitor.event('platformProblem', { platform: 'slack', during, cause: messageOf(error) });
}

/** Passes on the opening words of the SDKs' warnings. What follows them can quote a payload or a token. */
export function sdkLogger(monitor: Monitor): Logger {
  const ignore = (): void => {};
  const warn = (message: unknown): void => {
    const [opening = ''] = String(message).split(/[:({["`]|xox|xapp/, 1);
    report(monitor, 'sdk', opening.slice(0, 120).trim());
  };
  return {
    debug: ignore,
    info: ignore,
    warn,
    error: warn,
    setLevel: ignore,
    setName: ignore,
    getLevel: (): LogLevel => LogLevel.WARN,
  };
}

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
    /** What its posts carry as `bot_id`. */
    appBotId: auth.bot_id,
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
