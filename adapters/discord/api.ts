import { REST, type RESTOptions, type RequestData, RequestMethod, type RouteLike } from 'discord.js';
import { MINUTE } from '../../src/domain/time.js';
import { retry } from '../../src/util/async.js';
import { isUnsure, platformError } from './errors.js';

/** Discord allows a bot 50 requests a second. This many of them are set apart for calls that can be dropped. */
const SPARE_PER_SECOND = 10;
const FIRST_RETRY_MS = 200;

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
  /** For routes that hold an interaction's token. It alone can send files. */
  interactions: Caller;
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
    interactions: caller(false, {
      globalRequestsPerSecond: Number.POSITIVE_INFINITY,
      // discord.js's own transport is quicker, but cannot upload files once Slack's SDK has installed a newer undici.
      makeRequest: fetch as unknown as RESTOptions['makeRequest'],
    }),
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
