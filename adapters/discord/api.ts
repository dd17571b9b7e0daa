import type { APIApplication, RESTOptions, RequestData, RouteLike } from 'discord.js';
import {
  RESTJSONErrorCodes as Code,
  DiscordAPIError,
  HTTPError,
  RateLimitError,
  REST,
  RequestMethod,
} from 'discord.js';
import { messageOf, PlatformError } from '../../src/domain/errors.js';
import { MINUTE } from '../../src/domain/time.js';
import type { Monitor } from '../../src/ports/monitor.js';
import { retry } from '../../src/util/async.js';

/** The codes for a permission that the bot lacks. */
export const DENIED = [Code.MissingAccess, Code.MissingPermissions];

/** Discord said no. */
export class Refusal extends PlatformError {
  constructor(
    readonly status: number,
    readonly code: number | string,
    reason: string,
  ) {
    super('refused', `Discord refused the request: ${reason} (${code || status}).`);
  }
}

/** The SDK's error is left behind, because it holds the request's text and any token in its address. */
export function platformError(error: unknown): PlatformError {
  if (error instanceof DiscordAPIError)
    return new Refusal(error.status, error.code, error.message.replace(/\n/g, '; '));
  if (error instanceof RateLimitError) return new Refusal(429, 0, 'too many requests');
  if (error instanceof HTTPError) return new PlatformError('unsure', `Discord answered with status ${error.status}.`);
  const { name, code, cause } = error as Error & { code?: string; cause?: { code?: string } };
  const reason =
    name === 'AbortError' ? 'no answer in time' : (cause?.code ?? (typeof code === 'string' ? code : name));
  return new PlatformError('unsure', `The connection to Discord failed (${reason}).`);
}

export function isUnsure(error: unknown): boolean {
  return error instanceof PlatformError && error.outcome === 'unsure';
}

export function refusedWith(error: unknown, ...codes: (number | string)[]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.code);
}

/** Discord allows a bot 50 requests a second. This many of them are set apart for calls that can be dropped. */
const SPARE_PER_SECOND = 10;
const FIRST_RETRY_MS = 200;

/** discord.js's own transport is quicker, but cannot upload files once Slack's SDK has installed a newer undici. */
const WITH_FILES: Partial<RESTOptions> = {
  makeRequest: (url, init) => fetch(url, init as RequestInit) as ReturnType<RESTOptions['makeRequest']>,
};

type Call = <Result = unknown>(route: RouteLike, data?: RequestData) => Promise<Result>;

/** Calls wait out rate limits and fail with a `PlatformError`. All but `post` are tried again after a 5xx. */
export type Caller = Record<'get' | 'post' | 'put' | 'patch' | 'delete', Call>;

/** Discord counts these against different limits, so none of them waits in line behind another. */
export interface Api {
  bot: Caller;
  /** As the bot, but refused at once where it would have to wait. */
  spare: Caller;
  /** For routes that hold a webhook's token. */
  webhooks: Caller;
  /** For routes that hold an interaction's token. */
  interactions: Caller;
  /** Only these and `interactions` can send files. */
  uploads: Record<'bot' | 'webhooks', Caller>;
  close(): void;
}

export interface Credentials {
  token: string;
  apiUrl?: string;
}

export function restOptions({ apiUrl }: Credentials): Partial<RESTOptions> {
  return {
    ...(apiUrl && { api: apiUrl.replace(/(\/v\d+)?\/?$/, '') }),
    // Every interaction's token gets a queue of its own.
    handlerSweepInterval: MINUTE,
  };
}

export function createApi(credentials: Credentials): Api {
  const clients: REST[] = [];

  function caller(auth: boolean, options: Partial<RESTOptions>): Caller {
    // Left to itself, discord.js would send a post again after a 5xx, though it may have landed.
    const rest = new REST({ ...restOptions(credentials), retries: 0, ...options });
    clients.push(rest);
    const once =
      (method: RequestMethod): Call =>
      <Result>(fullRoute: RouteLike, data?: RequestData) =>
        // It also forgets the token after a 401, and would then fail without saying why.
        rest
          .setToken(credentials.token)
          .request({ ...data, fullRoute, method, auth })
          .catch((error) => Promise.reject(platformError(error))) as Promise<Result>;
    const persistent =
      (method: RequestMethod): Call =>
      (route, data) =>
        retried(() => once(method)(route, data), { signal: data?.signal });
    return {
      post: once(RequestMethod.Post),
      get: persistent(RequestMethod.Get),
      put: persistent(RequestMethod.Put),
      patch: persistent(RequestMethod.Patch),
      delete: persistent(RequestMethod.Delete),
    };
  }

  return {
    bot: caller(true, { globalRequestsPerSecond: 50 - SPARE_PER_SECOND }),
    spare: caller(true, { globalRequestsPerSecond: SPARE_PER_SECOND, rejectOnRateLimit: () => true }),
    webhooks: caller(false, {}),
    interactions: caller(false, { ...WITH_FILES, globalRequestsPerSecond: Number.POSITIVE_INFINITY }),
    uploads: { bot: caller(true, WITH_FILES), webhooks: caller(false, WITH_FILES) },
    close(): void {
      for (const rest of clients) {
        rest.clearHashSweeper();
        rest.clearHandlerSweeper();
      }
    },
  };
}

/** Tries again after a 5xx or a dropped connection. Only for work that is safe to repeat. */
export function retried<Result>(
  work: () => Promise<Result>,
  { attempts = 4, signal }: { attempts?: number; signal?: AbortSignal } = {},
): Promise<Result> {
  return retry(work, (error, attempt) =>
    isUnsure(error) && attempt < attempts && !signal?.aborted ? FIRST_RETRY_MS * 2 ** (attempt - 1) : undefined,
  );
}

export const PLATFORM = 'discord';

/** What every part of the adapter works with. */
export interface Context {
  api: Api;
  monitor: Monitor;
  /** Fetched on first use. */
  application(): Promise<APIApplication>;
}

export function reportProblem(monitor: Monitor, during: string, error: unknown): void {
  monitor.event('platformProblem', { platform: PLATFORM, during, cause: messageOf(error) });
}
